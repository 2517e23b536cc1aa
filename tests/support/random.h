/* Seeded values for property tests. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

static inline unsigned random_below(GRand *random, size_t limit)
{
    return (unsigned)g_rand_int_range(random, 0, (gint32)limit);
}

static inline uint64_t random_bits(GRand *random)
{
    return (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
}

static inline uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
