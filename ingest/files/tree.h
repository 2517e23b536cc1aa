/* Keeps track of which logs lie below the logdirs, and of the run that each belongs to. */
#pragma once

#include "ingest/files/folder.h"

typedef struct {
    char *path;  /* Absolute, or a URL, which is never found. */
    char *label; /* Put before its runs' names; may be NULL. */
} logdir_root;

typedef struct {
    const char *path;
    const char *run; /* Raw bytes. */
    file_role role;
    bool is_link;
} found_log;

typedef struct {
    /* The folder's logs are now exactly these. None, before a folder is freed. */
    void (*logs_listed)(void *context, const folder *place, const found_log *logs, size_t count);
    /* The log may have been written to. It may also be no log at all. */
    void (*log_touched)(void *context, const char *path);
    void *context;
} tree_listener;

typedef struct tree tree;

/* Borrows the roots and the watcher. */
tree *tree_new(const GArray *roots, watcher *watches, tree_listener listener);
void tree_free(tree *unused);

/* Both of these only note what needs a look. */
void tree_drain_events(tree *folders);
void tree_poll(tree *folders, bool thorough);

/* Takes those looks and tells the listener. Returns new findings about folders and links if they
 * may have changed, else NULL. */
GPtrArray *tree_refresh(tree *folders);
