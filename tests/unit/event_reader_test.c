/* The in-place reader, with protobuf-c as its oracle. */
#include "ingest/events/event_reader.h"
#include "ingest/events/tensor_scalar.h"
#include "tests/support/event_writer.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

static void put_varint(GByteArray *out, uint64_t value)
{
    do {
        uint8_t byte = (uint8_t)(value & 0x7f) | (value > 0x7f ? 0x80 : 0);
        g_byte_array_append(out, &byte, 1);
    } while (value >>= 7);
}

/* Takes `body`. */
static void put_message(GByteArray *out, unsigned number, GByteArray *body)
{
    put_varint(out, WIRE_KEY(number, WIRE_BYTES));
    put_varint(out, body->len);
    g_byte_array_append(out, body->data, body->len);
    g_byte_array_unref(body);
}

static void put_random(GRand *random, GByteArray *out, unsigned number, wire_type type)
{
    uint64_t bits = random_bits(random) >> random_below(random, 64);
    if (type == WIRE_BYTES) {
        put_message(
            out, number,
            g_byte_array_append(g_byte_array_new(), (uint8_t *)&bits, random_below(random, 9)));
        return;
    }
    put_varint(out, WIRE_KEY(number, type));
    if (type == WIRE_VARINT)
        put_varint(out, bits);
    else
        g_byte_array_append(out, (uint8_t *)&bits, type == WIRE_FIXED64 ? 8 : 4);
}

typedef struct {
    unsigned number;
    wire_type type;
    GByteArray *body; /* NULL for random content. */
} field;

/* Most of the fields, in any order, among unknown ones. */
static GByteArray *shuffled(GRand *random, field *fields, size_t count)
{
    static const wire_type TYPES[] = {WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_FIXED32};
    GByteArray *out = g_byte_array_new();
    while (count) {
        size_t index = random_below(random, count);
        field next = fields[index];
        fields[index] = fields[--count];
        if (!random_below(random, 3))
            put_random(random, out, 20 + random_below(random, 5000),
                       TYPES[random_below(random, 4)]);
        if (next.body)
            put_message(out, next.number, next.body);
        else if (random_below(random, 6))
            put_random(random, out, next.number, next.type);
    }
    return out;
}

static GByteArray *random_value(GRand *random)
{
    field content[] = {{2, WIRE_FIXED32}, {4, WIRE_BYTES}, {5, WIRE_BYTES}, {6, WIRE_BYTES}};
    field fields[] = {{1, WIRE_BYTES}, {7, WIRE_BYTES}, content[random_below(random, 4)]};
    return shuffled(random, fields, G_N_ELEMENTS(fields));
}

static GByteArray *random_event(GRand *random)
{
    field values[3];
    size_t count = random_below(random, 4);
    for (size_t i = 0; i < count; i++)
        values[i] = (field){1, WIRE_BYTES, random_value(random)};
    field fields[] = {
        {1, WIRE_FIXED64}, {2, WIRE_VARINT}, {5, WIRE_BYTES, shuffled(random, values, count)}};
    return shuffled(random, fields, G_N_ELEMENTS(fields));
}

static bool same_bytes(span got, ProtobufCBinaryData want)
{
    return span_size(got) == want.len && (!want.len || memcmp(got.at, want.data, want.len) == 0);
}

static void check_value(const event_value *got, const Tb__Value *want)
{
    static const value_form FORMS[] = {[TB__VALUE__CONTENT_SIMPLE_VALUE] = VALUE_SIMPLE,
                                       [TB__VALUE__CONTENT_IMAGE] = VALUE_IMAGE,
                                       [TB__VALUE__CONTENT_HISTO] = VALUE_HISTOGRAM,
                                       [TB__VALUE__CONTENT_AUDIO] = VALUE_AUDIO};
    cr_assert(same_bytes(got->tag, want->tag));
    cr_assert_eq(got->form, FORMS[want->content_case]);
    if (got->form == VALUE_SIMPLE)
        cr_assert_eq(bits_of(got->simple), bits_of(want->simple_value));
    else if (got->form != VALUE_EMPTY)
        cr_assert(same_bytes(got->content, want->image));
}

Test(event_reader, agrees_with_protobuf_c)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GByteArray) bytes = random_event(random);
        Tb__Event *want = tb__event__unpack(NULL, bytes->len, bytes->data);
        event_envelope got = {0};
        cr_assert(want && event_read((span){bytes->data, bytes->data + bytes->len}, &got));
        cr_assert(got.step == want->step && bits_of(got.wall_time) == bits_of(want->wall_time) &&
                  got.form == EVENT_SUMMARY);
        event_value value;
        for (size_t i = 0; i < want->summary->n_value; i++) {
            cr_assert_eq(event_next_value(&got.content, &value), SUMMARY_VALUE);
            check_value(&value, want->summary->value[i]);
        }
        cr_assert_eq(event_next_value(&got.content, &value), SUMMARY_END);
        tb__event__free_unpacked(want, NULL);
    }
}

/* Each copy has exactly its own size, so that AddressSanitizer sees any read past it. */
Test(event_reader, stays_within_damaged_bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    size_t refused = 0;
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GByteArray) bytes = random_event(random);
        size_t size = round % 2 ? bytes->len : 1 + random_below(random, bytes->len);
        g_autofree uint8_t *copy = g_memdup2(bytes->data, size);
        copy[random_below(random, size)] = (uint8_t)random_below(random, 256);
        span all = {copy, copy + size};
        event_envelope event;
        event_value value;
        double number;
        tensor_read_scalar(all, &number);
        bool valid = event_read(all, &event);
        refused += !valid;
        while (valid && event.form == EVENT_SUMMARY &&
               event_next_value(&event.content, &value) == SUMMARY_VALUE)
            cr_assert(value.tag.at >= all.at && value.tag.end <= all.end);
    }
    cr_expect_gt(refused, 0);
}

#define BYTES(text)                                                                                \
    {                                                                                              \
        .tensor_content = { sizeof(text) - 1, (uint8_t *)(text) }                                  \
    }
#define LIST(name, type, ...)                                                                      \
    {                                                                                              \
        .n_##name = sizeof((type[]){__VA_ARGS__}) / sizeof(type), .name = (type[])                 \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

Test(tensor_scalar, reads_every_numeric_type)
{
    const struct {
        const char *name;
        int type;
        Tb__Tensor tensor;
        double want; /* NaN if it is not a scalar. */
        int64_t dimension;
    } cases[] = {
        {"float", 1, LIST(float_val, float, 0.1F), 0.1F},
        {"float content", 1, BYTES("\0\0\xc0\x3f"), 1.5},
        {"float of shape [1]", 1, LIST(float_val, float, 2), 2, 1},
        {"no element listed", 1, {.dtype = 1}, 0},
        {"double", 2, LIST(double_val, double, 0.1), 0.1},
        {"int32", 3, LIST(int_val, int32_t, -7), -7},
        {"uint8 content", 4, BYTES("\xff"), 255},
        {"int16 content", 5, BYTES("\xfe\xff"), -2},
        {"int8 content", 6, BYTES("\x80"), -128},
        {"int64", 9, LIST(int64_val, int64_t, -(1LL << 53)), -0x1p53},
        {"bool", 10, LIST(bool_val, protobuf_c_boolean, 1), 1},
        {"bfloat16", 14, LIST(half_val, int32_t, 0xbfc0), -1.5},
        {"uint16", 17, LIST(int_val, int32_t, 65535), 65535},
        {"half", 19, LIST(half_val, int32_t, 0x3e00), 1.5},
        {"subnormal half", 19, BYTES("\x01\x80"), -0x1p-24},
        {"infinite half", 19, BYTES("\0\x7c"), INFINITY},
        {"uint32", 22, LIST(uint32_val, uint32_t, UINT32_MAX), UINT32_MAX},
        {"uint64", 23, LIST(uint64_val, uint64_t, 1ULL << 63), 0x1p63},
        {"two floats", 1, LIST(float_val, float, 1, 2), NAN},
        {"one float filling shape [3]", 1, LIST(float_val, float, 1), NAN, 3},
        {"content of the wrong size", 2, BYTES("\0\0\0\0"), NAN},
        {"a list of the wrong type", 1, LIST(int_val, int32_t, 1), NAN},
        {"string", 7, BYTES("a"), NAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Tb__Dimension dimension = TB__DIMENSION__INIT, *dimensions = &dimension;
        dimension.size = cases[i].dimension;
        Tb__Shape shape = TB__SHAPE__INIT;
        shape.n_dim = dimension.size > 0;
        shape.dim = &dimensions;
        Tb__Tensor tensor = cases[i].tensor;
        tensor.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&tb__tensor__descriptor);
        tensor.dtype = cases[i].type;
        tensor.tensor_shape = &shape;
        uint8_t bytes[64];
        double got = NAN;
        bool read =
            tensor_read_scalar((span){bytes, bytes + tb__tensor__pack(&tensor, bytes)}, &got);
        cr_expect(isnan(cases[i].want) ? !read : got == cases[i].want, "%s: %g", cases[i].name,
                  got);
    }
}
