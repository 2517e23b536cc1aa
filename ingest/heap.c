#include "ingest/heap.h"

#include <glib.h>

void heap_expect(size_t bytes)
{
    static _Thread_local size_t unclaimed;
    if (unclaimed < bytes) {
        g_free(g_malloc(HEAP_STEP));
        unclaimed = HEAP_STEP;
    }
    unclaimed -= bytes;
}
