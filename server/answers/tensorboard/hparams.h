/* The parts that TensorBoard's hparams routes share. All trees are in its JSON. */
#pragma once

#include "server/answers/hparams/records.h"

/* Every column that any run declares or uses. */
json_t *hparams_experiment(const site *here, json_t *records, bool with_metrics);

/* The run that holds a session's metric. The caller frees it. */
char *hparams_metric_run(const char *session_name, const json_t *metric_name);

/* The groups that pass the filters of `wanted`, a ListSessionGroupsRequest, in its order. A
 * malformed filter fails the request. */
json_t *hparams_session_groups(request *asked, json_t *records, const json_t *metric_infos,
                               const json_t *wanted);

/* A group's value for a ColParams, or NULL. */
json_t *hparams_cell(const json_t *group, const json_t *column);

/* Protobuf's JSON gives an enum by name or by number. `names` ends with NULL. */
size_t hparams_enum(const json_t *value, const char *const *names);

/* A new array of the groups that pass the ColParams, sorted by them and then by name. */
json_t *hparams_filter_and_sort(request *asked, json_t *groups, const json_t *columns);
