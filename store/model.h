/* The store's records. Only files under store/ include this, and only under the store's lock. */
#pragma once

#include "store/store.h"

#include <pthread.h>

typedef struct run run;

struct source {
    char *path; /* Reference-counted, as all names here are. */
    char *real_path;
    source_facts facts;
    GPtrArray *series; /* Those with a segment from this file. */
    uint64_t bytes;    /* That those segments take. */
    bool restarted;
    int64_t restart_step;

    size_t order; /* Its index among the run's sources. */
    /* The source with the lowest restart step, among this one and those after it; or NULL. */
    const source *lowest_restart;
};

/* A series held `count` points until the change made at `version`. */
typedef struct {
    uint64_t version, count;
} growth_mark;

struct series {
    series_key key;      /* First, and immutable: readers use it without the lock. */
    run *run;            /* NULL once the series is gone. */
    GPtrArray *segments; /* In their sources' order. */
    uint64_t count;
    uint64_t changed_at, rewritten_at; /* Store versions. */
    GArray *growth;                    /* Of growth_mark, ascending; NULL if none. */
    bool unsettled;
};

struct run {
    char *name;
    GHashTable *source_by_path;
    GPtrArray *sources;        /* By start, then path. */
    GHashTable *series_by_key; /* A set. */
    GPtrArray *series;         /* By tag, then kind. Owns a reference to each. */
    GPtrArray *unsettled_series;
    uint64_t arrival; /* 0 for the runs of the first load; else the version that added it. */
    double start_at_arrival;
    uint64_t changed_at;
    bool unsettled, sources_moved, series_moved;
};

struct store {
    pthread_rwlock_t lock;
    bool supersede;
    GHashTable *run_by_name;
    GPtrArray *runs; /* By name, */
    guint new_runs;  /* but for so many at the end, during a commit. */
    GPtrArray *unsettled_runs;
    bool has_empty_runs;
    GPtrArray *path_findings;
    store_status status;
    /* The status as of the last commit, which can be read during the next. */
    GMutex published_lock;
    store_status published;

    atomic_uint_fast64_t newest_cursor; /* 0 until one is given out. */
    GArray *removals;                   /* Of removal, ascending by version. */
    uint64_t oldest_cursor;             /* Removals before this version are forgotten. */
};

static inline source *source_at(const run *owner, size_t index)
{
    return owner->sources->pdata[index];
}

static inline segment *segment_at(const series *owner, size_t index)
{
    return owner->segments->pdata[index];
}

series *run_find_series(const run *owner, const char *tag, data_kind kind);

/* Each takes its own references to the names. */
run *store_add_run(store *data, char *name);
source *run_add_source(run *owner, char *path);
series *run_add_series(store *data, run *owner, const tagged_segment *first);
void run_free(run *unused);
