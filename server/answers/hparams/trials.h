/* A trial is a set of hyperparameters and the runs that it applies to: the run that recorded it,
 * and those below it that record none. docs/runs.md has the rule for add_hparams. */
#pragma once

#include "server/answers/hparams/records.h"

/* A new object: by the name of its topmost run, {"run", "hparams", "runs", "records"}. "records"
 * are the child runs that add_hparams made, which are among "runs". */
json_t *trials_find(const site *here);

/* Returns "lr=0.1, batch=32" for those names, or NULL if the run has none of them. The caller
 * frees it. */
char *trials_label(const json_t *trials, const char *run, const GPtrArray *names);

bool trial_has_record(const json_t *trial, const char *run);
