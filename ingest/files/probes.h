/* Checksums of the bytes of a file that a mere append leaves as they are. */
#pragma once

#include "ingest/events/record_reader.h"

typedef struct {
    GArray *checks;
    guint lasting; /* The first so many cover the head and damage, and outlive an append. */
} probe_set;

probe_set probes_new(void);
void probes_clear(probe_set *unused);

/* Call before a read, so that a file replaced during the read is noticed by the next. `previous`
 * is the verified set if the read continues an earlier one, else NULL. */
probe_set probes_open(record_reader *reader, const probe_set *previous);

/* Call after it. Adds the last record, and the places where a network mount may yet fill in what
 * reads as zeros: the gaps that the read skipped, and the tail. */
void probes_close(probe_set *probes, record_reader *reader);

/* Returns 0 and sets *same, or an errno. */
int probes_verify(const probe_set *probes, int fd, bool *same);
