/* Which captures of one recording come from the same launch of a job. */
#pragma once

#include "ingest/profiles/catalog.h"
#include "store/profile/profile.h"

typedef struct {
    const capture *file;
    profile *outline; /* Owned; NULL if the capture could not be read. */
    char *error;      /* Owned. */
} worker;

GArray *workers_new(void);

/* A job that is started again has new worker names, but repeats its rank numbers. This leaves
 * the workers that ran with `chosen`, by rank and then by id. */
void workers_keep_launch_of(GArray *workers, const capture *chosen);

static inline const worker *worker_at(const GArray *workers, size_t index)
{
    return &g_array_index(workers, worker, index);
}
