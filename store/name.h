/* Names of runs, tags and files. On disk they are any bytes; in the store they are UTF-8. */
#pragma once

#include <glib.h>

/* Returns a new reference-counted string. Valid UTF-8 is unchanged. Each other byte, and NUL,
 * becomes U+FFFD and two hex digits, so that different bytes never share a name. */
char *name_from_bytes(const void *bytes, size_t size);
char *name_from_path(const char *path);

/* Natural order: "run2" before "run10". */
int name_compare(const char *a, const char *b);
void name_sort(GPtrArray *names);

/* A new array that borrows the one name; empty for NULL. */
GPtrArray *name_array(const char *name);

/* Returns up to `most` of the candidates that `wanted` may be a slip for, nearest first. The
 * array borrows them. */
GPtrArray *name_near_misses(const char *wanted, const GPtrArray *candidates, size_t most);

/* Returns `"a", "b" and 3 more`. The caller frees it. */
char *name_list(const GPtrArray *names, size_t most);
