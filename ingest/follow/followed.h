/* One followed file. It is reference-counted, because it may go while the pool reads it. */
#pragma once

#include "ingest/files/tail.h"
#include "ingest/files/tree.h"

typedef struct {
    file_tail tail;        /* The pool's while `in_pool`. */
    source_update *update; /* Likewise. */
    char *run, *name;      /* As the store knows them. */
    const folder *place;   /* NULL once the file has gone. */
    uint64_t last_listed;
    int64_t found_modified_ns;
    uint64_t rewrite_bytes; /* That its read in the pool may come to hold twice. */
    bool in_pool;           /* Or waiting for its turn there. */
    bool is_link, is_tiny, marked, in_first_load;
} followed;

/* Takes a reference of its own to `run`, a name. */
followed *followed_new(const folder *place, const found_log *log, char *run);
followed *followed_acquire(followed *file);
void followed_release(void *file);

/* An array that releases its files. */
GPtrArray *followed_array(void);
