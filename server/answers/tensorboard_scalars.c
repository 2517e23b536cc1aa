#include "server/answers/markdown.h"
#include "server/answers/series_stream.h"
#include "server/answers/tensorboard.h"
#include "server/answers/text.h"

static answer *refuse(unsigned status, const char *message)
{
    answer *reply = answer_new(TYPE_TEXT);
    reply->status = status;
    text_add(reply->body, message);
    return reply;
}

static selection select_scalars(const site *here, const GPtrArray *runs, const GPtrArray *tags)
{
    store *data = here->data;
    store_status before = store_get_status(data);
    GPtrArray *listed = store_list_series(data, &(series_query){KIND_SCALARS, runs, tags});
    return (selection){data, listed, ALL_STEPS, store_version_of(data, listed, before),
                       .most_points = here->most_samples[KIND_SCALARS]};
}

static bool write_tag(series_stream *stream, GString *out)
{
    size_t index = stream->index;
    bool opens_run = !index || selection_key(&stream->chosen, index - 1)->run != stream->key->run;
    if (opens_run)
        text_json_string(out, index ? "}," : "", stream->key->run);
    text_json_string(out, opens_run ? ":{" : ",", stream->key->tag);

    g_autoptr(GRefString) display_name = NULL;
    g_autoptr(GRefString) description = NULL;
    store_describe(stream->chosen.data, stream->chosen.series->pdata[index], &display_name,
                   &description);
    g_autofree char *html = description ? markdown_to_html(description) : NULL;
    text_json_string(out, ":{\"displayName\":", display_name ? display_name : "");
    text_json_string(out, ",\"description\":", html ? html : "");
    text_add(out, index + 1 == stream->chosen.series->len ? "}}" : "}");
    return false;
}

answer *tensorboard_scalar_tags(request *asked)
{
    static const series_format FORMAT = {TYPE_JSON, write_tag, "}", .names_only = true};
    return series_stream_answer(asked, select_scalars(asked->site, NULL, NULL), &FORMAT, "{", NULL);
}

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

/* TensorBoard reads the first of a repeated parameter. The caller frees the array. */
static GPtrArray *first_value(const request *asked, const char *name)
{
    const GPtrArray *values = request_list(asked, name);
    GPtrArray *first = g_ptr_array_new();
    if (values)
        g_ptr_array_add(first, values->pdata[0]);
    return first;
}

answer *tensorboard_scalars(request *asked)
{
    static const series_format JSON = {TYPE_JSON, write_json_rows, "]"};
    static const series_format CSV = {TYPE_CSV, write_csv_rows, ""};
    g_autoptr(GPtrArray) run = first_value(asked, "run");
    g_autoptr(GPtrArray) tag = first_value(asked, "tag");
    g_autoptr(GPtrArray) format = first_value(asked, "format");
    if (!run->len || !tag->len)
        return refuse(400, "Invalid argument: Both run and tag must be specified");

    selection chosen = select_scalars(asked->site, run, tag);
    if (!chosen.series->len) {
        selection_clear(&chosen);
        g_autofree char *message =
            g_strdup_printf("Not found: No scalar data for run='%s', tag='%s'",
                            (char *)run->pdata[0], (char *)tag->pdata[0]);
        return refuse(404, message);
    }
    bool csv = format->len && g_str_equal(format->pdata[0], "csv");
    return series_stream_answer(asked, chosen, csv ? &CSV : &JSON,
                                csv ? "Wall time,Step,Value\r\n" : "[", NULL);
}

static bool write_run_rows(series_stream *stream, GString *out)
{
    if (stream->part == 0) {
        text_json_string(out, stream->index ? "," : "", stream->key->run);
        text_add(out, ":[");
    }
    if (write_rows(stream, out, false))
        return true;
    text_add(out, "]");
    return false;
}

answer *tensorboard_scalars_multirun(request *asked)
{
    static const series_format FORMAT = {TYPE_JSON, write_run_rows, "}"};
    const GPtrArray *runs = request_list(asked, "runs"), *tags = request_list(asked, "tag");
    if (!tags || tags->len != 1)
        return refuse(400, "Invalid argument: tag must be specified exactly once");
    if (!runs)
        return answer_json(json_object());
    return series_stream_answer(asked, select_scalars(asked->site, runs, tags), &FORMAT, "{", NULL);
}
