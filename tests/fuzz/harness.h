/* What the fuzzers share: a store with one file in it, and the routes that read it. */
#pragma once

#include "ingest/events/wire.h"
#include "server/http/routes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    site site;
    digest digests[KIND_COUNT];
} fuzzed_site;

void fuzzed_site_init(fuzzed_site *made);
void fuzzed_site_clear(fuzzed_site *unused);

/* Writes a file of that name, and loads it as the run "run". */
void fuzzed_site_load(fuzzed_site *target, const char *name, const void *bytes, size_t size);

/* Aborts if an answer that calls itself JSON is not. */
void fuzzed_site_answer(const route *chosen, request *asked);

/* `query` is a path, perhaps with `?name=value&...`. */
void fuzzed_site_ask(fuzzed_site *target, const char *query);

/* Consumes a length of two bytes and at most that many more. Returns false at the end. */
bool fuzz_next_piece(span *input, span *part);
