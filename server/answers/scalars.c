/* /api/v1/scalars: every selected point, exactly. */
#include "server/answers/api.h"
#include "server/answers/cursor.h"
#include "server/answers/series_stream.h"
#include "server/answers/text.h"
#include "server/answers/wide_csv.h"

enum {
    STEPS,
    WALL_TIMES,
    VALUES,
    FLAGS,
};

static void write_column(GString *out, const piece *part, size_t column, bool is_first)
{
    point_block block;
    piece_decode(part, column == FLAGS ? 0 : 1U << column, &block);
    const double *doubles = column == WALL_TIMES ? block.wall_time : block.value;
    char *at = text_reserve(out, block.count * (NUMBER_BYTES + 1));
    for (size_t i = 0; i < block.count; i++) {
        if (i || !is_first)
            *at++ = ',';
        if (column == STEPS)
            at = number_write_integer(at, block.step[i]);
        else if (column == FLAGS)
            at = g_stpcpy(at, part->superseded ? "true" : "false");
        else
            at = text_write_double(at, doubles[i], SPELL_JSON);
    }
    text_commit(out, at);
}

/* Each column in turn, a piece at a time. */
static bool write_json(series_stream *stream, GString *out)
{
    static const char *const OPENINGS[] = {",\"step\":[", "],\"wall_time\":[", "],\"value\":[",
                                           "],\"superseded\":["};
    const point_filter *filter = &stream->chosen.filter;
    const view *seen = stream->seen;
    if (filter->after && !seen->count && !seen->rewritten)
        return false;
    if (stream->part == 0) {
        series_stream_open_object(stream, out);
        if (filter->until)
            text_add(out, seen->rewritten ? ",\"rewritten\":true" : ",\"rewritten\":false");
        if (!filter->with_superseded)
            text_count(out, ",\"superseded\":", seen->superseded);
    }

    size_t parts_per_column = MAX(seen->pieces->len, 1), columns = FLAGS + filter->with_superseded;
    size_t column = stream->part / parts_per_column, index = stream->part % parts_per_column;
    if (column == columns) {
        text_add(out, "]}");
        return false;
    }
    if (index == 0)
        text_add(out, OPENINGS[column]);
    if (seen->pieces->len)
        write_column(out, view_piece(seen, index), column, index == 0);
    return true;
}

static bool write_csv(series_stream *stream, GString *out)
{
    if (stream->part == stream->seen->pieces->len)
        return false;
    const piece *part = view_piece(stream->seen, stream->part);
    g_autoptr(GString) names = g_string_new(NULL);
    series_stream_csv_names(stream, names);
    const char *ending = !stream->chosen.filter.with_superseded ? "\n"
                         : part->superseded                     ? ",true\n"
                                                                : ",false\n";
    size_t ending_size = strlen(ending);

    point_block block;
    piece_decode(part, COLUMNS_ALL, &block);
    for (size_t i = 0; i < block.count; i++) {
        char *at = text_reserve(out, names->len + (size_t)4 * NUMBER_BYTES);
        at = mempcpy(at, names->str, names->len);
        *at++ = ',';
        at = number_write_integer(at, block.step[i]);
        *at++ = ',';
        at = text_write_double(at, block.wall_time[i], SPELL_CSV);
        *at++ = ',';
        at = text_write_double(at, block.value[i], SPELL_CSV);
        text_commit(out, mempcpy(at, ending, ending_size));
    }
    return true;
}

answer *api_scalars(request *asked)
{
    static const series_format JSON = {TYPE_JSON, write_json, "]}"};
    static const series_format CSV = {TYPE_CSV, write_csv, ""};
    bool csv = series_stream_wants_csv(asked), wide = request_choice(asked, "layout", "long wide");
    if (wide && !csv)
        request_fail(asked, 400, "layout=wide needs format=csv");
    if (csv && request_list(asked, "cursor"))
        request_fail(asked, 400, "cursor needs format=json");

    g_autoptr(GString) opening = g_string_new("{");
    cursor_span changes = cursor_open(asked, opening);
    text_add(opening, "\"series\":[");
    selection chosen = selection_make(asked, changes.after);
    chosen.filter.until = changes.until;
    if (wide)
        return wide_csv_answer(asked, chosen);
    if (csv)
        return series_stream_answer(asked, chosen, &CSV,
                                    chosen.filter.with_superseded
                                        ? "run,tag,step,wall_time,value,superseded\n"
                                        : "run,tag,step,wall_time,value\n",
                                    NULL);
    chosen.version = MAX(chosen.version, changes.until);
    return series_stream_answer(asked, chosen, &JSON, opening->str, NULL);
}
