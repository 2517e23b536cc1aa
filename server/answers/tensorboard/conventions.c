#include "server/answers/tensorboard/conventions.h"

#include "server/answers/text.h"
#include "store/name.h"

answer *tensorboard_refuse(unsigned status, const char *message)
{
    answer *reply = answer_new(TYPE_TEXT);
    reply->status = status;
    g_string_append(reply->body, message);
    return reply;
}

const char *tensorboard_parameter(const request *asked, const char *name)
{
    const GPtrArray *values = request_list(asked, name);
    return values ? values->pdata[0] : NULL;
}

selection tensorboard_select(const site *here, data_kind kind, const GPtrArray *runs,
                             const GPtrArray *tags)
{
    store_status before = store_get_status(here->data);
    GPtrArray *listed = store_list_series(here->data, &(series_query){kind, runs, tags});
    return (selection){here->data, listed, ALL_STEPS, store_version_of(here->data, listed, before),
                       .most_points = here->most_samples[kind]};
}

answer *tensorboard_select_one(const request *asked, data_kind kind, unsigned status_if_absent,
                               selection *chosen)
{
    const char *run = tensorboard_parameter(asked, "run"),
               *tag = tensorboard_parameter(asked, "tag");
    if (!run || !tag)
        return tensorboard_refuse(400, "Invalid argument: Both run and tag must be specified");
    g_autoptr(GPtrArray) runs = name_array(run);
    g_autoptr(GPtrArray) tags = name_array(tag);
    *chosen = tensorboard_select(asked->site, kind, runs, tags);
    if (chosen->series->len || !status_if_absent)
        return NULL;
    selection_clear(chosen);
    g_autofree char *message =
        g_strdup_printf("Not found: No %s for run='%s', tag='%s'", kind_label(kind), run, tag);
    return tensorboard_refuse(status_if_absent, message);
}

bool tensorboard_write_named(series_stream *stream, GString *out, const char *name,
                             bool (*write)(series_stream *, GString *))
{
    if (stream->part == 0) {
        text_json_string(out, stream->index ? "," : "", name);
        text_add(out, ":[");
    }
    if (write(stream, out))
        return true;
    text_add(out, "]");
    return false;
}
