/* The writing side of the store, for one thread. Readers see all of a commit or none of it.
 *
 * Names are reference-counted strings from store/name.h; the store takes its own references. */
#pragma once

#include "store/store.h"

void store_begin(store *data);
void store_commit(store *data);

/* The rest go between those two. A run exists while it has a source. */

/* Frees the update. Returns the bytes that the file's points now take. */
uint64_t store_put_source(store *data, char *run_name, char *path, source_update *update);
void store_drop_source(store *data, const char *run_name, const char *path);

/* Replaces the findings about folders and links. Takes the array. */
void store_put_path_findings(store *data, GPtrArray *findings);

void store_finish_loading(store *data);
