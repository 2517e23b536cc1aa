#include "store/chunks/column.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields are packed little-endian");

/* A field this wide fits one 8-byte load at any bit offset. Wider ones take whole words. */
enum {
    WIDEST_UNALIGNED = 56
};

typedef uint64_t __attribute__((may_alias)) word;

COLUMN_LOOP column_format column_measure(const void *words, size_t count)
{
    const word *in = words;
    column_format format = {.first = in[0]};
    if (count < 2)
        return format;

    uint64_t first_delta = in[1] - in[0], varying_bits = 0;
    int64_t low = (int64_t)first_delta, high = low;
    for (size_t i = 2; i < count; i++) {
        int64_t delta = (int64_t)(in[i] - in[i - 1]);
        low = delta < low ? delta : low;
        high = delta > high ? delta : high;
        varying_bits |= (uint64_t)delta ^ first_delta;
    }
    format.base = (uint64_t)low;
    if (varying_bits) {
        format.shift = (uint8_t)__builtin_ctzll(varying_bits);
        int width = 64 - __builtin_clzll(((uint64_t)high - (uint64_t)low) >> format.shift);
        format.width = (uint8_t)(width > WIDEST_UNALIGNED ? 64 : width);
    }
    return format;
}

size_t column_packed_size(const column_format *format, size_t count)
{
    return ((count - 1) * format->width + 7) / 8;
}

void column_pack(const column_format *format, const void *words, size_t count, uint8_t *packed)
{
    const word *in = words;
    const uint64_t base = format->base;
    const unsigned width = format->width, shift = format->shift;
    if (width == 0)
        return;

    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 1; i < count; i++) {
        pending |= (in[i] - in[i - 1] - base) >> shift << pending_bits;
        pending_bits += width;
        memcpy(packed, &pending, sizeof pending);
        packed += pending_bits / 8;
        pending = width == 64 ? 0 : pending >> (pending_bits & 56);
        pending_bits %= 8;
    }
}

COLUMN_LOOP void column_unpack(const column_format *format, const uint8_t *packed, size_t count,
                               void *words)
{
    word *out = words;
    const uint64_t base = format->base;
    const unsigned width = format->width, shift = format->shift;
    uint64_t current = out[0] = format->first;
    if (width == 0) {
        typedef uint64_t __attribute__((vector_size(32), aligned(8), may_alias)) four_words;
        four_words next = current + base * (four_words){1, 2, 3, 4};
        size_t i = 1;
        for (; i + 4 <= count; i += 4, next += 4 * base)
            *(four_words *)&out[i] = next;
        for (; i < count; i++)
            out[i] = current + i * base;
        return;
    }
    const uint64_t mask = UINT64_MAX >> (64 - width);
    for (size_t i = 1, bit = 0; i < count; i++, bit += width) {
        uint64_t field;
        memcpy(&field, packed + bit / 8, sizeof field);
        out[i] = current += base + ((field >> (bit % 8) & mask) << shift);
    }
}
