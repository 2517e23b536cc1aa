/* A regular expression from a request, with bounded work. One thread per pattern. */
#pragma once

#include "server/answers/request.h"

typedef struct pattern pattern;

/* Compiles the parameter's value. Returns NULL if there is none, or if it is malformed, which
 * fails the request. */
pattern *pattern_from(request *asked, const char *parameter);
/* The same, for a text that is only called `parameter` in messages. */
pattern *pattern_new(request *asked, const char *parameter, const char *text);
void pattern_free(pattern *unused);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pattern, pattern_free)

/* Searches anywhere in the text. NULL matches all. Too much work fails the request. */
bool pattern_matches(pattern *compiled, const char *text);

/* After a match: its captures joined by '/', or the whole match if the pattern has none. The
 * caller frees it. */
char *pattern_captured(const pattern *compiled, const char *text);
