#include "store/query/aggregate.h"

#include <math.h>

static int by_x(const void *a, const void *b)
{
    double left = ((const curve_point *)a)->x, right = ((const curve_point *)b)->x;
    return (left > right) - (left < right);
}

static curve_point *points_of(const GArray *curve)
{
    return (curve_point *)(void *)curve->data;
}

static void average_repeats(GArray *curve)
{
    curve_point *points = points_of(curve);
    guint kept = 0;
    for (size_t from = 0, to; from < curve->len; from = to) {
        value_stats values = value_stats_empty();
        for (to = from; to < curve->len && points[to].x == points[from].x; to++) {
            value_stats one = value_stats_of(&points[to].y, 1);
            value_stats_merge(&values, &one);
        }
        points[kept++] = (curve_point){points[from].x, value_stats_mean(&values)};
    }
    g_array_set_size(curve, kept);
}

GArray *aggregate_curve(const view *seen, const axis *along, x_range range, size_t buckets)
{
    g_autoptr(GArray) cells = buckets ? buckets_fill(seen, along, range, buckets, false)
                                      : buckets_exact(seen, along, range, true);
    GArray *curve = g_array_sized_new(false, false, sizeof(curve_point), cells->len);
    bool strictly_ascends = true;
    for (size_t i = 0; i < cells->len; i++) {
        const bucket *cell = &g_array_index(cells, bucket, i);
        curve_point added = {buckets ? buckets_centre(range, buckets, cell->index) : cell->x_low,
                             value_stats_mean(&cell->values)};
        strictly_ascends &= i == 0 || added.x > points_of(curve)[i - 1].x;
        g_array_append_val(curve, added);
    }
    if (!strictly_ascends) {
        g_array_sort(curve, by_x);
        average_repeats(curve);
    }
    return curve;
}

static double sample_deviation(const double *values, size_t count, const value_stats *stats)
{
    uint64_t finite = value_stats_finite(stats);
    double mean = value_stats_mean(stats), squares = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            squares += (values[i] - mean) * (values[i] - mean);
    return finite > 1 ? sqrt(squares / (double)(finite - 1)) : NAN;
}

GArray *aggregate_curves(const GPtrArray *curves, bool interpolate, x_range range)
{
    GArray *rows = g_array_new(false, false, sizeof(aggregate_row));
    g_autofree size_t *next = g_new0(size_t, curves->len);
    g_autofree double *values = g_new(double, curves->len);
    for (;;) {
        double x = INFINITY;
        for (size_t c = 0; c < curves->len; c++)
            if (next[c] < ((GArray *)curves->pdata[c])->len)
                x = MIN(points_of(curves->pdata[c])[next[c]].x, x);
        if (isinf(x))
            return rows;

        size_t count = 0;
        for (size_t c = 0; c < curves->len; c++) {
            if (next[c] == ((GArray *)curves->pdata[c])->len)
                continue;
            const curve_point *after = &points_of(curves->pdata[c])[next[c]];
            if (after->x == x) {
                values[count++] = after->y;
                next[c]++;
            } else if (interpolate && next[c] > 0) {
                const curve_point *before = after - 1;
                double share = (x - before->x) / (after->x - before->x);
                values[count++] = before->y + (after->y - before->y) * share;
            }
        }
        aggregate_row row = {x, value_stats_of(values, count), 0};
        row.std = sample_deviation(values, count, &row.values);
        if (x >= range.low && x <= range.high)
            g_array_append_val(rows, row);
    }
}
