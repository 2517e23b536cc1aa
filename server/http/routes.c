#include "server/http/routes.h"

#include "server/answers/api.h"
#include "server/answers/blob.h"
#include "server/answers/layouts.h"
#include "server/answers/profile/answers.h"
#include "server/answers/tensorboard/answers.h"

enum {
    DATA = ROUTE_GET | ROUTE_WAITS,
    SELECTED_DATA = DATA | ROUTE_POST,
    HPARAMS = SELECTED_DATA | ROUTE_RAW_BODY,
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
    {"/api/v1/media", api_media, SELECTED_DATA, API_MEDIA_PARAMETERS},
    {"/api/v1/blob", blob_answer, DATA, "partial blob_key"},
    {"/api/v1/hparams", api_hparams, SELECTED_DATA, API_HPARAMS_PARAMETERS},
    {"/api/v1/layouts", layouts_answer, DATA, "partial"},
    {"/api/v1/graphs", api_graphs, SELECTED_DATA, SELECT_SERIES, KIND_GRAPHS},
    {"/api/v1/graph", api_graph, DATA, "partial run tag", KIND_GRAPHS},
    {"/api/v1/profiles", api_profiles, DATA, API_PROFILES_PARAMETERS},
    {"/api/v1/profile", api_profile, DATA, API_PROFILE_PARAMETERS},
    {"/api/v1/profile/operations", api_profile_operations, DATA, API_PROFILE_OPERATIONS_PARAMETERS},
    {"/api/v1/profile/ranks", api_profile_ranks, DATA, API_PROFILE_RANKS_PARAMETERS},
    {"/api/v1/profile/timeline", api_profile_timeline, DATA, API_PROFILE_TIMELINE_PARAMETERS},
    {"/metrics", api_metrics, ROUTE_GET, API_METRICS_PARAMETERS},

    {"/data/runs", tensorboard_runs, DATA},
    {"/data/environment", tensorboard_environment, ROUTE_GET},
    {"/data/window_properties", tensorboard_window_properties, ROUTE_GET},
    {"/data/experiments", tensorboard_experiments, ROUTE_GET},
    {"/data/experiment_runs", tensorboard_experiments, ROUTE_GET},
    {"/data/logdir", tensorboard_logdir, ROUTE_GET},
    {"/data/plugins_listing", tensorboard_plugins_listing, DATA},
    {"/data/plugin/scalars/tags", tensorboard_tags, DATA, .kind = KIND_SCALARS},
    {"/data/plugin/scalars/scalars", tensorboard_scalars, DATA},
    {"/data/plugin/scalars/scalars_multirun", tensorboard_scalars_multirun,
     ROUTE_POST | ROUTE_WAITS},
    {"/data/plugin/histograms/tags", tensorboard_tags, DATA, .kind = KIND_HISTOGRAMS},
    {"/data/plugin/histograms/histograms", tensorboard_histograms, DATA, .kind = KIND_HISTOGRAMS},
    {"/data/plugin/distributions/tags", tensorboard_tags, DATA, .kind = KIND_HISTOGRAMS},
    {"/data/plugin/distributions/distributions", tensorboard_distributions, DATA,
     .kind = KIND_HISTOGRAMS},
    {"/data/plugin/images/tags", tensorboard_tags, DATA, .kind = KIND_IMAGES},
    {"/data/plugin/images/images", tensorboard_samples, DATA, .kind = KIND_IMAGES},
    {"/data/plugin/images/individualImage", blob_answer, DATA},
    {"/data/plugin/audio/tags", tensorboard_tags, DATA, .kind = KIND_AUDIO},
    {"/data/plugin/audio/audio", tensorboard_samples, DATA, .kind = KIND_AUDIO},
    {"/data/plugin/audio/individualAudio", blob_answer, DATA},
    {"/data/plugin/text/tags", tensorboard_tags, DATA, .kind = KIND_TEXT},
    {"/data/plugin/text/text", tensorboard_text, DATA, .kind = KIND_TEXT},
    {"/data/plugin/pr_curves/tags", tensorboard_tags, DATA, .kind = KIND_PR_CURVES},
    {"/data/plugin/pr_curves/pr_curves", tensorboard_pr_curves, DATA, .kind = KIND_PR_CURVES},
    {"/data/plugin/custom_scalars/layout", layouts_answer, DATA},
    {"/data/plugin/custom_scalars/scalars", tensorboard_custom_scalars, DATA},
    {"/data/plugin/custom_scalars/download_data", tensorboard_scalars, DATA},
    {"/data/plugin/hparams/experiment", tensorboard_hparams_experiment, HPARAMS},
    {"/data/plugin/hparams/session_groups", tensorboard_hparams_session_groups, HPARAMS},
    {"/data/plugin/hparams/metric_evals", tensorboard_hparams_metric_evals, HPARAMS},
    {"/data/plugin/hparams/download_data", tensorboard_hparams_download, HPARAMS},
    {"/data/plugin/timeseries/tags", tensorboard_timeseries_tags, DATA},
    {"/data/plugin/timeseries/timeSeries", tensorboard_timeseries, SELECTED_DATA},
    {"/data/plugin/timeseries/imageData", blob_answer, DATA},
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
