/* A lane, reduced to what a screen can show. */
#pragma once

#include "store/profile/profile.h"

enum {
    TIMELINE_DEEPEST = 24
};

/* One span, or a run of spans that are too narrow to tell apart. */
typedef struct {
    double start, end;
    const profile_span *longest;
    uint32_t count;
} timeline_block;

/* An array of the timeline_block between `from` and `to`: at each depth, at most about one for
 * every two `pixel`s. */
GArray *timeline_reduce(const profile_lane *lane, double from, double to, double pixel);
