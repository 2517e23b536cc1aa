/* /api/v1/summary: one row of statistics for each series. */
#include "server/answers/api.h"
#include "server/answers/series_stream.h"
#include "server/answers/text.h"

/* Writes a field's name, for JSON, or just its comma. A field without a value is null or empty. */
#define FIELD(name) (csv ? "," : ",\"" name "\":")

static void write_step(GString *out, const char *before, bool known, int64_t step, bool csv)
{
    if (known)
        text_integer(out, before, step);
    else
        text_add(g_string_append(out, before), csv ? "" : "null");
}

static void write_value(GString *out, const char *before, bool known, double value, bool csv)
{
    if (known)
        text_double(out, before, value, csv ? SPELL_CSV : SPELL_JSON);
    else
        text_add(g_string_append(out, before), csv ? "" : "null");
}

static void write_fields(GString *out, const view *seen, bool csv)
{
    point_stats stats = view_stats(seen);
    const value_stats *values = &stats.values;
    bool any = values->count, finite = value_stats_finite(values);
    text_count(out, FIELD("count"), values->count);
    write_value(out, FIELD("last"), any, stats.last.value, csv);
    write_step(out, FIELD("last_step"), any, stats.last.step, csv);
    write_value(out, FIELD("last_wall_time"), any, stats.last.wall_time, csv);
    write_value(out, FIELD("min"), finite, values->min, csv);
    write_step(out, FIELD("min_step"), finite, stats.min_step, csv);
    write_value(out, FIELD("max"), finite, values->max, csv);
    write_step(out, FIELD("max_step"), finite, stats.max_step, csv);
    write_value(out, FIELD("mean"), finite, value_stats_mean(values), csv);
    text_count(out, FIELD("nan"), values->nan);
    text_count(out, FIELD("pos_inf"), values->pos_inf);
    text_count(out, FIELD("neg_inf"), values->neg_inf);
    text_count(out, FIELD("superseded"), seen->superseded);
}

static bool write_json(series_stream *stream, GString *out)
{
    series_stream_open_object(stream, out);
    write_fields(out, stream->seen, false);
    text_add(out, "}");
    return false;
}

static bool write_csv(series_stream *stream, GString *out)
{
    series_stream_csv_names(stream, out);
    write_fields(out, stream->seen, true);
    text_add(out, "\n");
    return false;
}

answer *api_summary(request *asked)
{
    static const series_format JSON = {TYPE_JSON, write_json, "]}"};
    static const series_format CSV = {TYPE_CSV, write_csv, ""};
    static const char HEADER[] = "run,tag,count,last,last_step,last_wall_time,min,min_step,max,"
                                 "max_step,mean,nan,pos_inf,neg_inf,superseded\n";
    bool csv = series_stream_wants_csv(asked);
    return series_stream_answer(asked, selection_make(asked, 0), csv ? &CSV : &JSON,
                                csv ? HEADER : "{\"series\":[", NULL);
}
