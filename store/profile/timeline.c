#include "store/profile/timeline.h"

#include <math.h>

/* A span of fewer pixels joins its neighbours, up to a block of WIDEST_RUN. */
enum {
    NARROW = 3,
    WIDEST_RUN = 8,
};

GArray *timeline_reduce(const profile_lane *lane, double from, double to, double pixel)
{
    GArray *blocks = g_array_new(false, false, sizeof(timeline_block));
    guint last[TIMELINE_DEEPEST] = {0}; /* One more than the index of each depth's last block. */
    for (size_t i = 0; i < lane->spans->len && lane_span(lane, i)->start <= to; i++) {
        const profile_span *next = lane_span(lane, i);
        timeline_block added = {next->start, next->start + next->duration, next, 1};
        if (added.end < from || next->depth >= TIMELINE_DEEPEST)
            continue;
        timeline_block *run = last[next->depth]
                                  ? &g_array_index(blocks, timeline_block, last[next->depth] - 1)
                                  : NULL;
        bool continues =
            run && next->duration < NARROW * pixel && run->longest->duration < NARROW * pixel &&
            added.start - run->end < pixel && added.start - run->start < WIDEST_RUN * pixel;
        /* Tasks on one stream may overlap, in any number. */
        if (continues || (run && added.start < run->end - pixel &&
                          fmin(added.end, to) - fmin(run->end, to) < NARROW * pixel)) {
            run->end = fmax(run->end, added.end);
            run->longest = next->duration > run->longest->duration ? next : run->longest;
            run->count++;
        } else {
            last[next->depth] = g_array_append_val(blocks, added)->len;
        }
    }
    return blocks;
}
