/* The points that one file holds for one series, in file order. */
#pragma once

#include "store/chunks/chunk.h"

#include <glib.h>

typedef struct source source;

#define SUPERSEDED_UNKNOWN UINT64_MAX

/* A point is superseded if its step is in [low, high] and its index is below `before`. */
typedef struct {
    int64_t low, high;
    uint64_t before;
} cut;

typedef struct {
    /* All chunks but the last are full. Their edges, and so their sums, therefore do not depend
     * on how the file's writes were timed. */
    chunk **chunks;
    size_t chunk_count, bytes;
    point_stats stats;

    /* What the restart rules ask of a file. */
    int64_t first_positive_step; /* 0 if there is none. */
    bool has_two_positive_steps, has_step_zero;

    /* From the tag's first value in the file. Reference-counted strings, or NULL. */
    char *display_name, *description;

    GArray *own_cuts; /* From SessionLog.START in this file. NULL if none. */

    /* Set by the store. */
    const source *source;
    GArray *later_cuts; /* From later files. NULL if none. */
    const source *superseded_by;
    uint64_t superseded; /* SUPERSEDED_UNKNOWN between a change and the end of its commit. */
} segment;

segment *segment_new(void);
void segment_free(segment *unused);

void segment_append(segment *target, const point *points, size_t count);

/* Appends everything in `later`, which was read from further on in the same file, and frees it. */
void segment_absorb(segment *target, segment *later);

/* SessionLog.START at `step` follows the points appended so far. Returns whether it cuts any. */
bool segment_restart(segment *target, int64_t step);

static inline uint64_t segment_count(const segment *counted)
{
    return counted->stats.values.count;
}
