/* write_logs DIR RUNS TAGS STEPS FORM
 *
 * Writes a seeded logdir for the benchmark: noisy curves, jittered times, one event per value. */
#include "tests/support/event_writer.h"

#include <math.h>
#include <stdio.h>

enum {
    IMAGE_BYTES = 100000,
    FLUSH_BYTES = 1 << 20,
    RESTARTS = 500,
    HISTOGRAM_BUCKETS = 1500,
};

/* How a logdir differs from PyTorch's plain scalars. */
typedef enum {
    FORM_SIMPLE,
    FORM_TENSOR,
    FORM_MEDIA,      /* An image at each step too. */
    FORM_BATCHED,    /* A step's values are one event. */
    FORM_RESTARTS,   /* Many files, each starting before the last one ended. */
    FORM_IRREGULAR,  /* Steps jump, and tags come at random. */
    FORM_FLOAT64,    /* As tensors. */
    FORM_LONG_TAGS,  /* Of 1 kB, alike until their end. */
    FORM_HISTOGRAMS, /* Beside each scalar, with TensorFlow 1's many buckets. */
    FORMS,
} form;

static const char *const FORM_NAMES[] = {"simple",  "tensor",    "media",
                                         "batched", "restarts",  "irregular",
                                         "float64", "long_tags", "histograms"};

typedef struct {
    int tags, steps;
    form form;
    GRand *random;
    GPtrArray *names;
    GByteArray *file;
    double now;
} writer;

static void write_bytes_value(writer *out, int64_t step, const char *tag,
                              Tb__Value__ContentCase kind, ProtobufCBinaryData bytes)
{
    Tb__Value value = TB__VALUE__INIT;
    value.tag = bytes_of(tag);
    value.content_case = kind;
    value.image = bytes;
    write_value(out->file, out->now, step, &value);
}

static void write_image(writer *out, int64_t step)
{
    /* A Summary.Image of 256 x 256, whose field 4 is the encoded picture. */
    static const uint8_t FIELDS[] = {8, 0x80, 2, 16, 0x80, 2, 34, 0xa0, 0x8d, 6};
    g_autofree uint32_t *image = g_malloc(sizeof FIELDS + IMAGE_BYTES);
    for (size_t i = 0; i < (sizeof FIELDS + IMAGE_BYTES) / sizeof *image; i++)
        image[i] = g_rand_int(out->random);
    memcpy(image, FIELDS, sizeof FIELDS);
    write_bytes_value(out, step, "samples", TB__VALUE__CONTENT_IMAGE,
                      (ProtobufCBinaryData){sizeof FIELDS + IMAGE_BYTES, (uint8_t *)image});
}

static void write_histogram(writer *out, int64_t step, const char *scalar_tag)
{
    double limits[HISTOGRAM_BUCKETS], counts[HISTOGRAM_BUCKETS];
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        limits[i] = sinh((i - HISTOGRAM_BUCKETS / 2.0) / 100);
        counts[i] = g_rand_int_range(out->random, 1, 999);
    }
    Tb__Histogram histogram = {PROTOBUF_C_MESSAGE_INIT(&tb__histogram__descriptor),
                               limits[0],
                               limits[HISTOGRAM_BUCKETS - 1],
                               HISTOGRAM_BUCKETS,
                               limits,
                               HISTOGRAM_BUCKETS,
                               counts};
    g_autofree uint8_t *bytes = g_malloc(tb__histogram__get_packed_size(&histogram));
    g_autofree char *tag = g_strconcat("weights/", scalar_tag, NULL);
    write_bytes_value(out, step, tag, TB__VALUE__CONTENT_HISTO,
                      (ProtobufCBinaryData){tb__histogram__pack(&histogram, bytes), bytes});
}

static void write_step(writer *out, int64_t step, double trend)
{
    g_autofree Tb__Value *values = g_new(Tb__Value, (size_t)out->tags);
    g_autofree Tb__Value **batch = g_new(Tb__Value *, (size_t)out->tags);
    for (int t = 0; t < out->tags; t++) {
        const char *tag = out->names->pdata[t];
        out->now += g_rand_double_range(out->random, 2e-5, 8e-5);
        double value = trend * (1 + t % 7) * g_rand_double_range(out->random, 0.85, 1.15);
        values[t] = simple_scalar(tag, (float)value);
        batch[t] = &values[t];
        if (out->form == FORM_TENSOR || out->form == FORM_FLOAT64)
            write_tensor_scalar(out->file, out->now, step, tag, value, out->form == FORM_FLOAT64);
        else if (out->form != FORM_BATCHED &&
                 (out->form != FORM_IRREGULAR || !t || g_rand_boolean(out->random)))
            write_value(out->file, out->now, step, &values[t]);
        if (out->form == FORM_HISTOGRAMS)
            write_histogram(out, step, tag);
    }
    if (out->form == FORM_BATCHED)
        write_values(out->file, out->now, step, batch, (size_t)out->tags);
    if (out->form == FORM_MEDIA)
        write_image(out, step);
}

static void write_file(writer *out, const char *path, int first, int end, double pace)
{
    FILE *file = fopen(path, "w");
    write_header(out->file, out->now);
    for (int64_t nth = first, step = first; file && nth < end; nth++) {
        out->now += g_rand_double_range(out->random, 0.08, 0.12);
        write_step(out, step, 0.1 + 2 * exp(-pace * (double)nth));
        step += out->form == FORM_IRREGULAR ? 1 << g_rand_int_range(out->random, 0, 20) : 1;
        if (out->file->len >= FLUSH_BYTES || nth + 1 == end) {
            (void)fwrite(out->file->data, 1, out->file->len, file);
            g_byte_array_set_size(out->file, 0);
        }
    }
    if (!file || ferror(file) || fclose(file) != 0)
        g_error("cannot write %s", path);
}

static void write_run(writer out, const char *logdir, int run)
{
    g_autoptr(GRand) random = out.random = g_rand_new_with_seed((guint32)run);
    g_autofree char *directory = g_strdup_printf("%s/run_%d", logdir, run);
    g_mkdir_with_parents(directory, 0755);
    out.now = 1.75e9 + run;
    double pace = g_rand_double_range(random, 3, 9) / out.steps;
    int files = out.form == FORM_RESTARTS ? RESTARTS : 1, share = out.steps / files;
    for (int i = 0; i < files; i++, out.now += 60) {
        g_autofree char *path =
            g_strdup_printf("%s/events.out.tfevents.%d.bench", directory, 1750000000 + i);
        write_file(&out, path, MAX(i * share - share / 10, 0), (i + 1) * share, pace);
    }
}

static int number(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

int main(int count, char **arguments)
{
    static const char *const GROUPS[] = {"train", "eval", "optim", "system"};
    form wanted = 0;
    while (count == 6 && wanted < FORMS && !g_str_equal(FORM_NAMES[wanted], arguments[5]))
        wanted++;
    if (count != 6 || wanted == FORMS) {
        fputs("usage: write_logs DIR RUNS TAGS STEPS FORM\n", stderr);
        return 2;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_autofree char *padding = g_strnfill(wanted == FORM_LONG_TAGS ? 1000 : 0, 'x');
    for (int t = 0; t < number(arguments[3]); t++)
        g_ptr_array_add(names, g_strdup_printf("%s/%smetric_%d", GROUPS[t % 4], padding, t));
    for (int run = 0; run < number(arguments[2]); run++)
        write_run((writer){(int)names->len, number(arguments[4]), wanted, .names = names, file},
                  arguments[1], run);
    return 0;
}
