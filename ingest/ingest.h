/* Loads the logdirs into a store and keeps it current, on threads of its own. */
#pragma once

#include "ingest/files/tree.h"
#include "store/store.h"

typedef struct {
    const GArray *roots;    /* Of logdir_root. Borrowed until ingest_stop. */
    double reload_interval; /* Seconds between polls; 0 loads once. */
    bool use_inotify;
    uint64_t largest_record, most_bytes;
    /* Optional. Runs that it refuses are not read. */
    bool (*wants_run)(void *filter, const char *run);
    void *filter;
    const char *filter_flags; /* To blame if it refuses every run; may be NULL. */
    /* Optional. Called on the ingest thread after each commit. */
    void (*committed)(void *context);
    void *context;
} ingest_options;

typedef struct {
    uint64_t bytes_read, bytes_total; /* Of the first load. */
    uint64_t activity;                /* Rises whenever it finds or reads anything. */
} ingest_progress;

typedef struct ingest ingest;

ingest *ingest_start(store *data, const ingest_options *options);

/* Never waits. */
ingest_progress ingest_get_progress(ingest *loader);

/* Frees the loader. Waits for reads in progress, which on a dead mount may never end. */
void ingest_stop(ingest *loader);

/* Loads everything once, on this thread and a pool. */
void ingest_once(store *data, const ingest_options *options);
