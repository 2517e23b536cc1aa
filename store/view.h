/* A snapshot of some of a series' points, in order. It holds references to chunks, not copies of
 * points, and needs no lock. */
#pragma once

#include "store/segment.h"

/* Consecutive points of one chunk, all superseded or all not. */
typedef struct {
    chunk *chunk;
    uint16_t from, to;
    bool superseded;
} piece;

typedef struct {
    GArray *pieces;
    uint64_t count;      /* Points in the pieces. */
    uint64_t superseded; /* Within the window, whether or not the pieces include them. */
    bool rewritten;      /* It holds the series from its start, not a continuation of a cursor. */
} view;

/* Which points of a segment to take: by step, inclusive, and by index, [from, to). */
typedef struct {
    int64_t step_min, step_max;
    uint64_t from, to;
    bool with_superseded;
} view_window;

view *view_new(void);
void view_free(view *unused);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(view, view_free)

void view_add_segment(view *target, const segment *part, const view_window *window);

/* A new view of the points of one segment that are not superseded. */
view *view_of_segment(const segment *part);

/* New views: the pieces that are (or are not) superseded; all points, stably sorted by step. */
view *view_filter(const view *seen, bool superseded);
view *view_sort_by_step(const view *seen);

/* The index of the nth of `wanted` evenly spaced items out of `count`, which end with the last. */
static inline uint64_t evenly_spaced(uint64_t nth, uint64_t wanted, uint64_t count)
{
    return wanted == 1 ? count - 1 : nth * (count - 1) / (wanted - 1);
}

/* A new view of at most `most` evenly spaced points, the last among them. */
view *view_thin(const view *seen, uint64_t most);

point_stats view_stats(const view *seen);

static inline const piece *view_piece(const view *seen, size_t index)
{
    return &g_array_index(seen->pieces, piece, index);
}

static inline bool piece_is_whole(const piece *part)
{
    return (size_t)(part->to - part->from) == chunk_count(part->chunk);
}

void piece_decode(const piece *part, column_set columns, point_block *block);

/* Reads a view point by point. Start with {.view = seen}. */
typedef struct {
    const view *view;
    size_t next_piece, index;
    point_block block;
} view_reader;

/* Sets *next without moving on; false at the end. To move on, add one to reader->index. */
bool view_reader_peek(view_reader *reader, point *next);
