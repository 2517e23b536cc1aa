/* One folder below a logdir: its last good listing, and when to list it again. */
#pragma once

#include "ingest/files/listing.h"
#include "ingest/files/watcher.h"

typedef struct {
    char *path;
    bool is_root;
    listing listed; /* Outlives a read error. */
    int error;      /* An errno from the last attempt to list it, or 0. */
    file_stamp stamp;
    bool stamp_may_hide_change;
    bool is_local;
    int watch;

    bool stale;    /* To be listed again. */
    bool changed;  /* Its listing changed, and the tree has not yet passed that on. */
    bool replaced; /* Another folder took its path, so nothing known below it holds. */

    /* The tree's. */
    const char *root_path, *root_label;
    uint64_t last_walk;
} folder;

folder *folder_new(const char *path, bool is_root);
void folder_free(folder *unused, watcher *watches);

/* Lists it again, and sets `changed` and `replaced` as they apply. */
void folder_refresh(folder *target, watcher *watches);

/* Whether inotify reports every change in it. */
bool folder_is_watched(const folder *target, const watcher *watches);

/* Sets `stale` if it may have changed unseen. A `thorough` poll trusts nothing. */
void folder_poll(folder *target, const watcher *watches, bool thorough);

static inline const folder_entry *folder_entry_at(const folder *owner, size_t index)
{
    return &g_array_index(owner->listed.entries, folder_entry, index);
}
