/* Whole, damaged and cut records in any order: two reads of a growing file must equal one. */
#include "ingest/events/record_reader.h"
#include "tests/fuzz/harness.h"
#include "tests/support/event_writer.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGEST_RECORD = 200
};

static void read_records(int fd, uint64_t size, record_position *position, GByteArray *payloads)
{
    atomic_uint_fast64_t progress = 0;
    atomic_bool cancelled = false;
    g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(file_range));
    record_reader reader = {*position, .fd = fd, gaps, size, LARGEST_RECORD, &progress, &cancelled};
    for (span payload; record_reader_next(&reader, &payload);)
        write_record(payloads, payload.at, span_size(payload));
    *position = reader.position;
    record_reader_clear(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    span input = {data, data + size};
    uint16_t first_size = 0;
    wire_fixed(&input, &first_size, sizeof first_size);
    /* A piece's first byte says how much of its record is lost, or that it goes unframed. */
    for (span part; fuzz_next_piece(&input, &part) && part.at < part.end;) {
        if (*part.at < 128) {
            write_record(file, part.at, span_size(part));
            g_byte_array_set_size(file, file->len - MIN(file->len, *part.at));
        } else {
            g_byte_array_append(file, part.at, (guint)span_size(part));
        }
    }
    int fd = memfd_create("records", 0);
    g_assert(write(fd, file->data, file->len) == file->len);
    g_autoptr(GByteArray) whole = g_byte_array_new();
    g_autoptr(GByteArray) parts = g_byte_array_new();
    record_position at_once = {0}, growing = {0};
    read_records(fd, file->len, &at_once, whole);
    read_records(fd, MIN(first_size, file->len), &growing, parts);
    if (!growing.reread_at || growing.reread_at > file->len) {
        read_records(fd, file->len, &growing, parts);
        g_assert(parts->len == whole->len &&
                 (!whole->len || !memcmp(parts->data, whole->data, whole->len)));
    }
    close(fd);
    return 0;
}
