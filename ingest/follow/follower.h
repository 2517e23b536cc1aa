/* The set of followed files, and when each is due to be read. Only the ingest thread calls these.
 */
#pragma once

#include "ingest/follow/read_queue.h"

typedef struct follower follower;

/* Borrows all three. */
follower *follower_new(const ingest_options *options, read_queue *reads, change_set *pending);
void follower_free(follower *unused);

tree_listener follower_listener(follower *files);

/* Marks the files that may have changed unseen. A `thorough` poll marks all. */
void follower_poll(follower *files, const watcher *watches, bool thorough);

/* In folders with pending changes, has files reread that guessed wrongly at inherited metadata. */
void follower_check_inheritance(follower *files);

bool follower_is_empty(const follower *files);
