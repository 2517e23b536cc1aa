/* The checks behind store_diagnose. The caller holds the store's lock. */
#pragma once

#include "store/findings/finding.h"
#include "store/model.h"

void check_files(GPtrArray *findings, const run *checked, double now);
void check_series(GPtrArray *findings, const run *checked);

/* "5 minutes". The caller frees it. */
char *describe_age(double seconds);
