#include "tests/support/event_writer.h"

#include "ingest/events/crc32c.h"

static void write_checked(GByteArray *file, const void *bytes, size_t size)
{
    uint32_t crc = crc32c_masked(bytes, size);
    g_byte_array_append(file, bytes, (guint)size);
    g_byte_array_append(file, (const uint8_t *)&crc, sizeof crc);
}

void write_record(GByteArray *file, const void *payload, size_t size)
{
    uint64_t length = size;
    write_checked(file, &length, sizeof length);
    write_checked(file, payload, size);
}

void write_event(GByteArray *file, const Tb__Event *event)
{
    g_autofree uint8_t *payload = g_malloc(tb__event__get_packed_size(event) + 1);
    write_record(file, payload, tb__event__pack(event, payload));
}

void write_header(GByteArray *file, double wall_time)
{
    Tb__Event event = TB__EVENT__INIT;
    event.wall_time = wall_time;
    event.what_case = TB__EVENT__WHAT_FILE_VERSION;
    event.file_version = "brain.Event:2";
    write_event(file, &event);
}

void write_values(GByteArray *file, double wall_time, int64_t step, Tb__Value **values,
                  size_t count)
{
    Tb__Summary summary = TB__SUMMARY__INIT;
    summary.n_value = count;
    summary.value = values;
    Tb__Event event = TB__EVENT__INIT;
    event.wall_time = wall_time;
    event.step = step;
    event.what_case = TB__EVENT__WHAT_SUMMARY;
    event.summary = &summary;
    write_event(file, &event);
}

void write_value(GByteArray *file, double wall_time, int64_t step, Tb__Value *value)
{
    write_values(file, wall_time, step, &value, 1);
}

ProtobufCBinaryData bytes_of(const char *text)
{
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

Tb__Value simple_scalar(const char *tag, float value)
{
    Tb__Value scalar = TB__VALUE__INIT;
    scalar.tag = bytes_of(tag);
    scalar.content_case = TB__VALUE__CONTENT_SIMPLE_VALUE;
    scalar.simple_value = value;
    return scalar;
}

void write_simple_scalar(GByteArray *file, double wall_time, int64_t step, const char *tag,
                         float value)
{
    Tb__Value scalar = simple_scalar(tag, value);
    write_value(file, wall_time, step, &scalar);
}

void write_tensor_scalar(GByteArray *file, double wall_time, int64_t step, const char *tag,
                         double value, bool is_float64)
{
    float single = (float)value;
    Tb__PluginData plugin = TB__PLUGIN_DATA__INIT;
    plugin.plugin_name = "scalars";
    Tb__Metadata metadata = TB__METADATA__INIT;
    metadata.plugin_data = &plugin;
    Tb__Shape shape = TB__SHAPE__INIT;
    Tb__Tensor tensor = TB__TENSOR__INIT;
    tensor.dtype = is_float64 ? 2 : 1;
    tensor.tensor_shape = &shape;
    tensor.tensor_content = is_float64 ? (ProtobufCBinaryData){sizeof value, (uint8_t *)&value}
                                       : (ProtobufCBinaryData){sizeof single, (uint8_t *)&single};
    Tb__Value scalar = TB__VALUE__INIT;
    scalar.tag = bytes_of(tag);
    scalar.metadata = &metadata;
    scalar.content_case = TB__VALUE__CONTENT_TENSOR;
    scalar.tensor = &tensor;
    write_value(file, wall_time, step, &scalar);
}
