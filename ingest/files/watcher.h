/* inotify. Its events only say where to look; what is there is always found by looking. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct watcher watcher;

typedef enum {
    WATCH_ENTRIES,  /* `name` came or went. */
    WATCH_FOLDERS,  /* The same, for a subfolder; or the watched folder itself changed. */
    WATCH_CONTENT,  /* `name` was written; it is empty if the watched path is the file. */
    WATCH_OVERFLOW, /* Events were lost. There is no owner. */
} watch_event;

typedef void watch_handler(void *context, void *owner, watch_event event, const char *name);

/* A watcher that is not `enabled`, or that the kernel refuses, has no descriptor and no watches. */
watcher *watcher_new(bool enabled);
void watcher_free(watcher *unused);
int watcher_descriptor(const watcher *watches);

/* Returns the watch's id, or -1. Watching one folder twice gives one id, and a new owner. */
int watcher_add(watcher *watches, const char *path, void *owner);
void watcher_remove(watcher *watches, int id, const void *owner);
bool watcher_is_owner(const watcher *watches, int id, const void *owner);

void watcher_drain(watcher *watches, watch_handler *handle, void *context);

/* Whether every write to the file system behind `fd` passes through this kernel. */
bool watcher_sees_all_writes(watcher *watches, int fd, dev_t device);
