#include "store/segment.h"

segment *segment_new(void)
{
    segment *made = g_new0(segment, 1);
    made->stats = point_stats_empty();
    return made;
}

void segment_free(segment *unused)
{
    for (size_t i = 0; i < unused->chunk_count; i++)
        chunk_unref(unused->chunks[i]);
    g_free(unused->chunks);
    g_clear_pointer(&unused->own_cuts, g_array_unref);
    g_clear_pointer(&unused->later_cuts, g_array_unref);
    g_clear_pointer(&unused->display_name, g_ref_string_release);
    g_clear_pointer(&unused->description, g_ref_string_release);
    g_free(unused);
}

static void note_restart_facts(segment *target, const point_block *block, const point_stats *stats)
{
    for (size_t i = 0; i < block->count && !(target->has_two_positive_steps &&
                                             (target->has_step_zero || stats->step_low > 0));
         i++) {
        int64_t step = block->step[i];
        if (step == 0)
            target->has_step_zero = true;
        else if (step > 0 && !target->first_positive_step)
            target->first_positive_step = step;
        else if (step > 0 && step != target->first_positive_step)
            target->has_two_positive_steps = true;
    }
}

static void push_chunk(segment *target, chunk *sealed)
{
    size_t count = target->chunk_count++;
    bool at_power_of_two = (count & (count - 1)) == 0;
    if (at_power_of_two)
        target->chunks = g_renew(chunk *, target->chunks, MAX(1, 2 * count));
    target->chunks[count] = sealed;
    target->bytes += sealed->bytes;
}

/* Takes a last chunk that has room back into `block`. */
static void reopen_last_chunk(segment *target, point_block *block)
{
    block->count = 0;
    if (segment_count(target) % BLOCK_POINTS == 0)
        return;
    chunk *partial = target->chunks[--target->chunk_count];
    chunk_decode(partial, COLUMNS_ALL, block);
    target->bytes -= partial->bytes;
    chunk_unref(partial);
}

void segment_append(segment *target, const point *points, size_t count)
{
    point_block block, added;
    while (count) {
        reopen_last_chunk(target, &block);
        size_t kept = block.count, taken = MIN(count, BLOCK_POINTS - kept);
        point_block_append(&block, points, taken);
        chunk *sealed = chunk_encode(&block);
        push_chunk(target, sealed);

        point_stats stats = sealed->stats;
        if (kept) {
            added.count = 0;
            point_block_append(&added, points, taken);
            stats = point_stats_of(&added);
        }
        note_restart_facts(target, &block, &stats);
        point_stats_extend(&target->stats, &stats);
        points += taken;
        count -= taken;
    }
}

static void add_own_cut(segment *target, cut added)
{
    if (!target->own_cuts)
        target->own_cuts = g_array_new(false, false, sizeof(cut));
    g_array_append_val(target->own_cuts, added);
}

void segment_absorb(segment *target, segment *later)
{
    for (size_t i = 0; later->own_cuts && i < later->own_cuts->len; i++) {
        cut moved = g_array_index(later->own_cuts, cut, i);
        moved.before += segment_count(target);
        add_own_cut(target, moved);
    }
    point_block block;
    point points[BLOCK_POINTS];
    for (size_t c = 0; c < later->chunk_count; c++) {
        chunk_decode(later->chunks[c], COLUMNS_ALL, &block);
        for (size_t i = 0; i < block.count; i++)
            points[i] = point_block_at(&block, i);
        segment_append(target, points, block.count);
    }
    segment_free(later);
}

bool segment_restart(segment *target, int64_t step)
{
    if (!segment_count(target) || target->stats.step_high < step)
        return false;
    add_own_cut(target, (cut){step, INT64_MAX, segment_count(target)});
    return true;
}
