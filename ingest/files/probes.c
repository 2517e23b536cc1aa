#include "ingest/files/probes.h"

#include <errno.h>
#include <unistd.h>

enum {
    HEAD_BYTES = 4096,
    /* Of a longer range, this much is probed at each end. */
    RANGE_END_BYTES = 1 << 20,
    MOST_LASTING = 512,
};

typedef struct {
    file_range range;
    uint32_t crc;
} probe;

probe_set probes_new(void)
{
    return (probe_set){g_array_new(false, false, sizeof(probe))};
}

void probes_clear(probe_set *unused)
{
    g_clear_pointer(&unused->checks, g_array_unref);
}

static probe take(record_reader *reader, file_range range)
{
    const uint8_t *bytes =
        range.size ? record_reader_fetch(reader, range.offset, range.size) : NULL;
    return bytes ? (probe){range, crc32c(bytes, range.size)} : (probe){0};
}

static void add_range(probe_set *probes, record_reader *reader, file_range range)
{
    uint64_t head = MIN(range.size, RANGE_END_BYTES),
             tail = MIN(range.size - head, RANGE_END_BYTES);
    const file_range ends[] = {{range.offset, head}, {range.offset + range.size - tail, tail}};
    for (size_t i = 0; i < G_N_ELEMENTS(ends) && ends[i].size; i++) {
        probe added = take(reader, ends[i]);
        g_array_append_val(probes->checks, added);
    }
}

probe_set probes_open(record_reader *reader, const probe_set *previous)
{
    probe_set probes = probes_new();
    if (previous)
        g_array_append_vals(probes.checks, previous->checks->data, previous->lasting);
    else
        g_array_append_vals(probes.checks, &(probe){0}, 1);
    probe *head = &g_array_index(probes.checks, probe, 0);
    if (head->range.size < HEAD_BYTES)
        *head = take(reader, (file_range){0, MIN(reader->file_size, HEAD_BYTES)});
    return probes;
}

void probes_close(probe_set *probes, record_reader *reader)
{
    for (size_t i = 0; i < reader->gaps->len; i++)
        add_range(probes, reader, g_array_index(reader->gaps, file_range, i));
    if (probes->checks->len > MOST_LASTING)
        g_array_remove_range(probes->checks, 1, probes->checks->len - MOST_LASTING);
    probes->lasting = probes->checks->len;

    const record_position *position = &reader->position;
    if (position->offset) {
        probe footer = {{position->offset - RECORD_FOOTER_BYTES, RECORD_FOOTER_BYTES},
                        crc32c((const uint8_t *)&position->last_footer, RECORD_FOOTER_BYTES)};
        g_array_append_val(probes->checks, footer);
    }
    add_range(probes, reader, (file_range){position->offset, reader->file_size - position->offset});
}

int probes_verify(const probe_set *probes, int fd, bool *same)
{
    *same = true;
    for (size_t i = 0; i < probes->checks->len && *same; i++) {
        const probe *expected = &g_array_index(probes->checks, probe, i);
        if (!expected->range.size)
            continue;
        g_autofree uint8_t *bytes = g_malloc(expected->range.size);
        ssize_t got = pread(fd, bytes, expected->range.size, (off_t)expected->range.offset);
        if (got < 0)
            return errno;
        *same =
            (uint64_t)got == expected->range.size && crc32c(bytes, (size_t)got) == expected->crc;
    }
    return 0;
}
