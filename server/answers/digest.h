/* What has been made of all the values of one kind, kept until one of them changes. It saves
 * reading a small record from each of a thousand files for every request. */
#pragma once

#include "ingest/events/payload.h"
#include "store/store.h"

#include <jansson.h>

/* Starts as zeros. */
typedef struct {
    GMutex lock;
    uint64_t version;
    json_t *made;
} digest;

/* Adds one value to an object that starts empty. Values come by run, tag and time. */
typedef void digest_step(json_t *made, const series_key *key, const stored_value *read);

/* Returns a copy: jansson's reference counts are not ordered well enough to share a tree. */
json_t *digest_get(digest *kept, store *data, data_kind kind, digest_step *add);

void digest_clear(digest *unused);
