/* The set of followed files: which to read next, on which thread, and what is ready to commit.
 * Only the ingest thread calls these. */
#pragma once

#include "ingest/ingest.h"

typedef struct follower follower;

/* Borrows the options. Writes to the eventfd `wake` whenever the pool finishes a file. */
follower *follower_new(const ingest_options *options, int wake);
void follower_free(follower *unused);

tree_listener follower_listener(follower *files);

/* Marks the files that may have changed unseen. A `thorough` poll marks all. */
void follower_poll(follower *files, const watcher *watches, bool thorough);

/* Reads the marked files: short appends here, the rest in the pool. Collects finished reads. */
void follower_read(follower *files);

/* Whether files are waiting for a thread of the pool. */
bool follower_has_backlog(const follower *files);

bool follower_is_empty(const follower *files);
bool follower_has_changes(const follower *files);
/* Call between store_begin and store_commit. Returns whether any points were dropped. */
bool follower_publish(follower *files, store *data);

/* Call after each commit, with what the store now holds. */
void follower_note_commit(follower *files, uint64_t bytes_held);

/* Whether every file of the first walk has been read. */
bool follower_has_loaded(const follower *files);

/* These two are safe on any thread. */
ingest_progress follower_progress(follower *files);
void follower_cancel(follower *files);
