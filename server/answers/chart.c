/* /api/v1/chart: each series reduced to buckets along an x axis. */
#include "server/answers/api.h"
#include "server/answers/plot.h"
#include "server/answers/series_stream.h"
#include "server/answers/text.h"

enum {
    DEFAULT_BUCKETS = 500
};

typedef enum {
    FIELD_X,
    FIELD_MIN,
    FIELD_MAX,
    FIELD_MEAN,
    FIELD_COUNT,
    FIELD_STEP,
    FIELD_WALL_TIME,
    FIELD_NAN,
    FIELD_POS_INF,
    FIELD_NEG_INF,
} field;

static const char *const OPENINGS[] = {
    ",\"x\":[",    ",\"min\":[",       ",\"max\":[", ",\"mean\":[",    ",\"count\":[",
    ",\"step\":[", ",\"wall_time\":[", ",\"nan\":[", ",\"pos_inf\":[", ",\"neg_inf\":["};

typedef struct {
    const plot *layout;
    axis_kind axis;
    bool exact;
    rounding rule;
} style;

static void write_x(GString *out, const char *before, const bucket *cell, const style *how)
{
    double middle = cell->x_low / 2 + cell->x_high / 2;
    if (how->axis != AXIS_STEP && how->axis != AXIS_ORDER)
        text_double(out, before, how->exact ? cell->x_low : middle, SPELL_JSON);
    else if (how->axis == AXIS_STEP && (how->exact || middle >= 0x1p63))
        text_integer(out, before, cell->step);
    else
        text_integer(out, before, (int64_t)floor(middle));
}

static void write_field(GString *out, const char *before, const bucket *cell, field which,
                        const style *how)
{
    const value_stats *values = &cell->values;
    const uint64_t counts[] = {[FIELD_COUNT] = values->count,
                               [FIELD_NAN] = values->nan,
                               [FIELD_POS_INF] = values->pos_inf,
                               [FIELD_NEG_INF] = values->neg_inf};
    double value;
    switch (which) {
    case FIELD_X:
        write_x(out, before, cell, how);
        return;
    case FIELD_STEP:
        text_integer(out, before, cell->step);
        return;
    case FIELD_MIN:
        value = rounding_apply(how->rule, value_stats_min(values), how->exact ? round : floor);
        break;
    case FIELD_MAX:
        value = rounding_apply(how->rule, value_stats_max(values), how->exact ? round : ceil);
        break;
    case FIELD_MEAN:
        value = rounding_apply(how->rule, value_stats_mean(values), round);
        break;
    case FIELD_WALL_TIME:
        value = how->layout->digits ? floor(cell->wall_time) : cell->wall_time;
        break;
    default:
        text_count(out, before, counts[which]);
        return;
    }
    text_double(out, before, value, SPELL_JSON);
}

static void write_buckets(GString *out, const view *seen, const axis *along, const plot *layout)
{
    x_extent extent = buckets_measure(seen, along, layout->asked_range);
    style how = {layout, along->kind, extent.inside <= layout->exact};
    g_autoptr(GArray) cells =
        how.exact ? buckets_exact(seen, along, layout->asked_range, layout->for_drawing)
                  : buckets_fill(seen, along, layout->range, layout->buckets, layout->for_drawing);

    g_autoptr(GArray) means = g_array_sized_new(false, false, sizeof(double), cells->len);
    bool has_non_finite = false;
    for (size_t i = 0; i < cells->len; i++) {
        const value_stats *values = &g_array_index(cells, bucket, i).values;
        double mean = value_stats_mean(values);
        g_array_append_val(means, mean);
        has_non_finite |= value_stats_finite(values) < values->count;
    }
    how.rule = rounding_for(layout, means);

    text_add(out, how.exact ? "\"exact\":true" : "\"exact\":false");
    text_count(out, ",\"unplaced\":", extent.unplaced);
    for (field which = FIELD_X; which <= (has_non_finite ? FIELD_NEG_INF : FIELD_WALL_TIME);
         which++) {
        if ((which == FIELD_STEP || which == FIELD_WALL_TIME) && !layout->for_drawing)
            continue;
        text_add(out, OPENINGS[which]);
        for (size_t i = 0; i < cells->len; i++)
            write_field(out, i ? "," : "", &g_array_index(cells, bucket, i), which, &how);
        text_add(out, "]");
    }
}

static bool write_series(series_stream *stream, GString *out)
{
    const plot *layout = stream->context;
    g_autoptr(view) served = view_filter(stream->seen, false);
    axis along = plot_axis(layout, &stream->chosen, stream->index, stream->seen);
    series_stream_open_object(stream, out);
    text_count(out, ",\"superseded\":", stream->seen->superseded);
    text_add(out, along.kind == AXIS_ORDER ? ",\"by_order\":true," : ",");
    write_buckets(out, served, &along, layout);
    if (served->count < stream->seen->count) {
        g_autoptr(view) superseded = view_filter(stream->seen, true);
        text_add(out, ",\"superseded_branch\":{");
        write_buckets(out, superseded, &along, layout);
        text_add(out, "}");
    }
    text_add(out, "}");
    axis_clear(&along);
    return false;
}

answer *api_chart(request *asked)
{
    static const series_format JSON = {TYPE_JSON, write_series, "]}"};
    selection chosen = selection_make(asked, 0);
    plot *layout = plot_make(asked, &chosen, DEFAULT_BUCKETS);
    return series_stream_answer(asked, chosen, &JSON, "{\"series\":[", layout);
}
