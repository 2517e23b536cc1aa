/* What /api/v1/chart and /api/v1/aggregate share: the x axis, its range, and rounding. */
#pragma once

#include "server/answers/selection.h"
#include "store/query/buckets.h"

typedef struct {
    axis_kind axis;
    bool order_if_constant; /* x=auto */
    x_range asked_range;    /* Infinite where the request leaves it open. */
    x_range range;          /* The buckets': open ends are closed at the selection's extent. */
    size_t buckets;
    uint64_t exact;       /* A series with no more points in range is not bucketed. */
    int digits;           /* 0 for no rounding. */
    bool for_drawing;     /* Adds steps, times, and the points just outside the range. */
    uint64_t most_points; /* In range, in any one series. */
    char x_tag[];
} plot;

/* Reads the parameters and measures the selection. The caller frees it with g_free. */
plot *plot_make(request *asked, selection *chosen, size_t default_buckets);

axis plot_axis(const plot *layout, const selection *chosen, size_t index, const view *seen);

/* Rounds to significant digits of a value, or of its series' spread where that is smaller. */
typedef struct {
    int digits;
    double spread;
} rounding;

/* `values` is an array of doubles, and is reordered. */
rounding rounding_for(const plot *layout, GArray *values);

/* `direction` is floor, ceil or round. */
double rounding_apply(rounding rule, double value, double (*direction)(double));
