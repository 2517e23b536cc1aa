/* Writes the values that lie on disk as JSON, for TensorBoard's routes and for ours. */
#pragma once

#include "ingest/events/payload.h"
#include "server/answers/series_stream.h"

typedef struct {
    const series_key *key;
    const location *where;
    const stored_value *read; /* Empty unless the format reads. */
    size_t sample;
} item;

typedef struct {
    bool reads;
    /* Returns false, perhaps having written something, for a value that is to be left out. */
    bool (*write)(GString *out, const item *one);
} item_format;

/* A series_stream context, for writing the items of one series after another. */
typedef struct {
    const item_format *format;
    size_t sample;     /* Items with no such sample are left out. */
    GArray *locations; /* Of the current series; set by the stream's own format. */
    size_t written;
} item_stream;

item_stream *item_stream_new(const item_format *format, size_t sample);
void item_stream_free(void *unused);

/* Writes the current series' next item, after a comma if need be. Returns false after the last. */
bool item_stream_write(const series_stream *stream, GString *out);

/* The same, setting the locations itself: all, thinned as the selection says. */
bool item_stream_write_thinned(series_stream *stream, GString *out);

/* The most images or clips that the series has at any one step. */
unsigned item_most_samples(store *data, const series *listed);

void histogram_write_percentiles(GString *out, const GArray *buckets);

/* Each of these writes one JSON value, and returns false if the payload has none. */
bool item_write_buckets(GString *out, const item *one);
bool item_write_named_buckets(GString *out, const item *one);
bool item_write_percentiles(GString *out, const item *one);
bool item_write_html(GString *out, const item *one);
/* This one writes members, each after a comma. */
bool item_write_pr_curve(GString *out, const item *one);
