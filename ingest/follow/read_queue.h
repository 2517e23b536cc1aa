/* Which file is read next and on which thread, and how far the first load has come. Only the ingest
 * thread calls these. */
#pragma once

#include "ingest/follow/change_set.h"
#include "ingest/ingest.h"

typedef struct read_queue read_queue;

/* Adds what it reads to `results`. Writes to the eventfd `wake` when there is more to do. */
read_queue *read_queue_new(const ingest_options *options, change_set *results, int wake);
void read_queue_free(read_queue *unused);

/* For a file just found. It belongs to the first load until read_queue_run has been called. */
void read_queue_add(read_queue *reads, followed *file);
/* For a file that may have changed. */
void read_queue_mark(read_queue *reads, followed *file);
/* For a file that was misread. The first load does not end without it. */
void read_queue_redo(read_queue *reads, followed *file);

/* Collects finished reads, and reads the marked files: short appends here, the rest in the pool. */
void read_queue_run(read_queue *reads);

/* A listed folder counts as progress of the first load. */
void read_queue_note_listing(read_queue *reads);
/* Call after each commit, with what the store now holds. */
void read_queue_note_commit(read_queue *reads, uint64_t bytes_held);

/* Whether starved files may resume. */
bool read_queue_has_room(read_queue *reads);
/* Whether files are waiting for a thread of the pool. */
bool read_queue_has_backlog(const read_queue *reads);
/* Whether every file of the first walk has been read. */
bool read_queue_has_loaded(const read_queue *reads);

/* These two are safe on any thread. */
ingest_progress read_queue_progress(read_queue *reads);
void read_queue_cancel(read_queue *reads);
