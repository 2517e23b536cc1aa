/* Points, and the statistics that let a query skip decoding them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLOCK_POINTS = 256
};

typedef struct {
    int64_t step;
    double wall_time, value;
} point;

/* A decoded chunk. */
typedef struct {
    size_t count;
    int64_t step[BLOCK_POINTS];
    double wall_time[BLOCK_POINTS], value[BLOCK_POINTS];
} point_block;

/* NaN and infinities are counted apart: min, max and sum cover the finite values. */
typedef struct {
    uint64_t count, nan, pos_inf, neg_inf;
    double min, max, sum;
} value_stats;

typedef struct {
    value_stats values;
    int64_t step_low, step_high;
    double time_low, time_high;
    int64_t min_step, max_step; /* Where values.min and values.max first occur. */
    point last;
    bool steps_ascend; /* No step is lower than the one before it. */
} point_stats;

value_stats value_stats_empty(void);
value_stats value_stats_of(const double *values, size_t count);
void value_stats_merge(value_stats *into, const value_stats *other);
uint64_t value_stats_finite(const value_stats *stats);

/* With no finite value, these are the infinity that all values equal, or else NaN. */
double value_stats_min(const value_stats *stats);
double value_stats_max(const value_stats *stats);
double value_stats_mean(const value_stats *stats);

point_stats point_stats_empty(void);
point_stats point_stats_of(const point_block *block);
/* `later` describes the points that follow those of `into`. */
void point_stats_extend(point_stats *into, const point_stats *later);

static inline point point_block_at(const point_block *block, size_t index)
{
    return (point){block->step[index], block->wall_time[index], block->value[index]};
}

static inline void point_block_append(point_block *block, const point *points, size_t count)
{
    size_t first = block->count;
    for (size_t i = 0; i < count; i++) {
        block->step[first + i] = points[i].step;
        block->wall_time[first + i] = points[i].wall_time;
        block->value[first + i] = points[i].value;
    }
    block->count += count;
}

/* Five or more points at one step: the writer was not given a step. */
static inline bool point_stats_step_is_constant(const point_stats *stats)
{
    return stats->values.count >= 5 && stats->step_low == stats->step_high;
}
