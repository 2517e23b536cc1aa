#include "ingest/files/tail.h"
#include "store/view.h"
#include "tests/support/event_writer.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <sys/mman.h>
#include <unistd.h>

Test(crc32c, matches_the_standard_at_every_size)
{
    cr_expect_eq(crc32c((const uint8_t *)"123456789", 9), 0xe3069283);
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    uint8_t bytes[10000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)random_below(random, 256);
    for (size_t size = 0; size < sizeof bytes - 7; size += size < 70 ? 1 : 61)
        cr_assert_eq(crc32c(bytes + size % 7, size), crc32c_portable(bytes + size % 7, size));
}

typedef struct {
    GString *steps;
    source_facts facts;
    uint64_t bytes_read;
} outcome;

static void apply(outcome *result, source_update *update)
{
    if (update->replaces)
        g_string_truncate(result->steps, 0);
    result->facts = update->facts;
    for (size_t i = 0; i < update->segments->len; i++) {
        const segment *part = g_array_index(update->segments, tagged_segment, i).points;
        g_autoptr(view) seen = view_of_segment(part);
        view_reader reader = {.view = seen};
        for (point next; view_reader_peek(&reader, &next); reader.index++) {
            cr_assert_eq(next.value, (double)next.step);
            g_string_append_printf(result->steps, "%d ", (int)next.step);
        }
    }
    source_update_free(update);
}

/* Follows a file that is written `stride` bytes at a time. The caller frees `steps`. */
static outcome follow(const GByteArray *file, size_t stride)
{
    int fd = memfd_create("events", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    file_tail tail;
    tail_init(&tail, path, ROLE_EVENTS);
    tail_context context = {.largest_record = 1 << 26, .memory = &(memory_budget){UINT64_MAX}};
    outcome result = {g_string_new(NULL)};
    for (size_t done = 0; done < file->len; done += stride) {
        cr_assert_gt(write(fd, file->data + done, MIN(stride, file->len - done)), 0);
        source_update *update;
        tail_read(&tail, &context, UINT64_MAX, &update);
        apply(&result, update);
    }
    result.bytes_read = context.bytes_read;
    tail_clear(&tail);
    close(fd);
    return result;
}

static void add_record(GRand *random, GByteArray *file, int step, GString *intact)
{
    guint start = file->len;
    if (step % 3)
        write_simple_scalar(file, step, step, "loss", (float)step);
    else
        write_tensor_scalar(file, step, step, "loss", step, false);
    guint size = file->len - start;
    switch (random_below(random, 12)) {
    case 0: /* A flipped bit. */
        file->data[start + random_below(random, size)] ^= (uint8_t)(1 << random_below(random, 8));
        break;
    case 1: /* A crashed writer. */
        g_byte_array_set_size(file, start + random_below(random, size - 4));
        break;
    case 2: /* Zeros. */
        memset(file->data + start, 0, size);
        break;
    case 3: { /* A sound record whose payload holds another, which is no event of this file. */
        g_autoptr(GByteArray) holder = g_byte_array_new();
        g_byte_array_append(holder, (uint8_t[]){WIRE_KEY(3, WIRE_BYTES), (uint8_t)size}, 2);
        g_byte_array_append(holder, file->data + start, size);
        g_byte_array_set_size(file, start);
        /* Right after damage, such a record cannot be told from half of one. */
        for (int i = 0; i < 2; i++)
            write_header(file, 1);
        write_record(file, holder->data, holder->len);
        break;
    }
    default:
        g_string_append_printf(intact, "%d ", step);
    }
}

Test(tail, loses_only_damaged_records_whether_fed_whole_or_byte_by_byte)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int round = 0; round < 60; round++) {
        g_autoptr(GByteArray) file = g_byte_array_new();
        g_autoptr(GString) intact = g_string_new(NULL);
        write_header(file, 1);
        for (int step = 0; step < 25; step++)
            add_record(random, file, step, intact);
        outcome whole = follow(file, file->len), fed = follow(file, round % 2 ? 1 : 23);
        cr_assert_str_eq(whole.steps->str, intact->str, "round %d: %s", round, whole.steps->str);
        cr_assert_str_eq(fed.steps->str, intact->str, "round %d: %s", round, fed.steps->str);
        cr_assert_arr_eq(&fed.facts.damaged, &whole.facts.damaged, sizeof fed.facts.damaged);
        cr_assert_eq(fed.facts.tail, whole.facts.tail);
        g_string_free(whole.steps, true);
        g_string_free(fed.steps, true);
    }
}

Test(tail, reads_a_linear_amount_among_headers_that_all_claim_megabytes)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_autoptr(GByteArray) large = g_byte_array_new();
    g_autofree void *zeros = g_malloc0(1 << 20);
    write_record(large, zeros, 1 << 20);
    enum {
        RECORDS = 60000
    };
    for (int step = 0; step < RECORDS; step++) {
        g_byte_array_append(file, large->data, RECORD_HEADER_BYTES);
        write_simple_scalar(file, step, step, "loss", (float)step);
    }
    outcome result = follow(file, file->len);
    cr_expect_eq(result.facts.records, RECORDS);
    cr_expect_lt(result.bytes_read, 3 * (uint64_t)file->len);
    g_string_free(result.steps, true);
}
