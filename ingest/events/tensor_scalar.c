#include "ingest/events/tensor_scalar.h"

#include <math.h>

typedef enum {
    AS_NOTHING,
    AS_FLOAT,
    AS_DOUBLE,
    AS_HALF,
    AS_BFLOAT,
    AS_SIGNED,
    AS_UNSIGNED,
    AS_BOOL,
} reading;

enum {
    FLOAT_VAL = 5,
    DOUBLE_VAL = 6,
    LAST_LIST_FIELD = 17,
};

/* By TensorFlow's DataType: how to read an element, its size, and the field that lists it. */
static const struct {
    reading as;
    uint8_t size, field;
} TYPES[] = {
    [1] = {AS_FLOAT, 4, FLOAT_VAL}, [2] = {AS_DOUBLE, 8, DOUBLE_VAL}, [3] = {AS_SIGNED, 4, 7},
    [4] = {AS_UNSIGNED, 1, 7},      [5] = {AS_SIGNED, 2, 7},          [6] = {AS_SIGNED, 1, 7},
    [9] = {AS_SIGNED, 8, 10},       [10] = {AS_BOOL, 1, 11},          [14] = {AS_BFLOAT, 2, 13},
    [17] = {AS_UNSIGNED, 2, 7},     [19] = {AS_HALF, 2, 13},          [22] = {AS_UNSIGNED, 4, 16},
    [23] = {AS_UNSIGNED, 8, 17},
};

static double from_float_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double from_half_bits(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31);
    unsigned fraction = bits & 1023;
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                      : ldexp(fraction, -24);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static double from_bits(uint64_t bits, reading as, unsigned size)
{
    unsigned unused_bits = (64 - 8 * size) % 64;
    double value;
    switch (as) {
    case AS_FLOAT:
        return from_float_bits((uint32_t)bits);
    case AS_DOUBLE:
        memcpy(&value, &bits, sizeof value);
        return value;
    case AS_HALF:
        return from_half_bits((unsigned)bits);
    case AS_BFLOAT:
        return from_float_bits((uint32_t)bits << 16);
    case AS_SIGNED:
        return (double)((int64_t)(bits << unused_bits) >> unused_bits);
    case AS_UNSIGNED:
        return (double)(bits << unused_bits >> unused_bits);
    default:
        return bits != 0;
    }
}

static bool dimension_is_one(span dimension)
{
    uint64_t key, size = 0;
    while (dimension.at < dimension.end)
        if (!wire_varint(&dimension, &key) ||
            !(key == WIRE_KEY(1, WIRE_VARINT) ? wire_varint(&dimension, &size)
                                              : wire_skip(&dimension, key)))
            return false;
    return size == 1;
}

static bool shape_has_one_element(span shape)
{
    for (uint64_t key; shape.at < shape.end;) {
        span dimension;
        if (!wire_varint(&shape, &key) ||
            !(key == WIRE_KEY(2, WIRE_BYTES)
                  ? wire_bytes(&shape, &dimension) && dimension_is_one(dimension)
                  : wire_skip(&shape, key)))
            return false;
    }
    return true;
}

typedef struct {
    uint64_t field, bits;
    size_t count;
} listed_elements;

static bool read_element(span *in, uint64_t field, listed_elements *listed)
{
    *listed = (listed_elements){field, 0, listed->count + 1};
    if (field == FLOAT_VAL)
        return wire_fixed(in, &listed->bits, 4);
    return field == DOUBLE_VAL ? wire_fixed(in, &listed->bits, 8) : wire_varint(in, &listed->bits);
}

static bool read_list(span *in, uint64_t key, listed_elements *listed)
{
    if ((key & 7) != WIRE_BYTES)
        return read_element(in, key >> 3, listed);
    span packed;
    bool valid = wire_bytes(in, &packed);
    while (valid && packed.at < packed.end && listed->count < 2)
        valid = read_element(&packed, key >> 3, listed);
    return valid;
}

static bool is_list_field(uint64_t field)
{
    const unsigned fields = 1 << 5 | 1 << 6 | 1 << 7 | 1 << 10 | 1 << 11 | 1 << 13 | 3 << 16;
    return field <= LAST_LIST_FIELD && fields >> field & 1;
}

bool tensor_read_scalar(span tensor, double *value)
{
    uint64_t type = 0;
    span content = {0}, shape;
    listed_elements listed = {0};
    for (uint64_t key; tensor.at < tensor.end;) {
        bool valid = wire_varint(&tensor, &key);
        if (key == WIRE_KEY(1, WIRE_VARINT))
            valid = valid && wire_varint(&tensor, &type);
        else if (key == WIRE_KEY(2, WIRE_BYTES))
            valid = valid && wire_bytes(&tensor, &shape) && shape_has_one_element(shape);
        else if (key == WIRE_KEY(4, WIRE_BYTES))
            valid = valid && wire_bytes(&tensor, &content);
        else if (is_list_field(key >> 3))
            valid = valid && read_list(&tensor, key, &listed);
        else
            valid = valid && wire_skip(&tensor, key);
        if (!valid)
            return false;
    }
    if (type >= sizeof TYPES / sizeof *TYPES || TYPES[type].as == AS_NOTHING)
        return false;

    /* A tensor that lists no element is zero, as TensorFlow defines it. */
    uint64_t bits = listed.bits;
    if (content.at != content.end) {
        if (span_size(content) != TYPES[type].size)
            return false;
        bits = 0;
        for (size_t i = 0; i < TYPES[type].size; i++)
            bits |= (uint64_t)content.at[i] << 8 * i;
    } else if (listed.count > 1 || (listed.count && listed.field != TYPES[type].field)) {
        return false;
    }
    *value = from_bits(bits, TYPES[type].as, TYPES[type].size);
    return true;
}
