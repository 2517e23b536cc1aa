#include "ingest/events/record_reader.h"

#include <errno.h>
#include <unistd.h>

enum {
    /* Small enough to stay in the CPU's cache between the read and the checksum. */
    WINDOW_BYTES = 128 << 10,
    CACHE_LINE_BYTES = 64,
};

/* No file is this long, so sums of lengths and offsets cannot overflow. */
static const uint64_t LONGEST_LENGTH = 1ULL << 48;

void record_reader_clear(record_reader *reader)
{
    g_clear_pointer(&reader->buffer, g_free);
}

/* Moves the window to `offset` with room for `wanted` bytes, keeping what it already holds. */
static bool slide_window(record_reader *reader, uint64_t offset, size_t wanted)
{
    uint64_t skipped = offset - reader->window_start;
    size_t kept =
        reader->window && skipped < reader->window_size ? reader->window_size - skipped : 0;
    uint8_t *buffer = reader->buffer;
    bool resize = wanted > reader->window_capacity || reader->window_capacity / 16 > WINDOW_BYTES;
    if (resize && !(buffer = g_try_malloc(wanted + CACHE_LINE_BYTES))) {
        reader->error = ENOMEM;
        return false;
    }
    /* The kernel copies much faster when both sides are aligned alike. */
    uint8_t *window = buffer + (offset - (uintptr_t)buffer) % CACHE_LINE_BYTES;
    if (kept)
        memmove(window, reader->window + skipped, kept);
    if (resize) {
        g_free(reader->buffer);
        reader->buffer = buffer;
        reader->window_capacity = wanted;
    }
    reader->window = window;
    reader->window_start = offset;
    reader->window_size = kept;
    return true;
}

const uint8_t *record_reader_fetch(record_reader *reader, uint64_t offset, size_t size)
{
    uint64_t start = offset - reader->window_start;
    if (reader->window && start <= reader->window_size && size <= reader->window_size - start)
        return reader->window + start;
    if (*reader->cancelled)
        reader->error = ECANCELED;
    if (reader->error || !size || offset + size > reader->file_size)
        return NULL;

    /* After a large record, read little ahead: what is left over has to be moved. */
    size_t wanted = size > WINDOW_BYTES / 4 ? size + WINDOW_BYTES / 32 : WINDOW_BYTES;
    wanted = MIN(wanted, reader->file_size - offset);
    if (!slide_window(reader, offset, wanted))
        return NULL;
    while (reader->window_size < size) {
        ssize_t got = pread(reader->fd, reader->window + reader->window_size,
                            wanted - reader->window_size, (off_t)(offset + reader->window_size));
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0) {
            reader->error = got < 0 ? errno : ENODATA;
            return NULL;
        }
        reader->window_size += (size_t)got;
        *reader->progress += (size_t)got;
    }
    return reader->window;
}

static bool read_header(const uint8_t *header, uint64_t *length)
{
    uint32_t stored;
    memcpy(length, header, sizeof *length);
    return *length < LONGEST_LENGTH && record_crc_matches(header, sizeof *length, &stored);
}

/* Looks for the first header that starts in [from, until) and lies wholly in the file. */
static bool find_header(record_reader *reader, uint64_t from, uint64_t until, uint64_t *found)
{
    while (from < until && from + RECORD_HEADER_BYTES <= reader->file_size) {
        const uint8_t *bytes = record_reader_fetch(reader, from, RECORD_HEADER_BYTES);
        if (!bytes)
            return false;
        uint64_t stop = reader->window_start + reader->window_size - RECORD_HEADER_BYTES + 1;
        for (uint64_t length; from < MIN(stop, until); from++, bytes++) {
            if (read_header(bytes, &length)) {
                *found = from;
                return true;
            }
        }
    }
    return false;
}

void skipped_bytes_add(skipped_bytes *total, uint64_t offset, uint64_t size)
{
    if (!total->places++)
        total->first_offset = offset;
    total->bytes += size;
}

typedef enum {
    CANDIDATE_GOOD,
    CANDIDATE_OVERSIZED,
    CANDIDATE_UNFINISHED,
    CANDIDATE_BAD,
} candidate;

/* Judges the bytes at `offset`. Sets *end to where a valid header says the record ends, else 0. */
static candidate examine(record_reader *reader, uint64_t offset, uint64_t suspect_until,
                         uint64_t *end)
{
    *end = 0;
    uint64_t length, inner;
    const uint8_t *bytes = record_reader_fetch(reader, offset, RECORD_HEADER_BYTES);
    if (!bytes)
        return CANDIDATE_UNFINISHED;
    if (!read_header(bytes, &length))
        return CANDIDATE_BAD;
    *end = offset + length + RECORD_FRAME_BYTES;
    if (*end > reader->file_size)
        return CANDIDATE_UNFINISHED;
    if (offset < suspect_until &&
        find_header(reader, offset + 1, *end - RECORD_HEADER_BYTES + 1, &inner))
        return CANDIDATE_BAD;

    bool oversized = length > reader->largest_record;
    uint32_t stored;
    bytes = oversized ? record_reader_fetch(reader, *end - RECORD_FOOTER_BYTES, RECORD_FOOTER_BYTES)
                      : record_reader_fetch(reader, offset, length + RECORD_FRAME_BYTES);
    if (!bytes)
        return CANDIDATE_UNFINISHED;
    if (oversized)
        return CANDIDATE_OVERSIZED;
    return record_crc_matches(bytes + RECORD_HEADER_BYTES, length, &stored) ? CANDIDATE_GOOD
                                                                            : CANDIDATE_BAD;
}

/* Consumes the record at [offset, end), which has just been examined, and any gap before it. */
static void consume(record_reader *reader, uint64_t offset, uint64_t end)
{
    record_position *position = &reader->position;
    if (offset > position->offset) {
        file_range gap = {position->offset, offset - position->offset};
        g_array_append_val(reader->gaps, gap);
        skipped_bytes_add(&position->damaged, gap.offset, gap.size);
    }
    memcpy(&position->last_footer,
           reader->window + (end - reader->window_start) - RECORD_FOOTER_BYTES,
           RECORD_FOOTER_BYTES);
    position->offset = end;
}

static tail_state classify_tail(record_reader *reader, candidate first)
{
    const uint8_t zeros[RECORD_FOOTER_BYTES] = {0};
    if (reader->position.offset >= reader->file_size || reader->error)
        return TAIL_NONE;
    if (first == CANDIDATE_UNFINISHED)
        return TAIL_HALF_RECORD;
    const uint8_t *last =
        record_reader_fetch(reader, reader->file_size - sizeof zeros, sizeof zeros);
    return last && memcmp(last, zeros, sizeof zeros) == 0 ? TAIL_ZEROS : TAIL_DAMAGED;
}

bool record_reader_search(record_reader *reader, span *payload)
{
    record_position *position = &reader->position;
    uint64_t offset = position->offset, suspect_until = position->suspect_until, end;
    uint64_t reread_at = position->reread_at;
    candidate first = CANDIDATE_UNFINISHED;
    bool passed_a_header = false;
    for (;;) {
        candidate verdict = examine(reader, offset, suspect_until, &end);
        if (verdict == CANDIDATE_GOOD || verdict == CANDIDATE_OVERSIZED) {
            consume(reader, offset, end);
            position->suspect_until = suspect_until;
            position->reread_at = reread_at;
            if (verdict == CANDIDATE_GOOD) {
                const uint8_t *record = reader->window + (offset - reader->window_start);
                *payload = (span){record + RECORD_HEADER_BYTES,
                                  record + (end - offset) - RECORD_FOOTER_BYTES};
                return true;
            }
            skipped_bytes_add(&position->oversized, offset, end - offset);
            offset = end;
            passed_a_header = false;
            continue;
        }

        uint64_t from = offset + 1;
        if (offset == position->offset)
            first = verdict;
        if (verdict == CANDIDATE_UNFINISHED && end) {
            reread_at = reread_at ? MIN(reread_at, end) : end;
            if (offset == position->offset)
                from = MAX(from, position->searched_to);
        }
        suspect_until = MAX(suspect_until, end);
        if (reader->error || !find_header(reader, from, UINT64_MAX, &offset))
            break;
        passed_a_header = true;
    }
    /* A large record that arrives slowly is searched once, not once for each write. */
    if (first == CANDIDATE_UNFINISHED && end && !passed_a_header && !reader->error)
        position->searched_to = reader->file_size - RECORD_HEADER_BYTES + 1;
    position->tail = classify_tail(reader, first);
    return false;
}
