#include "store/supersede.h"

#include <string.h>

/* Steps that a later file has taken over. */
typedef struct {
    int64_t low, high;
    const source *by;
} claim;

/* The claims of a growing set of files. Ranges are disjoint and descend: files are added from the
 * newest back, so the next claim usually belongs at the end. */
typedef struct {
    GArray *ranges;
    const source *zero_by;      /* A file that wrote step 0, */
    bool zero_with_other_steps; /* and whether any such file wrote other steps too. */
} claims;

/* A segment, and the first file for which it has ended. It has ended for all after that one. */
typedef struct {
    segment *part;
    size_t first_later;
} ending;

bool segment_ended_before(const segment *earlier, const source *later)
{
    return earlier->stats.time_high > 0 && earlier->stats.time_high < later->facts.start;
}

static size_t first_later_source(const run *owner, const segment *part)
{
    size_t low = part->source->order + 1, high = owner->sources->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (segment_ended_before(part, source_at(owner, middle)))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The index of the first range that starts at or below `step`. */
static guint first_range_from(const GArray *ranges, int64_t step)
{
    guint low = 0, high = ranges->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(ranges, claim, middle).low <= step)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void add_range(GArray *ranges, claim added)
{
    guint first = first_range_from(ranges, added.high == INT64_MAX ? INT64_MAX : added.high + 1);
    guint end = first;
    for (; end < ranges->len && g_array_index(ranges, claim, end).high >= added.low - 1; end++) {
        added.low = MIN(added.low, g_array_index(ranges, claim, end).low);
        added.high = MAX(added.high, g_array_index(ranges, claim, end).high);
    }
    g_array_remove_range(ranges, first, end - first);
    g_array_insert_val(ranges, first, added);
}

static bool has_steps_other_than_zero(const segment *part)
{
    return part->stats.step_low != 0 || part->stats.step_high != 0;
}

static void add_claims(claims *all, const segment *later, bool is_newest)
{
    if (later->first_positive_step) {
        bool abandons_tail = is_newest && later->has_two_positive_steps;
        int64_t high = abandons_tail ? INT64_MAX : later->stats.step_high;
        add_range(all->ranges, (claim){later->first_positive_step, high, later->source});
    }
    if (later->has_step_zero) {
        all->zero_by = later->source;
        all->zero_with_other_steps |= has_steps_other_than_zero(later);
    }
}

static void apply_claim(segment *part, claim range)
{
    cut clipped = {MAX(range.low, part->stats.step_low), MIN(range.high, part->stats.step_high),
                   UINT64_MAX};
    if (clipped.low > clipped.high)
        return;
    if (!part->later_cuts)
        part->later_cuts = g_array_new(false, false, sizeof(cut));
    g_array_append_val(part->later_cuts, clipped);
    part->superseded_by = range.by;
}

static void apply_claims(segment *part, const claims *all, const source *restarted)
{
    if (all->zero_by && (all->zero_with_other_steps || has_steps_other_than_zero(part)))
        apply_claim(part, (claim){0, 0, all->zero_by});
    for (guint i = first_range_from(all->ranges, part->stats.step_high);
         i < all->ranges->len && g_array_index(all->ranges, claim, i).high >= part->stats.step_low;
         i++)
        apply_claim(part, g_array_index(all->ranges, claim, i));
    if (restarted)
        apply_claim(part, (claim){restarted->restart_step, INT64_MAX, restarted});
}

static bool same_cuts(const GArray *a, const GArray *b)
{
    if (!a || !b)
        return a == b;
    return a->len == b->len && memcmp(a->data, b->data, a->len * sizeof(cut)) == 0;
}

static uint64_t count_superseded(const segment *part)
{
    if (!part->own_cuts && !part->later_cuts)
        return 0;
    g_autoptr(view) seen = view_of_segment(part);
    return seen->superseded;
}

static bool recut(segment *part, const claims *all, const source *restarted)
{
    g_autoptr(GArray) previous = g_steal_pointer(&part->later_cuts);
    part->superseded_by = part->source;
    if (all)
        apply_claims(part, all, restarted);
    bool changed = !same_cuts(previous, part->later_cuts);
    if (changed || part->superseded == SUPERSEDED_UNKNOWN)
        part->superseded = count_superseded(part);
    return changed;
}

static int latest_ending_first(const void *a, const void *b)
{
    size_t left = ((const ending *)a)->first_later, right = ((const ending *)b)->first_later;
    return (left < right) - (left > right);
}

/* One sweep from the newest file back, so that thousands of restarts stay cheap. */
bool supersede_series(series *target)
{
    const run *owner = target->run;
    if (owner->sources->len == 1)
        return recut(segment_at(target, 0), NULL, NULL);

    size_t count = target->segments->len;
    g_autofree ending *endings = g_new(ending, count);
    for (size_t i = 0; i < count; i++) {
        segment *part = segment_at(target, count - 1 - i);
        endings[i] = (ending){part, first_later_source(owner, part)};
    }
    qsort(endings, count, sizeof *endings, latest_ending_first);

    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(claim));
    claims all = {.ranges = ranges};
    bool changed = false;
    for (size_t i = 0, unclaimed = count; i < count; i++) {
        size_t first_later = endings[i].first_later;
        for (; unclaimed && segment_at(target, unclaimed - 1)->source->order >= first_later;
             unclaimed--)
            add_claims(&all, segment_at(target, unclaimed - 1), unclaimed == count);
        const source *restarted = first_later < owner->sources->len
                                      ? source_at(owner, first_later)->lowest_restart
                                      : NULL;
        changed |= recut(endings[i].part, &all, restarted);
    }
    return changed;
}
