/* Reads captures on threads of its own, and keeps those last asked for. Safe on any thread. */
#pragma once

#include "ingest/profiles/catalog.h"

typedef struct profile_cache profile_cache;

/* `most_bytes` bounds one profile. `finished` is called after each read; if it is NULL, captures
 * are read on the asking thread instead. */
profile_cache *profile_cache_new(size_t most_bytes, void (*finished)(void *context), void *context);
void profile_cache_free(profile_cache *unused);

/* Neither a profile nor an error means that it is being read. The caller frees both. */
typedef struct {
    profile *ready;
    char *error;
    uint64_t bytes_read;
} cache_answer;

/* Starts to read the capture if it is new or has changed. Outlines outlast whole profiles. */
cache_answer profile_cache_get(profile_cache *cache, const capture *wanted, bool only_outline);
