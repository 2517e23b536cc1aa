/* Frames and checks the records of a file that may be growing or damaged.
 *
 *   | length: 8 | CRC of length: 4 | payload | CRC of payload: 4 |
 *
 * The records it yields depend only on the file's bytes, not on how they arrived, given that the
 * caller honours `reread_at`. One thread per reader. */
#pragma once

#include "ingest/events/crc32c.h"
#include "ingest/events/wire.h"
#include "store/source.h"

enum {
    RECORD_HEADER_BYTES = 12,
    RECORD_FOOTER_BYTES = 4,
    RECORD_FRAME_BYTES = RECORD_HEADER_BYTES + RECORD_FOOTER_BYTES,
};

typedef struct {
    uint64_t offset, size;
} file_range;

/* What carries over from one read of a file to the next. All zeros is the file's start. */
typedef struct {
    uint64_t offset;      /* Just past the last record consumed, */
    uint32_t last_footer; /* which ended in these bytes. */
    /* A record that failed claimed to reach this far. A checksum is tried only once on any byte,
     * which keeps the search for the next record linear. */
    uint64_t suspect_until;
    uint64_t searched_to; /* No header lies between the half record at `offset` and here. */
    /* Records were found inside an unfinished one. If the file reaches this size, they may turn
     * out to have been its payload, and the file must be read again. 0 for never. */
    uint64_t reread_at;
    skipped_bytes damaged, oversized;
    tail_state tail;
} record_position;

typedef struct {
    record_position position;
    int error; /* An errno that ended the read. */

    int fd;
    GArray *gaps; /* Gets a file_range for each stretch of damage that is skipped. */
    uint64_t file_size, largest_record;
    atomic_uint_fast64_t *progress;
    const atomic_bool *cancelled;
    uint8_t *buffer, *window;
    uint64_t window_start;
    size_t window_size, window_capacity;
} record_reader;

/* Start with `position`, and the fields from `fd` to `cancelled`, set and the rest zero. */
void record_reader_clear(record_reader *reader);

/* Returns the bytes, borrowed until the next call on the reader; NULL if they cannot be read. */
const uint8_t *record_reader_fetch(record_reader *reader, uint64_t offset, size_t size);

bool record_reader_search(record_reader *reader, span *payload);

static inline bool record_crc_matches(const uint8_t *bytes, size_t size, uint32_t *stored)
{
    memcpy(stored, bytes + size, sizeof *stored);
    return crc32c_masked(bytes, size) == *stored;
}

/* Yields the next good record's payload, borrowed until the next call. On false, position.tail and
 * `error` say why there is none. */
static inline bool record_reader_next(record_reader *reader, span *payload)
{
    /* The common case: a good record that lies wholly in the window. */
    record_position *position = &reader->position;
    uint64_t start = position->offset - reader->window_start, length;
    if (start < reader->window_size && reader->window_size - start >= RECORD_FRAME_BYTES &&
        position->offset >= position->suspect_until) {
        const uint8_t *header = reader->window + start, *bytes = header + RECORD_HEADER_BYTES;
        uint32_t stored;
        memcpy(&length, header, sizeof length);
        if (length <= reader->window_size - start - RECORD_FRAME_BYTES &&
            length <= reader->largest_record &&
            record_crc_matches(header, sizeof length, &stored) &&
            record_crc_matches(bytes, length, &stored)) {
            *payload = (span){bytes, bytes + length};
            position->offset += length + RECORD_FRAME_BYTES;
            position->last_footer = stored;
            return true;
        }
    }
    return record_reader_search(reader, payload);
}

void skipped_bytes_add(skipped_bytes *total, uint64_t offset, uint64_t size);
