/* Walks protobuf fields in place, with bounds checks and no allocation. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed bytes. */
typedef struct {
    const uint8_t *at, *end;
} span;

static inline size_t span_size(span bytes)
{
    return (size_t)(bytes.end - bytes.at);
}

/* For a tag's few bytes, a call to memcmp would cost more than the comparison. */
static inline bool span_equals(span a, span b)
{
    size_t size = span_size(a);
    if (size != span_size(b))
        return false;
    if (size < sizeof(uint64_t))
        return !size || memcmp(a.at, b.at, size) == 0;
    for (size_t i = 0; i + sizeof(uint64_t) < size; i += sizeof(uint64_t))
        if (memcmp(a.at + i, b.at + i, sizeof(uint64_t)) != 0)
            return false;
    return memcmp(a.end - sizeof(uint64_t), b.end - sizeof(uint64_t), sizeof(uint64_t)) == 0;
}

typedef enum {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5,
} wire_type;

#define WIRE_KEY(number, type) ((number) << 3 | (type))

/* Each of these consumes from `in`, and returns false if it is malformed. */

static inline bool wire_varint(span *in, uint64_t *value)
{
    if (__builtin_expect(in->at < in->end && *in->at < 0x80, 1)) {
        *value = *in->at++;
        return true;
    }
    *value = 0;
    for (unsigned shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        uint8_t byte = *in->at++;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static inline bool wire_fixed(span *in, void *value, size_t size)
{
    if (span_size(*in) < size)
        return false;
    memcpy(value, in->at, size);
    in->at += size;
    return true;
}

static inline bool wire_bytes(span *in, span *bytes)
{
    uint64_t size;
    if (!wire_varint(in, &size) || size > span_size(*in))
        return false;
    *bytes = (span){in->at, in->at + size};
    in->at += size;
    return true;
}

static inline bool wire_skip(span *in, uint64_t key)
{
    uint64_t number;
    span bytes;
    switch (key & 7) {
    case WIRE_VARINT:
        return wire_varint(in, &number);
    case WIRE_FIXED64:
        return wire_fixed(in, &number, 8);
    case WIRE_BYTES:
        return wire_bytes(in, &bytes);
    case WIRE_FIXED32:
        return wire_fixed(in, &number, 4);
    default:
        return false;
    }
}
