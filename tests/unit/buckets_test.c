#include "store/query/buckets.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

static GArray *random_points(GRand *random)
{
    static const double SPECIAL[] = {NAN, INFINITY, -INFINITY};
    GArray *points = g_array_new(false, false, sizeof(point));
    unsigned count = 1 + random_below(random, 4000), rewind_odds = 1 + random_below(random, 3000);
    point next = {0, 100, 0};
    for (unsigned i = 0; i < count; i++) {
        next.step = random_below(random, rewind_odds) ? next.step + random_below(random, 4)
                                                      : random_below(random, 3000);
        next.wall_time += g_rand_double_range(random, -0.01, 1);
        next.value = random_below(random, 300) ? g_rand_double_range(random, -5, 5)
                                               : SPECIAL[random_below(random, 3)];
        g_array_append_val(points, next);
    }
    return points;
}

static void check_bucket(const bucket *got, const GArray *values)
{
    double min = INFINITY, max = -INFINITY, sum = 0;
    uint64_t nan = 0, pos_inf = 0, neg_inf = 0;
    for (size_t i = 0; i < values->len; i++) {
        double value = g_array_index(values, double, i);
        nan += isnan(value) != 0;
        pos_inf += value == INFINITY;
        neg_inf += value == -INFINITY;
        if (isfinite(value)) {
            min = fmin(min, value);
            max = fmax(max, value);
            sum += value;
        }
    }
    const value_stats *stats = &got->values;
    cr_assert(stats->count == values->len && stats->nan == nan && stats->pos_inf == pos_inf &&
              stats->neg_inf == neg_inf && stats->min == min && stats->max == max &&
              fabs(stats->sum - sum) < 1e-9);
}

static void check_against_naive(const GArray *points, const GArray *got, bool by_time,
                                x_range range, size_t count)
{
    double low = range.log ? log(range.low) : range.low;
    double high = range.log ? log(range.high) : range.high;
    size_t filled = 0;
    for (size_t index = 0; index < count; index++) {
        g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
        for (size_t i = 0; i < points->len; i++) {
            const point *one = &g_array_index(points, point, i);
            double x = by_time ? one->wall_time : (double)one->step;
            double place = ((range.log ? log(x) : x) - low) * (double)count / (high - low);
            if (x >= range.low && x <= range.high && MIN((size_t)place, count - 1) == index)
                g_array_append_val(values, one->value);
        }
        if (!values->len)
            continue;
        cr_assert(filled < got->len && g_array_index(got, bucket, filled).index == index);
        check_bucket(&g_array_index(got, bucket, filled++), values);
    }
    cr_assert_eq(filled, got->len);
}

Test(buckets, equal_a_naive_computation)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 150; round++) {
        g_autoptr(GArray) points = random_points(random);
        segment *stored = segment_new();
        segment_append(stored, &g_array_index(points, point, 0), points->len);
        g_autoptr(view) seen = view_of_segment(stored);
        segment_free(stored);

        bool by_time = round % 3 == 0;
        axis along = axis_make(by_time ? AXIS_WALL_TIME : AXIS_STEP, seen, NULL);
        x_range range = {1 + random_below(random, 500), 501 + random_below(random, 6000),
                         round % 2};
        size_t count = 1 + random_below(random, round % 5 ? 12 : 80);
        g_autoptr(GArray) got = buckets_fill(seen, &along, range, count, true);
        check_against_naive(points, got, by_time, range, count);

        g_autoptr(GArray) exact = buckets_exact(seen, &along, range, false);
        cr_assert_eq(buckets_measure(seen, &along, range).inside, exact->len);
    }
}
