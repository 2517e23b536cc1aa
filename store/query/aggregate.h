/* Statistics across runs, along an x axis (docs/api.md). */
#pragma once

#include "store/query/buckets.h"

typedef struct {
    double x, y;
} curve_point;

/* Returns one run's curve: an array of curve_point by x, with the mean of its values at each x.
 * With `buckets` above 0, x is the centre of each bucket of the range that holds points. */
GArray *aggregate_curve(const view *seen, const axis *along, x_range range, size_t buckets);

typedef struct {
    double x;
    value_stats values; /* One value for each run that reaches this x. */
    double std;         /* The sample standard deviation of the finite ones; NaN below two. */
} aggregate_row;

/* Returns an array of aggregate_row, one for each x of any curve within the range. With
 * `interpolate`, a curve also counts, linearly, between its own points; never beyond its ends. */
GArray *aggregate_curves(const GPtrArray *curves, bool interpolate, x_range range);
