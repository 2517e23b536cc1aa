/* A question, from a URL, a form or the command line.
 *
 * The first mistake found in it is remembered. Getters go on returning their fallback, so a
 * handler reads all its parameters and then checks once. */
#pragma once

#include "ingest/ingest.h"

#include "server/answers/digest.h"

/* What answers are drawn from. */
typedef struct site {
    store *data;
    struct profile_cache *profiles;
    const struct site *baselines; /* Where a profile's baseline is found, if not here. */
    digest *digests;              /* One for each kind. */
    ingest *loader;               /* NULL in one-shot commands. */
    const char *logdir;           /* As given, in UTF-8. */
    const char *resolved_logdir;
    const char *window_title, *path_prefix; /* Empty if not given. */
    uint64_t most_samples[KIND_COUNT];      /* On TensorBoard's routes; 0 for all. */
    char instance[17]; /* Random: tells this process's versions from another's. */
} site;

static inline const site *site_of_baselines(const site *asked)
{
    return asked->baselines ? asked->baselines : asked;
}

typedef struct {
    const site *site;
    data_kind kind;     /* Of a route that serves one kind among several. */
    GHashTable *values; /* Name to array of texts. */
    unsigned error_status;
    char *error;
} request;

request *request_new(const site *asked);
void request_free(request *unused);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(request, request_free)

void request_add(request *asked, const char *name, const char *value, size_t size);

/* Adds the members of a JSON object: texts, numbers, booleans, or arrays of them. */
void request_add_json(request *asked, const char *json, size_t size);

void request_fail(request *asked, unsigned status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Returns ` Did you mean "x"?`, or an empty text. The caller frees it. */
char *request_suggest(const char *given, const GPtrArray *known);

/* Fails on any parameter that is not among `known`, which are separated by spaces. */
void request_allow_only(request *asked, const char *known);

/* Removes the parameter, and returns its first value or NULL. The caller frees it. */
char *request_take(request *asked, const char *name);

/* All the values of a repeatable parameter, or NULL. */
const GPtrArray *request_list(const request *asked, const char *name);

const char *request_text(request *asked, const char *name, const char *fallback);
int64_t request_integer(request *asked, const char *name, int64_t low, int64_t high,
                        int64_t fallback);
double request_number(request *asked, const char *name, double fallback);
bool request_flag(request *asked, const char *name);

/* The index of the value among `choices`, which are separated by spaces; 0 if it is absent. */
unsigned request_choice(request *asked, const char *name, const char *choices);
