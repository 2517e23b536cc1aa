/* write_logs DIR RUNS TAGS STEPS simple|tensor|media
 *
 * Writes a seeded logdir for the benchmark: noisy curves, jittered times, one event per value. */
#include "tests/support/event_writer.h"

#include <math.h>
#include <stdio.h>

enum {
    IMAGE_BYTES = 100000,
    FLUSH_BYTES = 1 << 20,
};

typedef struct {
    int tags, steps;
    const char *form;
} shape;

static void write_image(GByteArray *file, double wall_time, int step, GRand *random)
{
    /* A Summary.Image of 256 x 256, whose field 4 is the encoded picture. */
    static const uint8_t FIELDS[] = {8, 0x80, 2, 16, 0x80, 2, 34, 0xa0, 0x8d, 6};
    g_autofree uint32_t *image = g_malloc(sizeof FIELDS + IMAGE_BYTES);
    for (size_t i = 0; i < (sizeof FIELDS + IMAGE_BYTES) / sizeof *image; i++)
        image[i] = g_rand_int(random);
    memcpy(image, FIELDS, sizeof FIELDS);
    Tb__Value value = TB__VALUE__INIT;
    value.tag = bytes_of("samples");
    value.content_case = TB__VALUE__CONTENT_IMAGE;
    value.image = (ProtobufCBinaryData){sizeof FIELDS + IMAGE_BYTES, (uint8_t *)image};
    write_value(file, wall_time, step, &value);
}

static bool write_run(FILE *out, shape wanted, int run)
{
    static const char *const GROUPS[] = {"train", "eval", "optim", "system"};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)run);
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_autoptr(GPtrArray) tags = g_ptr_array_new_with_free_func(g_free);
    for (int t = 0; t < wanted.tags; t++)
        g_ptr_array_add(tags, g_strdup_printf("%s/metric_%d", GROUPS[t % 4], t));
    bool as_tensor = g_str_equal(wanted.form, "tensor");
    double now = 1.75e9 + run, pace = g_rand_double_range(random, 3, 9) / wanted.steps;

    write_header(file, now);
    for (int step = 0; step < wanted.steps; step++) {
        now += g_rand_double_range(random, 0.08, 0.12);
        double trend = 0.1 + 2 * exp(-pace * step);
        for (int t = 0; t < wanted.tags; t++) {
            now += g_rand_double_range(random, 2e-5, 8e-5);
            float value = (float)(trend * (1 + t % 7) * g_rand_double_range(random, 0.85, 1.15));
            (as_tensor ? write_tensor_scalar : write_simple_scalar)(file, now, step, tags->pdata[t],
                                                                    value);
        }
        if (g_str_equal(wanted.form, "media"))
            write_image(file, now, step, random);
        if (file->len < FLUSH_BYTES && step + 1 < wanted.steps)
            continue;
        if (fwrite(file->data, 1, file->len, out) != file->len)
            return false;
        g_byte_array_set_size(file, 0);
    }
    return true;
}

static int number(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

int main(int count, char **arguments)
{
    if (count != 6) {
        fputs("usage: write_logs DIR RUNS TAGS STEPS simple|tensor|media\n", stderr);
        return 2;
    }
    shape wanted = {number(arguments[3]), number(arguments[4]), arguments[5]};
    for (int run = 0; run < number(arguments[2]); run++) {
        g_autofree char *folder = g_strdup_printf("%s/run_%d", arguments[1], run);
        g_autofree char *path = g_strdup_printf("%s/events.out.tfevents.1750000000.bench", folder);
        g_mkdir_with_parents(folder, 0755);
        FILE *out = fopen(path, "w");
        if (!out || !write_run(out, wanted, run) || fclose(out) != 0) {
            perror(path);
            return 1;
        }
    }
    return 0;
}
