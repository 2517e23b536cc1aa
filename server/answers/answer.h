/* A reply, which knows nothing of where it is going. A long one is produced as it is consumed, so
 * it needs constant memory and holds no lock while a reader is slow. */
#pragma once

#include "server/answers/request.h"

#include <jansson.h>

#define TYPE_JSON "application/json"
#define TYPE_CSV "text/csv; charset=utf-8"
#define TYPE_TEXT "text/plain; charset=utf-8"

/* The status of an answer that tells only how far the real one is. */
enum {
    ANSWER_PENDING = 202
};

/* Appends the next part, a few milliseconds' work at most. Returns false after the last. */
typedef bool answer_producer(void *state, GString *out);

typedef struct {
    unsigned status;
    const char *content_type;
    GString *body; /* Produced and not yet consumed. */
    /* If not 0, the body changes only when this store version does. */
    uint64_t version;
    bool counts_superseded; /* CSV has no place for the count, so it travels beside the body. */
    uint64_t superseded;
    bool is_incomplete;

    answer_producer *produce; /* NULL once the body is complete. */
    void *state;
    GDestroyNotify free_state;
} answer;

answer *answer_new(const char *content_type);
answer *answer_streamed(const char *content_type, answer_producer *produce, void *state,
                        GDestroyNotify free_state);
/* Takes the value. */
answer *answer_json(json_t *value);
/* {"error": ...} for the request's mistake. */
answer *answer_error(const request *failed);

/* Produces until the body holds `bytes` or is complete. */
void answer_fill(answer *reply, size_t bytes);

void answer_free(answer *unused);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(answer, answer_free)
