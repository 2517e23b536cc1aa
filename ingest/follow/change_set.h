/* What has been read or has gone since the last commit. */
#pragma once

#include "ingest/follow/followed.h"
#include "store/store.h"

typedef struct {
    GArray *changes;
    GHashTable *folders; /* Of those files. Keys only: a folder may have been freed since. */
} change_set;

change_set change_set_new(void);
void change_set_clear(change_set *pending);

/* Takes the update. NULL drops the file. */
void change_set_add(change_set *pending, followed *file, source_update *update);

/* Empties the set into the store; call between store_begin and store_commit. Returns whether any
 * points were dropped. */
bool change_set_publish(change_set *pending, store *data);
