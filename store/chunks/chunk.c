#include "store/chunks/chunk.h"

#include <glib.h>

chunk *chunk_encode(const point_block *block)
{
    const void *columns[] = {block->step, block->wall_time, block->value};
    column_format formats[G_N_ELEMENTS(columns)];
    size_t bytes = sizeof(chunk) + COLUMN_SLACK;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        formats[i] = column_measure(columns[i], block->count);
        bytes += column_packed_size(&formats[i], block->count);
    }

    chunk *made = g_malloc(bytes);
    atomic_init(&made->references, 1);
    made->bytes = (uint32_t)bytes;
    made->stats = point_stats_of(block);
    uint8_t *packed = made->packed;
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        made->formats[i] = formats[i];
        column_pack(&formats[i], columns[i], block->count, packed);
        packed += column_packed_size(&formats[i], block->count);
    }
    return made;
}

void chunk_decode(const chunk *source, column_set columns, point_block *block)
{
    void *targets[] = {block->step, block->wall_time, block->value};
    const uint8_t *packed = source->packed;
    block->count = chunk_count(source);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (columns & 1U << i)
            column_unpack(&source->formats[i], packed, block->count, targets[i]);
        packed += column_packed_size(&source->formats[i], block->count);
    }
}

chunk *chunk_ref(chunk *shared)
{
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

void chunk_unref(chunk *shared)
{
    if (atomic_fetch_sub_explicit(&shared->references, 1, memory_order_acq_rel) == 1)
        g_free(shared);
}
