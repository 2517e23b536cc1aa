/* The restart rules: which points of a series later files have replaced (docs/runs.md). */
#pragma once

#include "store/model.h"

/* Recomputes each segment's later_cuts, superseded and superseded_by from the run's files as they
 * are now. Returns whether any cut changed. */
bool supersede_series(series *target);

/* Whether the segment's writer had stopped before the file began. */
bool segment_ended_before(const segment *earlier, const source *later);
