/* Everything that has been loaded. One thread writes (store/commit.h); any number read.
 *
 * Each function here takes the lock for a moment and returns data that needs no lock. */
#pragma once

#include "store/location.h"
#include "store/source.h"
#include "store/view.h"

typedef struct store store;
typedef struct series series;

typedef struct {
    char *run, *tag;
    data_kind kind;
} series_key;

typedef struct {
    uint64_t version;         /* Rises with every commit. */
    uint64_t listing_version; /* When a run or series last came or went, or a profile changed. */
    uint64_t runs, series, points; /* Series and points count scalars only. */
    uint64_t bytes;                /* Held for files, series and points. */
    uint64_t series_of_kind[KIND_COUNT];
    uint64_t profile_files, starved_files;
    bool loading;
} store_status;

/* With `supersede` false, restarts hide nothing. */
store *store_new(bool supersede);
void store_free(store *unused);

/* Never waits for a commit. */
store_status store_get_status(store *data);

typedef struct {
    char *name;
    uint64_t arrival; /* 0 for runs of the first load; higher for each later arrival. */
    double start_at_arrival;
    double start, modified; /* Of its first event (infinite if none), and its newest file. */
    uint64_t series, points, changed_at;
    int64_t last_step; /* Of its most recent scalar, if it has any. */
    double last_wall_time;
    bool is_incomplete; /* The memory limit stopped one of its files. */
} run_info;

/* An array of run_info, by name. */
GArray *store_list_runs(store *data);
bool store_has_run(store *data, const char *name);

typedef struct {
    char *run, *path;
    uint64_t size;
    double modified;
    bool is_empty;
} profile_file;

/* An array of profile_file, by run and then path. */
GArray *store_list_profile_files(store *data);

/* NULL or empty lists of names mean all. */
typedef struct {
    data_kind kind; /* KIND_COUNT for all kinds, if no tags are named. */
    const GPtrArray *runs, *tags;
    uint64_t changed_after;
} series_query;

/* An array of references to series, by run and then tag, each once. They stay valid, though
 * perhaps empty, whatever happens to the files. */
GPtrArray *store_list_series(store *data, const series_query *query);

static inline const series_key *series_key_of(const series *listed)
{
    return (const series_key *)listed;
}

series *series_ref(series *shared);
void series_unref(void *shared);

/* The version of the latest change to the listed series, or to which series exist. `before` is the
 * status from before they were listed: a change since then may be missing from the list, so the
 * result never claims it. */
uint64_t store_version_of(store *data, const GPtrArray *listed, store_status before);

/* Each is set to a new reference, or NULL. */
void store_describe(store *data, const series *listed, char **display_name, char **description);

/* A description lies five pointers deep. Asked for together, the cache misses of many overlap. */
void store_prefetch_descriptions(store *data, const series *const *listed, size_t count);

typedef struct {
    int64_t step_min, step_max;
    bool with_superseded;
    /* Cursors from store_take_cursor, or 0: only the points that arrived between them. */
    uint64_t after, until;
} point_filter;

#define ALL_STEPS ((point_filter){.step_min = INT64_MIN, .step_max = INT64_MAX})

view *store_view(store *data, const series *listed, const point_filter *filter);

/* For a series that is not of scalars: an array of the locations that pass the filter's steps. */
GArray *store_locate(store *data, const series *listed, const point_filter *filter);

/* Returns the present version, and from now on remembers how long each series was at it. */
uint64_t store_take_cursor(store *data);

typedef struct {
    series_key key;
    uint64_t version;
} removal;

/* An array of the removals of series since the cursor, or NULL if the cursor is unknown. */
GArray *store_removals_since(store *data, uint64_t cursor);
