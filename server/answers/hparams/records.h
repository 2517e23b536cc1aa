/* What the runs have recorded about their hyperparameters. */
#pragma once

#include "server/answers/json.h"
#include "server/answers/request.h"

/* A new tree, in the JSON of proto/hparams.proto. Each member may be absent.
 *   "sessions":   by run, its SessionStart, with later records' values in place of earlier ones.
 *   "ends":       by run, its last SessionEnd.
 *   "experiment": the first Experiment.
 *   "hparams", "metrics": by name, the first HparamInfo or MetricInfo that any run declares. */
json_t *hparams_records(const site *here);

/* The member of `by_run` for this run or the nearest above it, or NULL. Sets *below, which may
 * be NULL, to the rest of the run's name: "" for the run itself. */
json_t *hparams_nearest(const json_t *by_run, const char *run, const char **below);

/* By name, the distinct values that the members of `owners` have under "hparams": an object of
 * values by their JSON text. */
json_t *hparams_distinct_values(json_t *owners);

/* Of a series of scalars. Returns false if it has no point. */
bool hparams_last_point(store *data, const series *listed, point *last);
