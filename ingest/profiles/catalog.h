/* Gathers profile files into captures, and captures into the ranks of one recording. */
#pragma once

#include "ingest/profiles/capture.h"
#include "store/store.h"

typedef struct {
    char *id, *run; /* In UTF-8. An id is looked up in the list, never opened. */
    capture_format format;
    GPtrArray *paths;
    uint64_t bytes;
    double modified;
    double named_time; /* In its file's name, or 0. */
    bool is_empty;
    size_t recording; /* Captures with the same one may be ranks of each other. */
} capture;

int capture_order_by_time(const capture *left, const capture *right);

/* An array of capture, by id. */
GArray *catalog_list(store *data);

/* The id of the newest capture that is not empty; NULL if there is none at all. */
const char *catalog_newest(const GArray *captures);
