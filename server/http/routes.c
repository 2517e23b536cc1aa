#include "server/http/routes.h"

#include "server/answers/api.h"
#include "server/answers/tensorboard.h"

enum {
    DATA = ROUTE_GET | ROUTE_WAITS,
    SELECTED_DATA = DATA | ROUTE_POST,
};

static const route ROUTES[] = {
    {"/api/v1/status", api_status, ROUTE_GET, "partial"},
    {"/api/v1/diagnosis", api_diagnosis, ROUTE_GET, API_DIAGNOSIS_PARAMETERS},
    {"/api/v1/events", NULL, ROUTE_GET | ROUTE_EVENTS, ""},
    {"/api/v1/runs", api_runs, SELECTED_DATA, SELECT_RUNS},
    {"/api/v1/tags", api_tags, SELECTED_DATA, SELECT_SERIES},
    {"/api/v1/scalars", api_scalars, SELECTED_DATA, API_SCALARS_PARAMETERS},
    {"/api/v1/summary", api_summary, SELECTED_DATA, API_SUMMARY_PARAMETERS},
    {"/api/v1/chart", api_chart, SELECTED_DATA, API_CHART_PARAMETERS},
    {"/api/v1/aggregate", api_aggregate, SELECTED_DATA, API_AGGREGATE_PARAMETERS},
    {"/metrics", api_metrics, ROUTE_GET, API_METRICS_PARAMETERS},

    {"/data/runs", tensorboard_runs, DATA},
    {"/data/environment", tensorboard_environment, ROUTE_GET},
    {"/data/window_properties", tensorboard_window_properties, ROUTE_GET},
    {"/data/experiments", tensorboard_experiments, ROUTE_GET},
    {"/data/experiment_runs", tensorboard_experiments, ROUTE_GET},
    {"/data/logdir", tensorboard_logdir, ROUTE_GET},
    {"/data/plugins_listing", tensorboard_plugins_listing, DATA},
    {"/data/plugin/scalars/tags", tensorboard_scalar_tags, DATA},
    {"/data/plugin/scalars/scalars", tensorboard_scalars, DATA},
    {"/data/plugin/scalars/scalars_multirun", tensorboard_scalars_multirun,
     ROUTE_POST | ROUTE_WAITS},
    {NULL},
};

const route *routes_find(const char *path)
{
    for (const route *candidate = ROUTES; candidate->path; candidate++) {
        if (!g_str_has_prefix(path, candidate->path))
            continue;
        const char *rest = path + strlen(candidate->path);
        if (!*rest || g_str_equal(rest, "/"))
            return candidate;
    }
    return NULL;
}

const route *routes_all(void)
{
    return ROUTES;
}
