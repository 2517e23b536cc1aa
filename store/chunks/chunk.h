/* Up to BLOCK_POINTS compressed points. Immutable and reference-counted, so any thread that holds
 * a reference may read one without a lock. */
#pragma once

#include "store/chunks/column.h"
#include "store/chunks/points.h"

#include <stdatomic.h>

typedef enum {
    COLUMN_STEP = 1,
    COLUMN_WALL_TIME = 2,
    COLUMN_VALUE = 4,
    COLUMNS_ALL = 7,
} column_set;

typedef struct {
    atomic_uint references;
    uint32_t bytes; /* Of the whole allocation. */
    point_stats stats;
    column_format formats[3];
    uint8_t packed[];
} chunk;

/* The block must not be empty. The caller owns one reference. */
chunk *chunk_encode(const point_block *block);

/* Sets the block's count and the columns asked for. */
void chunk_decode(const chunk *source, column_set columns, point_block *block);

chunk *chunk_ref(chunk *shared);
void chunk_unref(chunk *shared);

/* Chunks lie far apart in memory, so the processor cannot guess the next. */
static inline void chunk_prefetch(const chunk *wanted)
{
    for (size_t offset = 64; offset < wanted->bytes; offset += 64)
        __builtin_prefetch((const char *)wanted + offset);
}

static inline size_t chunk_count(const chunk *source)
{
    return source->stats.values.count;
}
