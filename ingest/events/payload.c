#include "ingest/events/payload.h"

#include "ingest/events/record_reader.h"
#include "store/name.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    DT_FLOAT = 1,
    DT_DOUBLE = 2,
    DT_STRING = 7,
};

static bool read_exactly(int fd, void *bytes, size_t size, uint64_t offset)
{
    return pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
}

static Tb__Event *read_event(int fd, uint64_t offset)
{
    uint8_t header[RECORD_HEADER_BYTES];
    uint64_t length;
    uint32_t stored;
    if (!read_exactly(fd, header, sizeof header, offset) ||
        !record_crc_matches(header, sizeof length, &stored))
        return NULL;
    memcpy(&length, header, sizeof length);
    g_autofree uint8_t *bytes =
        length < INT32_MAX ? g_try_malloc(length + RECORD_FOOTER_BYTES) : NULL;
    if (!bytes || !read_exactly(fd, bytes, length + RECORD_FOOTER_BYTES, offset + sizeof header) ||
        !record_crc_matches(bytes, length, &stored))
        return NULL;
    return tb__event__unpack(NULL, length, bytes);
}

static bool may_be_of_kind(const Tb__Value *value, data_kind kind)
{
    const Tb__PluginData *plugin = value->metadata ? value->metadata->plugin_data : NULL;
    if (value->content_case == TB__VALUE__CONTENT_TENSOR)
        return !plugin || !*plugin->plugin_name || kind_of_plugin(plugin->plugin_name) == kind;
    if (value->content_case == TB__VALUE__CONTENT__NOT_SET)
        return plugin && kind_of_plugin(plugin->plugin_name) == kind;
    return (value->content_case == TB__VALUE__CONTENT_IMAGE && kind == KIND_IMAGES) ||
           (value->content_case == TB__VALUE__CONTENT_AUDIO && kind == KIND_AUDIO) ||
           (value->content_case == TB__VALUE__CONTENT_HISTO && kind == KIND_HISTOGRAMS);
}

stored_value payload_read(const location *where, const char *tag, data_kind kind)
{
    int fd = open(where->file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return (stored_value){0};
    stored_value read = {read_event(fd, where->offset)};
    close(fd);
    if (!read.event || read.event->step != where->step ||
        read.event->what_case != TB__EVENT__WHAT_SUMMARY)
        return read;
    for (size_t i = 0, ordinal = 0; i < read.event->summary->n_value && !read.value; i++) {
        const Tb__Value *value = read.event->summary->value[i];
        ProtobufCBinaryData bytes = value->tag.len ? value->tag : value->node_name;
        g_autoptr(GRefString) name = name_from_bytes(bytes.data, bytes.len);
        if (g_str_equal(name, tag) && may_be_of_kind(value, kind) && ordinal++ == where->ordinal)
            read.value = value;
    }
    return read;
}

void payload_clear(stored_value *unused)
{
    if (unused->event)
        tb__event__free_unpacked(unused->event, NULL);
}

static const Tb__Tensor *tensor_of(const stored_value *read)
{
    return read->value && read->value->content_case == TB__VALUE__CONTENT_TENSOR
               ? read->value->tensor
               : NULL;
}

size_t tensor_rank(const Tb__Tensor *tensor)
{
    return tensor->tensor_shape ? tensor->tensor_shape->n_dim : 0;
}

static bool has_elements(const Tb__Tensor *tensor, size_t count)
{
    double elements = 1;
    for (size_t i = 0; i < tensor_rank(tensor); i++)
        elements *= (double)MAX(tensor->tensor_shape->dim[i]->size, 0);
    return elements == (double)count;
}

const Tb__Tensor *payload_strings(const stored_value *read)
{
    const Tb__Tensor *tensor = tensor_of(read);
    return tensor && tensor->dtype == DT_STRING && has_elements(tensor, tensor->n_string_val)
               ? tensor
               : NULL;
}

GBytes *payload_sample(const stored_value *read, data_kind kind, size_t sample)
{
    const Tb__Tensor *tensor = tensor_of(read);
    if (tensor) {
        size_t index = kind == KIND_IMAGES ? 2 + sample : 2 * sample;
        return index < tensor->n_string_val
                   ? g_bytes_new(tensor->string_val[index].data, tensor->string_val[index].len)
                   : NULL;
    }
    Tb__Encoded *legacy = read->value && !sample ? tb__encoded__unpack(NULL, read->value->image.len,
                                                                       read->value->image.data)
                                                 : NULL;
    if (!legacy)
        return NULL;
    GBytes *bytes = g_bytes_new(legacy->file.data, legacy->file.len);
    tb__encoded__free_unpacked(legacy, NULL);
    return bytes;
}

GArray *payload_matrix(const stored_value *read, size_t axis, int64_t size)
{
    const Tb__Tensor *tensor = tensor_of(read);
    if (!tensor || (tensor->dtype != DT_FLOAT && tensor->dtype != DT_DOUBLE) ||
        tensor_rank(tensor) != 2 || tensor->tensor_shape->dim[axis]->size != size)
        return NULL;
    bool is_float = tensor->dtype == DT_FLOAT;
    const void *elements = is_float ? (void *)tensor->float_val : (void *)tensor->double_val;
    size_t count = is_float ? tensor->n_float_val : tensor->n_double_val;
    if (tensor->tensor_content.len) {
        elements = tensor->tensor_content.data;
        count = tensor->tensor_content.len / (is_float ? sizeof(float) : sizeof(double));
    }
    if (!has_elements(tensor, count))
        return NULL;
    GArray *numbers = g_array_sized_new(false, false, sizeof(double), (guint)count);
    for (size_t i = 0; i < count; i++) {
        double number = is_float ? ((const float *)elements)[i] : ((const double *)elements)[i];
        g_array_append_val(numbers, number);
    }
    return numbers;
}

/* As TensorBoard reads it: without the empty buckets at either end, from min to max, in float32. */
static GArray *legacy_histogram(ProtobufCBinaryData bytes)
{
    Tb__Histogram *legacy = tb__histogram__unpack(NULL, bytes.len, bytes.data);
    if (!legacy)
        return NULL;
    size_t first = 0, end = MIN(legacy->n_bucket, legacy->n_bucket_limit + 1);
    while (first < end && !(legacy->bucket[first] > 0))
        first++;
    while (first < end && !(legacy->bucket[end - 1] > 0))
        end--;
    GArray *buckets = g_array_new(false, false, sizeof(histogram_bucket));
    for (size_t i = first; i < end; i++) {
        histogram_bucket added = {(float)(i == first ? legacy->min : legacy->bucket_limit[i - 1]),
                                  (float)(i + 1 == end ? legacy->max : legacy->bucket_limit[i]),
                                  (float)legacy->bucket[i]};
        g_array_append_val(buckets, added);
    }
    tb__histogram__free_unpacked(legacy, NULL);
    return buckets;
}

GArray *payload_histogram(const stored_value *read)
{
    if (read->value && read->value->content_case == TB__VALUE__CONTENT_HISTO)
        return legacy_histogram(read->value->histo);
    g_autoptr(GArray) numbers = payload_matrix(read, 1, 3);
    return numbers ? g_array_append_vals(g_array_new(false, false, sizeof(histogram_bucket)),
                                         numbers->data, numbers->len / 3)
                   : NULL;
}
