/* Lossless compression of a column of 64-bit words: integers, or the bits of doubles.
 *
 *   word[i] = word[i - 1] + base + (field[i] << shift)        (modulo 2^64)
 *
 * Fields are packed at one width. Evenly spaced steps need no bits at all, and `shift` drops the
 * 29 zero bits that end every float32 held as a double. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* For loops over a column: also compiled for AVX2, which is chosen when the program starts.
 * That is before ThreadSanitizer is ready, and Clang 14 cannot link such functions. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define COLUMN_LOOP __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define COLUMN_LOOP
#endif

/* Packing and unpacking touch this many bytes past the end of the packed fields. */
enum {
    COLUMN_SLACK = 8
};

typedef struct {
    uint64_t first, base;
    uint8_t width, shift;
} column_format;

/* `words` points to `count` 8-byte values, at least one. */
column_format column_measure(const void *words, size_t count);
size_t column_packed_size(const column_format *format, size_t count);
void column_pack(const column_format *format, const void *words, size_t count, uint8_t *packed);
void column_unpack(const column_format *format, const uint8_t *packed, size_t count, void *words);
