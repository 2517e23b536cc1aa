/* TensorBoard's routes for histograms, distributions, images, audio, text and PR curves. */
#include "server/answers/blob.h"
#include "server/answers/tensorboard/answers.h"
#include "server/answers/tensorboard/conventions.h"
#include "server/answers/text.h"
#include "store/name.h"

static bool write_row(GString *out, const item *one, bool (*write)(GString *, const item *))
{
    text_double(out, "[", one->where->wall_time, SPELL_JSON);
    text_integer(out, ",", one->where->step);
    bool valid = write(g_string_append(out, ","), one);
    text_add(out, "]");
    return valid;
}

static bool write_histogram(GString *out, const item *one)
{
    return write_row(out, one, item_write_buckets);
}

static bool write_distribution(GString *out, const item *one)
{
    return write_row(out, one, item_write_percentiles);
}

static bool write_object(GString *out, const item *one)
{
    data_kind kind = one->key->kind;
    bool valid = true;
    text_double(out, "{\"wall_time\":", one->where->wall_time, SPELL_JSON);
    text_integer(out, ",\"step\":", one->where->step);
    if (kind == KIND_TEXT) {
        valid = item_write_html(g_string_append(out, ",\"text\":"), one);
    } else if (kind == KIND_PR_CURVES) {
        valid = item_write_pr_curve(out, one);
    } else {
        blob_write_key(g_string_append(out, ",\"query\":\"blob_key="), one, one->sample);
        text_add(out,
                 kind == KIND_AUDIO ? "\",\"label\":\"\",\"contentType\":\"audio/wav\"" : "\"");
    }
    text_add(out, "}");
    return valid;
}

static answer *answer_one_series(request *asked, const item_format *format)
{
    static const series_format LIST = {TYPE_JSON, item_stream_write_thinned, "]", true,
                                       item_stream_free};
    selection chosen;
    answer *refusal =
        tensorboard_select_one(asked, asked->kind, asked->kind == KIND_TEXT ? 0 : 404, &chosen);
    if (refusal)
        return refusal;
    size_t sample = (size_t)request_integer(asked, "sample", 0, MOST_SAMPLES, 0);
    return series_stream_answer(asked, chosen, &LIST, "[", item_stream_new(format, sample));
}

static const item_format READ_OBJECT = {true, write_object};

answer *tensorboard_histograms(request *asked)
{
    static const item_format FORMAT = {true, write_histogram};
    return answer_one_series(asked, &FORMAT);
}

answer *tensorboard_distributions(request *asked)
{
    static const item_format FORMAT = {true, write_distribution};
    return answer_one_series(asked, &FORMAT);
}

answer *tensorboard_samples(request *asked)
{
    static const item_format FORMAT = {false, write_object};
    return answer_one_series(asked, &FORMAT);
}

answer *tensorboard_text(request *asked)
{
    return answer_one_series(asked, &READ_OBJECT);
}

static bool write_run_items(series_stream *stream, GString *out)
{
    return tensorboard_write_named(stream, out, stream->key->run, item_stream_write_thinned);
}

answer *tensorboard_pr_curves(request *asked)
{
    static const series_format BY_RUN = {TYPE_JSON, write_run_items, "}", true, item_stream_free};
    const GPtrArray *runs = request_list(asked, "run");
    g_autoptr(GPtrArray) tags = name_array(tensorboard_parameter(asked, "tag"));
    if (!runs || !tags->len)
        return tensorboard_refuse(400, "Invalid argument: Both run and tag must be specified");
    selection chosen = tensorboard_select(asked->site, KIND_PR_CURVES, runs, tags);
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < runs->len; i++)
        g_hash_table_add(distinct, runs->pdata[i]);
    if (chosen.series->len < g_hash_table_size(distinct)) {
        selection_clear(&chosen);
        return tensorboard_refuse(400, "No PR curves could be found for that run and tag");
    }
    return series_stream_answer(asked, chosen, &BY_RUN, "{", item_stream_new(&READ_OBJECT, 0));
}
