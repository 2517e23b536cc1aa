/* Guesses which logdir was meant. Each search is bounded in depth and in time. */
#pragma once

#include <glib.h>

/* Returns advice for a URL, or an absolute path that does not exist. The caller frees it. */
char *look_around_missing(const char *path);

/* Returns the parent and sibling folders of `path` that have logs in or shortly below them. */
GPtrArray *look_around_for_logs(const char *path);
