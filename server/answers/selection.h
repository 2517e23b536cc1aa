/* The selection of series and steps that all of /api/v1 and the commands share. */
#pragma once

#include "server/answers/pattern.h"

#define SELECT_RUNS "partial run run_regex"
#define SELECT_SERIES SELECT_RUNS " tag tag_regex"
#define SELECT_POINTS SELECT_SERIES " step_min step_max"

typedef struct {
    store *data;
    GPtrArray *series;
    point_filter filter;
    uint64_t version;       /* Of the latest change to what is selected. */
    uint64_t store_version; /* For answers that also depend on other series. */
    uint64_t most_points;   /* Views are thinned to this; 0 for all. */
} selection;

/* Fails the request for an exact name that matches nothing, unless `partial` is set or the
 * selection is limited to what changed after a cursor, which is 0 otherwise. */
selection selection_make(request *asked, uint64_t changed_after);
void selection_clear(selection *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)

/* The selected runs, with or without scalars: an array of run_info. */
GArray *selection_list_runs(request *asked);

/* Fails the request, suggesting near names, unless one of the selected runs has this tag. */
void selection_require_tag(request *asked, const char *tag);

/* The tags of the listed series, each once, in order. The array borrows them. */
GPtrArray *selection_distinct_tags(const GPtrArray *listed);

uint64_t selection_count_superseded(const selection *chosen);

static inline const series_key *selection_key(const selection *chosen, size_t index)
{
    return series_key_of(chosen->series->pdata[index]);
}

view *selection_view(const selection *chosen, size_t index);

/* Tests names against the request's `run` and `run_regex`, or `tag` and `tag_regex`. */
typedef struct {
    GHashTable *exact;
    pattern *regex;
} name_filter;

name_filter name_filter_for_runs(request *asked);
name_filter name_filter_for_tags(request *asked);
bool name_filter_passes(const name_filter *filter, const char *name);
void name_filter_clear(name_filter *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(name_filter, name_filter_clear)
