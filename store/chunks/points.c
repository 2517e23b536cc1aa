#include "store/chunks/points.h"

#include "store/chunks/column.h"

#include <glib.h>
#include <math.h>

value_stats value_stats_empty(void)
{
    return (value_stats){.min = INFINITY, .max = -INFINITY};
}

static value_stats sort_out_non_finite(const double *values, size_t count)
{
    value_stats stats = value_stats_empty();
    stats.count = count;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            stats.min = MIN(values[i], stats.min);
            stats.max = MAX(values[i], stats.max);
            stats.sum += values[i];
        } else if (isnan(values[i])) {
            stats.nan++;
        } else if (values[i] > 0) {
            stats.pos_inf++;
        } else {
            stats.neg_inf++;
        }
    }
    return stats;
}

value_stats value_stats_of(const double *values, size_t count)
{
    /* Four at a time, so that no addition waits for the one before it. */
    double min = INFINITY, max = -INFINITY, sum = 0;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        double a = values[i], b = values[i + 1], c = values[i + 2], d = values[i + 3];
        double lower = MIN(MIN(a, b), MIN(c, d)), higher = MAX(MAX(a, b), MAX(c, d));
        min = MIN(min, lower);
        max = MAX(max, higher);
        sum += (a + b) + (c + d);
    }
    for (; i < count; i++) {
        min = MIN(min, values[i]);
        max = MAX(max, values[i]);
        sum += values[i];
    }
    /* One NaN or infinity spoils the sum, so the common case tests no single value. */
    if (!isfinite(sum))
        return sort_out_non_finite(values, count);
    return (value_stats){.count = count, .min = min, .max = max, .sum = sum};
}

void value_stats_merge(value_stats *into, const value_stats *other)
{
    into->count += other->count;
    into->nan += other->nan;
    into->pos_inf += other->pos_inf;
    into->neg_inf += other->neg_inf;
    into->min = MIN(other->min, into->min);
    into->max = MAX(other->max, into->max);
    into->sum += other->sum;
}

uint64_t value_stats_finite(const value_stats *stats)
{
    return stats->count - stats->nan - stats->pos_inf - stats->neg_inf;
}

static double finite_or_common(const value_stats *stats, double if_any_finite)
{
    if (value_stats_finite(stats))
        return if_any_finite;
    if (stats->count && stats->pos_inf == stats->count)
        return INFINITY;
    if (stats->count && stats->neg_inf == stats->count)
        return -INFINITY;
    return NAN;
}

double value_stats_min(const value_stats *stats)
{
    return finite_or_common(stats, stats->min);
}

double value_stats_max(const value_stats *stats)
{
    return finite_or_common(stats, stats->max);
}

double value_stats_mean(const value_stats *stats)
{
    /* Rounding in the sum must not carry the mean outside the values. */
    double mean = stats->sum / (double)value_stats_finite(stats);
    return finite_or_common(stats, fmin(fmax(mean, stats->min), stats->max));
}

point_stats point_stats_empty(void)
{
    return (point_stats){
        .values = value_stats_empty(),
        .step_low = INT64_MAX,
        .step_high = INT64_MIN,
        .time_low = INFINITY,
        .time_high = -INFINITY,
        .steps_ascend = true,
    };
}

static int64_t first_step_with_value(const point_block *block, double value)
{
    for (size_t i = 0; i < block->count; i++)
        if (block->value[i] == value)
            return block->step[i];
    return 0;
}

COLUMN_LOOP static bool steps_ascend(const point_block *block)
{
    uint64_t descents = 0;
    for (size_t i = 1; i < block->count; i++)
        descents += block->step[i] < block->step[i - 1];
    return !descents;
}

point_stats point_stats_of(const point_block *block)
{
    point_stats stats = point_stats_empty();
    if (!block->count)
        return stats;
    stats.steps_ascend = steps_ascend(block);
    stats.step_low = block->step[0];
    stats.step_high = block->step[block->count - 1];
    for (size_t i = 0; !stats.steps_ascend && i < block->count; i++) {
        stats.step_low = MIN(block->step[i], stats.step_low);
        stats.step_high = MAX(block->step[i], stats.step_high);
    }
    for (size_t i = 0; i < block->count; i++) {
        stats.time_low = MIN(block->wall_time[i], stats.time_low);
        stats.time_high = MAX(block->wall_time[i], stats.time_high);
    }
    stats.values = value_stats_of(block->value, block->count);
    stats.min_step = first_step_with_value(block, stats.values.min);
    stats.max_step = first_step_with_value(block, stats.values.max);
    stats.last = point_block_at(block, block->count - 1);
    return stats;
}

void point_stats_extend(point_stats *into, const point_stats *later)
{
    if (!later->values.count)
        return;
    if (later->values.min < into->values.min)
        into->min_step = later->min_step;
    if (later->values.max > into->values.max)
        into->max_step = later->max_step;
    value_stats_merge(&into->values, &later->values);
    into->steps_ascend &= later->steps_ascend && later->step_low >= into->step_high;
    into->step_low = MIN(later->step_low, into->step_low);
    into->step_high = MAX(later->step_high, into->step_high);
    into->time_low = MIN(later->time_low, into->time_low);
    into->time_high = MAX(later->time_high, into->time_high);
    into->last = later->last;
}
