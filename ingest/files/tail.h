/* Follows one file: tells an append from a rewrite, and reads what is new. It holds no descriptor
 * between reads. One thread at a time per tail. */
#pragma once

#include "ingest/events/event_loader.h"
#include "ingest/files/probes.h"
#include "ingest/files/stamp.h"

typedef struct {
    char *path;
    source_facts facts;
    file_stamp stamp; /* At the last read. */
    /* In memory for it. A read estimates this; its commit may correct it during the next read. */
    atomic_uint_fast64_t bytes_held;
    bool was_read;
    bool stamp_may_hide_change;
    record_position position;
    probe_set probes;
    tag_table *tags;
    tag_table *corrected_tags; /* If set, the next read starts over with these. */
} file_tail;

typedef struct {
    uint64_t largest_record;
    memory_budget *memory;
    bool is_first_load;
    atomic_uint backlog_percent; /* Of the memory, for all but live reads. */
    atomic_uint_fast64_t bytes_read;
    atomic_bool cancelled;
} tail_context;

void tail_init(file_tail *tail, const char *path, file_role role);
void tail_clear(file_tail *tail);

/* Reads whatever has changed, and sets *update; to NULL if nothing has. If that takes more than
 * `budget` bytes, returns false instead and leaves the tail as it was. */
bool tail_read(file_tail *tail, tail_context *context, uint64_t budget, source_update **update);
