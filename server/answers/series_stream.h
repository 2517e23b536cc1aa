/* An answer that writes the selected series one after another, taking each one's snapshot only
 * when its turn comes. */
#pragma once

#include "server/answers/answer.h"
#include "server/answers/selection.h"

typedef struct {
    selection chosen;
    size_t index;
    const series_key *key;
    const view *seen; /* NULL if the format does not need points. */
    size_t part;      /* How often the format has been called for this series. */
    size_t written;   /* Series that the format has written anything for. */
    void *context;
} series_stream;

typedef struct {
    const char *content_type;
    /* Appends the next part of the current series. Returns false after its last. */
    bool (*write)(series_stream *stream, GString *out);
    const char *closing;
    bool names_only;
    GDestroyNotify free_context; /* NULL for g_free. */
} series_format;

/* Takes the selection, and `context`. */
answer *series_stream_start(selection chosen, const series_format *format, const char *opening,
                            void *context);

/* The same, but a request that has failed gives its error instead. */
answer *series_stream_answer(const request *asked, selection chosen, const series_format *format,
                             const char *opening, void *context);

/* Writes `{"run":...,"tag":...`, after a comma if need be. */
void series_stream_open_object(const series_stream *stream, GString *out);

/* Writes the run and tag cells. */
void series_stream_csv_names(const series_stream *stream, GString *out);

/* Reads `format`, which may be json or csv. */
bool series_stream_wants_csv(request *asked);
