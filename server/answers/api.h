/* The answers of /api/v1 and /metrics (docs/api.md), with the parameters that each takes. */
#pragma once

#include "server/answers/answer.h"
#include "server/answers/selection.h"

answer *api_status(request *asked);
answer *api_diagnosis(request *asked);
#define API_DIAGNOSIS_PARAMETERS "partial run"

answer *api_runs(request *asked);
answer *api_tags(request *asked);

answer *api_scalars(request *asked);
#define API_SCALARS_PARAMETERS SELECT_POINTS " superseded format layout cursor"

answer *api_summary(request *asked);
#define API_SUMMARY_PARAMETERS SELECT_POINTS " superseded format"

answer *api_media(request *asked);
#define API_MEDIA_PARAMETERS SELECT_POINTS " kind limit index step"

answer *api_hparams(request *asked);
#define API_HPARAMS_PARAMETERS SELECT_SERIES " metrics format"

answer *api_graphs(request *asked);
answer *api_graph(request *asked);

#define PLOT_PARAMETERS SELECT_POINTS " x x_tag x_scale x_min x_max buckets exact digits"

answer *api_chart(request *asked);
#define API_CHART_PARAMETERS PLOT_PARAMETERS " superseded drawing"

answer *api_aggregate(request *asked);
#define API_AGGREGATE_PARAMETERS PLOT_PARAMETERS " group_by group_by_hparam align format"

answer *api_metrics(request *asked);
#define API_METRICS_PARAMETERS SELECT_SERIES " active_within"

/* Appends one line of JSON that says what has changed since the store was at *version, which it
 * advances. */
void api_write_notice(const site *asked, uint64_t *version, GString *out);

/* Guesses from its name whether lower values of the tag are better. */
bool api_tag_is_minimised(const char *tag);
