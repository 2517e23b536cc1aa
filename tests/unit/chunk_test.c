#include "store/view.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

/* Words whose differences need any width from 0 to 64 bits, at any shift. */
static void fill_column(GRand *random, void *column, size_t count)
{
    unsigned width = random_below(random, 65), shift = random_below(random, 64);
    uint64_t word = random_bits(random), stride = random_bits(random) >> random_below(random, 64);
    for (size_t i = 0; i < count; i++) {
        word +=
            stride + (width ? random_bits(random) >> (64 - width) << (shift % (65 - width)) : 0);
        memcpy((char *)column + i * sizeof word, &word, sizeof word);
    }
}

Test(chunk, round_trips_any_bits)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        point_block block = {.count = 1 + random_below(random, BLOCK_POINTS)}, decoded = {0};
        fill_column(random, block.step, block.count);
        fill_column(random, block.wall_time, block.count);
        fill_column(random, block.value, block.count);
        chunk *sealed = chunk_encode(&block);
        chunk_decode(sealed, COLUMNS_ALL, &decoded);
        chunk_unref(sealed);
        cr_assert_arr_eq(&block, &decoded, sizeof block, "round %d", round);
    }
}

Test(chunk, holds_typical_points_in_under_eight_bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    point_block block = {0};
    for (int64_t i = 0; i < BLOCK_POINTS; i++)
        point_block_append(&block,
                           &(point){10 * i, 1.7e9 + (double)i + g_rand_double(random) / 10,
                                    (float)g_rand_double_range(random, 0.5, 2)},
                           1);
    chunk *sealed = chunk_encode(&block);
    cr_expect_lt(sealed->bytes, 8 * BLOCK_POINTS);
    chunk_unref(sealed);
}

Test(segment, is_the_same_however_its_points_arrive)
{
    enum {
        COUNT = 1500
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    point points[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        points[i] = (point){random_below(random, 999), (double)i, g_rand_double(random)};
    segment *whole = segment_new(), *pieced = segment_new();
    segment_append(whole, points, COUNT);
    for (size_t done = 0, size; done < COUNT; done += size) {
        size = 1 + random_below(random, 300);
        size = MIN(size, COUNT - done);
        segment *later = segment_new();
        segment_append(later, points + done, size);
        segment_absorb(pieced, later);
    }
    cr_assert_eq(pieced->chunk_count, whole->chunk_count);
    cr_expect_eq(pieced->bytes, whole->bytes);
    cr_expect_eq(pieced->stats.min_step, whole->stats.min_step);
    for (size_t c = 0; c < whole->chunk_count; c++) {
        point_block a = {0}, b = {0};
        chunk_decode(whole->chunks[c], COLUMNS_ALL, &a);
        chunk_decode(pieced->chunks[c], COLUMNS_ALL, &b);
        cr_expect_arr_eq(&a, &b, sizeof a);
        cr_expect_eq(pieced->chunks[c]->stats.values.sum, whole->chunks[c]->stats.values.sum);
    }
    segment_free(whole);
    segment_free(pieced);
}
