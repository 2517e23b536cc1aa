#include "store/query/buckets.h"

#include <float.h>
#include <math.h>

/* Narrows the range to the x that have a place, so that two comparisons test everything. */
static x_range placeable(x_range range)
{
    return (x_range){MAX(range.low, range.log ? DBL_MIN : -DBL_MAX), MIN(range.high, DBL_MAX),
                     range.log};
}

static bool contains(x_range range, double x)
{
    return x >= range.low && x <= range.high;
}

static size_t piece_count(const piece *part)
{
    return (size_t)(part->to - part->from);
}

x_extent buckets_measure(const view *seen, const axis *along, x_range range)
{
    const x_range anywhere = placeable((x_range){-INFINITY, INFINITY, range.log});
    range = placeable(range);
    x_extent extent = {.low = INFINITY, .high = -INFINITY};
    point_block block;
    double x[BLOCK_POINTS], low, high;
    for (size_t p = 0, first = 0; p < seen->pieces->len; p++) {
        const piece *part = view_piece(seen, p);
        bool bounded = axis_bounds(along, part, first, &low, &high) && contains(anywhere, low) &&
                       contains(anywhere, high);
        if (bounded && contains(range, low) && contains(range, high)) {
            extent.low = MIN(low, extent.low);
            extent.high = MAX(high, extent.high);
            extent.inside += piece_count(part);
        } else if (!bounded || (high >= range.low && low <= range.high)) {
            axis_place(along, part, first, 0, &block, x);
            for (size_t i = 0; i < block.count; i++) {
                extent.unplaced += !contains(anywhere, x[i]);
                if (!contains(range, x[i]))
                    continue;
                extent.low = MIN(x[i], extent.low);
                extent.high = MAX(x[i], extent.high);
                extent.inside++;
            }
        }
        first += piece_count(part);
    }
    return extent;
}

typedef struct {
    x_range range;
    size_t count;
    double origin, span; /* On the linear or logarithmic scale. */
    bucket *buckets;
} grid;

static grid make_grid(x_range range, size_t count)
{
    range = placeable(range);
    double low = range.log ? log(range.low) : range.low;
    double high = range.log ? log(range.high) : range.high;
    return (grid){range, count, low, high - low, NULL};
}

static size_t index_of(const grid *cells, double x)
{
    double offset = (cells->range.log ? log(x) : x) - cells->origin;
    double position = offset * (double)cells->count / cells->span;
    return position >= (double)cells->count ? cells->count - 1
           : position > 0                   ? (size_t)position
                                            : 0;
}

double buckets_centre(x_range range, size_t count, size_t index)
{
    grid cells = make_grid(range, count);
    double centre = cells.origin + cells.span * ((double)index + 0.5) / (double)count;
    return range.log ? exp(centre) : centre;
}

static void add_to_bucket(grid *cells, size_t index, double low, double high,
                          const value_stats *values, int64_t step, double wall_time)
{
    bucket *target = &cells->buckets[index];
    if (!target->values.count)
        *target = (bucket){index, low, high, value_stats_empty(), 0, 0};
    target->x_low = MIN(low, target->x_low);
    target->x_high = MAX(high, target->x_high);
    value_stats_merge(&target->values, values);
    target->step = step;
    target->wall_time = wall_time;
}

/* `x` is NULL on the step axis: few are looked at, so converting all would be a waste. */
static double x_at(const point_block *block, const double *x, size_t index)
{
    return x ? x[index] : (double)block->step[index];
}

/* The end of the stretch of ascending x that shares the bucket of the point `from`. */
static size_t end_of_bucket(const grid *cells, size_t index, const point_block *block,
                            const double *x, size_t from)
{
    size_t low = from + 1, high = block->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        double place = x_at(block, x, middle);
        if (place <= cells->range.high && index_of(cells, place) == index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool ascends(const double *x, size_t count)
{
    bool ascending = true;
    for (size_t i = 1; i < count; i++)
        ascending &= x[i] >= x[i - 1];
    return ascending;
}

static void add_block(grid *cells, const point_block *block, const double *x, bool ascending,
                      bool with_times)
{
    for (size_t from = 0, to; from < block->count; from = to) {
        to = from + 1;
        double low = x_at(block, x, from);
        if (!contains(cells->range, low))
            continue;
        size_t index = index_of(cells, low);
        if (ascending)
            to = end_of_bucket(cells, index, block, x, from);
        value_stats values = value_stats_of(block->value + from, to - from);
        add_to_bucket(cells, index, low, x_at(block, x, to - 1), &values, block->step[to - 1],
                      with_times ? block->wall_time[to - 1] : 0);
    }
}

GArray *buckets_fill(const view *seen, const axis *along, x_range range, size_t count,
                     bool with_times)
{
    GArray *filled = g_array_sized_new(false, true, sizeof(bucket), (guint)count);
    g_array_set_size(filled, (guint)count);
    grid cells = make_grid(range, count);
    cells.buckets = &g_array_index(filled, bucket, 0);
    range = cells.range;

    point_block block;
    double x[BLOCK_POINTS], low, high;
    for (size_t p = 0, first = 0; p < seen->pieces->len; p++) {
        const piece *part = view_piece(seen, p);
        const point_stats *stats = &part->chunk->stats;
        bool bounded = axis_bounds(along, part, first, &low, &high);
        if (bounded && contains(range, low) && contains(range, high) &&
            index_of(&cells, low) == index_of(&cells, high)) {
            add_to_bucket(&cells, index_of(&cells, low), low, high, &stats->values,
                          stats->last.step, stats->last.wall_time);
        } else if (!bounded || (high >= range.low && low <= range.high)) {
            if (p + 1 < seen->pieces->len)
                chunk_prefetch(view_piece(seen, p + 1)->chunk);
            double *placed = along->kind == AXIS_STEP ? NULL : x;
            axis_place(along, part, first, with_times ? COLUMN_WALL_TIME : 0, &block, placed);
            add_block(&cells, &block, placed,
                      placed ? ascends(x, block.count) : stats->steps_ascend, with_times);
        }
        first += piece_count(part);
    }

    guint kept = 0;
    for (size_t i = 0; i < count; i++)
        if (cells.buckets[i].values.count)
            cells.buckets[kept++] = cells.buckets[i];
    return g_array_set_size(filled, kept);
}

/* -1, 0 or 1: below, within or above the range. */
static int side_of(x_range range, double x)
{
    return (x > range.high) - (x < range.low);
}

GArray *buckets_exact(const view *seen, const axis *along, x_range range, bool with_neighbours)
{
    const x_range anywhere = placeable((x_range){-INFINITY, INFINITY, range.log});
    GArray *points = g_array_new(false, false, sizeof(bucket));
    point_block block;
    double x[BLOCK_POINTS];
    bucket previous = {0};
    bool previous_kept = false;
    for (size_t p = 0, first = 0; p < seen->pieces->len; p++, first += block.count) {
        axis_place(along, view_piece(seen, p), first, COLUMN_WALL_TIME, &block, x);
        for (size_t i = 0; i < block.count; i++) {
            if (!contains(anywhere, x[i]))
                continue;
            int side = side_of(range, x[i]);
            bool crosses =
                with_neighbours && previous.values.count && side_of(range, previous.x_low) < side;
            if (crosses && !previous_kept)
                g_array_append_val(points, previous);
            previous = (bucket){first + i,     x[i],
                                x[i],          value_stats_of(&block.value[i], 1),
                                block.step[i], block.wall_time[i]};
            previous_kept = side == 0 || crosses;
            if (previous_kept)
                g_array_append_val(points, previous);
        }
    }
    return points;
}
