/* Ends a commit: puts what it touched back in order, and applies the restart rules to it. */
#pragma once

#include "store/model.h"

void store_settle(store *data);

static inline void unsettle_series(series *changed)
{
    if (!changed->unsettled)
        g_ptr_array_add(changed->run->unsettled_series, changed);
    changed->unsettled = true;
}

static inline void mark_rewritten(store *data, series *changed)
{
    changed->changed_at = changed->rewritten_at = data->status.version;
    g_clear_pointer(&changed->growth, g_array_unref);
}
