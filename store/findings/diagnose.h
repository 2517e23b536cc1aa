/* Findings are derived from the store when asked for, so each clears when its cause goes. */
#pragma once

#include "store/findings/finding.h"
#include "store/store.h"

/* Returns merged findings: all, or those of the one run named. `now` is in epoch seconds. */
GPtrArray *store_diagnose(store *data, const char *only_run, double now);
