#include "store/view.h"

#include <string.h>

typedef enum {
    FATE_SERVED,
    FATE_SUPERSEDED,
    FATE_OUTSIDE,
} fate;

view *view_new(void)
{
    view *made = g_new0(view, 1);
    made->pieces = g_array_new(false, false, sizeof(piece));
    return made;
}

void view_free(view *unused)
{
    for (size_t i = 0; i < unused->pieces->len; i++)
        chunk_unref(view_piece(unused, i)->chunk);
    g_array_unref(unused->pieces);
    g_free(unused);
}

static void add_piece(view *target, piece added)
{
    chunk_ref(added.chunk);
    g_array_append_val(target->pieces, added);
    target->count += added.to - added.from;
}

static void add_stretch(view *target, chunk *part, size_t from, size_t to, fate shared,
                        const view_window *window)
{
    if (shared == FATE_SUPERSEDED)
        target->superseded += to - from;
    if (shared == FATE_SERVED || (shared == FATE_SUPERSEDED && window->with_superseded))
        add_piece(target, (piece){part, (uint16_t)from, (uint16_t)to, shared == FATE_SUPERSEDED});
}

static size_t cut_count(const segment *part)
{
    return (part->own_cuts ? part->own_cuts->len : 0) +
           (part->later_cuts ? part->later_cuts->len : 0);
}

static const cut *cut_at(const segment *part, size_t index)
{
    size_t own = part->own_cuts ? part->own_cuts->len : 0;
    return index < own ? &g_array_index(part->own_cuts, cut, index)
                       : &g_array_index(part->later_cuts, cut, index - own);
}

static bool cut_touches(const cut *range, const chunk *points, uint64_t first_index)
{
    return first_index < range->before && range->low <= points->stats.step_high &&
           range->high >= points->stats.step_low;
}

static bool cut_covers(const cut *range, const chunk *points, uint64_t first_index)
{
    return first_index + chunk_count(points) <= range->before &&
           range->low <= points->stats.step_low && range->high >= points->stats.step_high;
}

static void split_chunk(view *target, const segment *part, chunk *points, uint64_t first_index,
                        const view_window *window)
{
    point_block block;
    chunk_decode(points, COLUMN_STEP, &block);
    uint8_t fates[BLOCK_POINTS] = {FATE_SERVED};
    for (size_t c = 0; c < cut_count(part); c++) {
        const cut *range = cut_at(part, c);
        if (!cut_touches(range, points, first_index))
            continue;
        for (size_t i = 0; i < block.count && first_index + i < range->before; i++)
            if (block.step[i] >= range->low && block.step[i] <= range->high)
                fates[i] = FATE_SUPERSEDED;
    }
    for (size_t i = 0; i < block.count; i++)
        if (block.step[i] < window->step_min || block.step[i] > window->step_max ||
            first_index + i < window->from || first_index + i >= window->to)
            fates[i] = FATE_OUTSIDE;

    for (size_t from = 0, to = 1; to <= block.count; to++) {
        if (to == block.count || fates[to] != fates[from]) {
            add_stretch(target, points, from, to, fates[from], window);
            from = to;
        }
    }
}

void view_add_segment(view *target, const segment *part, const view_window *window)
{
    size_t cuts = cut_count(part);
    for (size_t c = window->from / BLOCK_POINTS; c < part->chunk_count; c++) {
        chunk *points = part->chunks[c];
        uint64_t first = c * BLOCK_POINTS, end = first + chunk_count(points);
        int64_t low = points->stats.step_low, high = points->stats.step_high;
        if (high < window->step_min || low > window->step_max || first >= window->to)
            continue;

        bool inside = low >= window->step_min && high <= window->step_max &&
                      first >= window->from && end <= window->to;
        bool touched = false, covered = false;
        for (size_t i = 0; i < cuts && !covered; i++) {
            touched |= cut_touches(cut_at(part, i), points, first);
            covered = cut_covers(cut_at(part, i), points, first);
        }
        if (inside && (covered || !touched))
            add_stretch(target, points, 0, chunk_count(points),
                        covered ? FATE_SUPERSEDED : FATE_SERVED, window);
        else
            split_chunk(target, part, points, first, window);
    }
}

view *view_of_segment(const segment *part)
{
    view *served = view_new();
    view_add_segment(served, part, &(view_window){INT64_MIN, INT64_MAX, 0, UINT64_MAX, false});
    return served;
}

view *view_filter(const view *seen, bool superseded)
{
    view *kept = view_new();
    for (size_t i = 0; i < seen->pieces->len; i++)
        if (view_piece(seen, i)->superseded == superseded)
            add_piece(kept, *view_piece(seen, i));
    return kept;
}

static view *view_of_points(const GArray *points)
{
    segment *packed = segment_new();
    segment_append(packed, (const point *)(void *)points->data, points->len);
    view *made = view_of_segment(packed);
    segment_free(packed);
    return made;
}

static int by_step(const void *a, const void *b)
{
    int64_t left = ((const point *)a)->step, right = ((const point *)b)->step;
    return (left > right) - (left < right);
}

view *view_sort_by_step(const view *seen)
{
    if (view_stats(seen).steps_ascend) {
        view *same = view_new();
        for (size_t i = 0; i < seen->pieces->len; i++)
            add_piece(same, *view_piece(seen, i));
        return same;
    }
    g_autoptr(GArray) points = g_array_sized_new(false, false, sizeof(point), (guint)seen->count);
    view_reader reader = {.view = seen};
    for (point next; view_reader_peek(&reader, &next); reader.index++)
        g_array_append_val(points, next);
    g_array_sort(points, by_step);

    return view_of_points(points);
}

view *view_thin(const view *seen, uint64_t most)
{
    most = MIN(most, seen->count);
    g_autoptr(GArray) points = g_array_sized_new(false, false, sizeof(point), (guint)most);
    point_block block;
    uint64_t first = 0;
    for (size_t p = 0; p < seen->pieces->len && points->len < most; p++) {
        const piece *part = view_piece(seen, p);
        uint64_t end = first + (uint64_t)(part->to - part->from);
        for (bool decoded = false; points->len < most; decoded = true) {
            uint64_t wanted = evenly_spaced(points->len, most, seen->count);
            if (wanted >= end)
                break;
            if (!decoded)
                piece_decode(part, COLUMNS_ALL, &block);
            point kept = point_block_at(&block, wanted - first);
            g_array_append_val(points, kept);
        }
        first = end;
    }
    return view_of_points(points);
}

point_stats view_stats(const view *seen)
{
    point_stats total = point_stats_empty();
    for (size_t i = 0; i < seen->pieces->len; i++) {
        const piece *part = view_piece(seen, i);
        if (piece_is_whole(part)) {
            point_stats_extend(&total, &part->chunk->stats);
        } else {
            point_block block;
            piece_decode(part, COLUMNS_ALL, &block);
            point_stats stats = point_stats_of(&block);
            point_stats_extend(&total, &stats);
        }
    }
    return total;
}

void piece_decode(const piece *part, column_set columns, point_block *block)
{
    chunk_decode(part->chunk, columns, block);
    block->count = part->to - part->from;
    if (part->from) {
        memmove(block->step, block->step + part->from, block->count * sizeof(int64_t));
        memmove(block->wall_time, block->wall_time + part->from, block->count * sizeof(double));
        memmove(block->value, block->value + part->from, block->count * sizeof(double));
    }
}

bool view_reader_peek(view_reader *reader, point *next)
{
    if (reader->index == reader->block.count) {
        if (reader->next_piece == reader->view->pieces->len)
            return false;
        piece_decode(view_piece(reader->view, reader->next_piece++), COLUMNS_ALL, &reader->block);
        reader->index = 0;
    }
    *next = point_block_at(&reader->block, reader->index);
    return true;
}
