#include "server/answers/series_stream.h"
#include "server/answers/tensorboard/answers.h"
#include "server/answers/tensorboard/conventions.h"
#include "server/answers/text.h"
#include "store/name.h"

/* Writes one piece as `wall_time,step,value` rows. */
static bool write_rows(const series_stream *stream, GString *out, bool csv)
{
    if (stream->part == stream->seen->pieces->len)
        return false;
    point_block block;
    piece_decode(view_piece(stream->seen, stream->part), COLUMNS_ALL, &block);
    spelling style = csv ? SPELL_PYTHON : SPELL_JSON;
    char *at = text_reserve(out, block.count * 4 * NUMBER_BYTES);
    for (size_t i = 0; i < block.count; i++) {
        if (!csv && (i || stream->part))
            *at++ = ',';
        if (!csv)
            *at++ = '[';
        at = text_write_double(at, block.wall_time[i], style);
        *at++ = ',';
        at = number_write_integer(at, block.step[i]);
        *at++ = ',';
        at = text_write_double(at, block.value[i], style);
        at = csv ? mempcpy(at, "\r\n", 2) : mempcpy(at, "]", 1);
    }
    text_commit(out, at);
    return true;
}

static bool write_json_rows(series_stream *stream, GString *out)
{
    return write_rows(stream, out, false);
}

static bool write_csv_rows(series_stream *stream, GString *out)
{
    return write_rows(stream, out, true);
}

answer *tensorboard_scalars(request *asked)
{
    static const series_format JSON = {TYPE_JSON, write_json_rows, "]"};
    static const series_format CSV = {TYPE_CSV, write_csv_rows, ""};
    selection chosen;
    answer *refusal = tensorboard_select_one(asked, KIND_SCALARS, 404, &chosen);
    if (refusal)
        return refusal;
    bool csv = g_strcmp0(tensorboard_parameter(asked, "format"), "csv") == 0;
    return series_stream_answer(asked, chosen, csv ? &CSV : &JSON,
                                csv ? "Wall time,Step,Value\r\n" : "[", NULL);
}

static bool write_run_rows(series_stream *stream, GString *out)
{
    return tensorboard_write_named(stream, out, stream->key->run, write_json_rows);
}

answer *tensorboard_scalars_multirun(request *asked)
{
    static const series_format FORMAT = {TYPE_JSON, write_run_rows, "}"};
    const GPtrArray *runs = request_list(asked, "runs"), *tags = request_list(asked, "tag");
    if (!tags || tags->len != 1)
        return tensorboard_refuse(400, "Invalid argument: tag must be specified exactly once");
    if (!runs)
        return answer_json(json_object());
    return series_stream_answer(asked, tensorboard_select(asked->site, KIND_SCALARS, runs, tags),
                                &FORMAT, "{", NULL);
}

static bool write_tag_rows(series_stream *stream, GString *out)
{
    return tensorboard_write_named(stream, out, stream->key->tag, write_json_rows);
}

answer *tensorboard_custom_scalars(request *asked)
{
    static const series_format FORMAT = {TYPE_JSON, write_tag_rows, "}}"};
    const char *tag = tensorboard_parameter(asked, "tag"),
               *run = tensorboard_parameter(asked, "run");
    g_autofree char *anchored = tag && *tag ? g_strdup_printf("^(?:%s)", tag) : NULL;
    g_autoptr(pattern) regex = pattern_new(asked, "tag", anchored);
    g_autoptr(GPtrArray) runs = name_array(run ? run : "");
    selection chosen = tensorboard_select(asked->site, KIND_SCALARS, runs, NULL);
    for (guint i = chosen.series->len; i--;)
        if (!regex || !pattern_matches(regex, selection_key(&chosen, i)->tag))
            g_ptr_array_remove_index(chosen.series, i);
    return series_stream_start(chosen, &FORMAT,
                               regex && !asked->error
                                   ? "{\"regex_valid\":true,\"tag_to_events\":{"
                                   : "{\"regex_valid\":false,\"tag_to_events\":{",
                               NULL);
}
