#include "store/query/axis.h"

#include <math.h>

axis axis_make(axis_kind kind, const view *placed, const view *x_points)
{
    axis made = {.kind = kind};
    if (kind == AXIS_RELATIVE)
        made.origin = view_stats(placed).time_low;
    if (kind == AXIS_TAG)
        made.lookup = g_array_new(false, false, sizeof(point));
    if (kind == AXIS_TAG && x_points) {
        g_autoptr(view) sorted = view_sort_by_step(x_points);
        view_reader reader = {.view = sorted};
        for (point next; view_reader_peek(&reader, &next); reader.index++)
            g_array_append_val(made.lookup, next);
    }
    return made;
}

void axis_clear(axis *unused)
{
    g_clear_pointer(&unused->lookup, g_array_unref);
}

/* How many lookup points lie at or before the step. `hint` is the answer for the step before. */
static size_t count_through(const GArray *lookup, int64_t step, size_t hint)
{
    const point *points = (const point *)(void *)lookup->data;
    size_t low = 0, high = lookup->len;
    if (hint && points[hint - 1].step <= step)
        low = hint;
    if (low + 1 < high && points[low + 1].step > step)
        high = low + 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (points[middle].step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void axis_place(const axis *along, const piece *part, uint64_t first, column_set extra,
                point_block *block, double *x)
{
    bool by_time = along->kind == AXIS_RELATIVE || along->kind == AXIS_WALL_TIME;
    piece_decode(part, COLUMN_STEP | COLUMN_VALUE | extra | (by_time ? COLUMN_WALL_TIME : 0),
                 block);
    size_t count = block->count;
    if (along->kind == AXIS_STEP) {
        for (size_t i = 0; x && i < count; i++)
            x[i] = (double)block->step[i];
    } else if (by_time) {
        for (size_t i = 0; i < count; i++)
            x[i] = block->wall_time[i] - along->origin;
    } else if (along->kind == AXIS_ORDER) {
        for (size_t i = 0; i < count; i++)
            x[i] = (double)(first + i);
    } else {
        for (size_t i = 0, through = 0; i < count; i++) {
            through = count_through(along->lookup, block->step[i], through);
            x[i] = through ? g_array_index(along->lookup, point, through - 1).value : NAN;
        }
    }
}

bool axis_bounds(const axis *along, const piece *part, uint64_t first, double *low, double *high)
{
    const point_stats *stats = &part->chunk->stats;
    if (along->kind == AXIS_TAG || !piece_is_whole(part))
        return false;
    if (along->kind == AXIS_STEP) {
        *low = (double)stats->step_low;
        *high = (double)stats->step_high;
    } else if (along->kind == AXIS_ORDER) {
        *low = (double)first;
        *high = (double)(first + stats->values.count - 1);
    } else {
        *low = stats->time_low - along->origin;
        *high = stats->time_high - along->origin;
    }
    return true;
}
