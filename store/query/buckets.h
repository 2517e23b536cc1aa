/* Reduces a series to what a chart can show, losing no extreme. */
#pragma once

#include "store/query/axis.h"

/* Part of an x axis, both ends included. On a log axis only positive x have a place. */
typedef struct {
    double low, high;
    bool log;
} x_range;

typedef struct {
    double low, high; /* Of the points within the range. */
    uint64_t inside;
    uint64_t unplaced; /* Points without a place on the axis. */
} x_extent;

x_extent buckets_measure(const view *seen, const axis *along, x_range range);

typedef struct {
    size_t index;
    double x_low, x_high;
    value_stats values;
    int64_t step;     /* Of its last point, */
    double wall_time; /* and likewise, if asked for. */
} bucket;

/* Divides a finite range into `count` equal parts. Returns an array of the buckets that hold
 * points, by x. */
GArray *buckets_fill(const view *seen, const axis *along, x_range range, size_t count,
                     bool with_times);

/* Returns an array of one bucket for each point in the range, in the series' order. With
 * `with_neighbours`, also for the points next to those, so that a line can run off the edge. */
GArray *buckets_exact(const view *seen, const axis *along, x_range range, bool with_neighbours);

/* The middle of the part of the range that a bucket covers. */
double buckets_centre(x_range range, size_t count, size_t index);
