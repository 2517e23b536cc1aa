/* What the readers of all formats share: the profile being made, its files, and the first fault. */
#pragma once

#include "ingest/events/wire.h"
#include "store/profile/profile.h"

#include <stdatomic.h>
#include <zlib.h>

enum {
    READING_MOST_EXPANSION = 400, /* Traces compress by 10 to 60 times; gzip can reach 1,000. */
    READING_MOST_DEVICES = 256,
};

typedef struct {
    atomic_uint_fast64_t bytes_read; /* As they lie on disk. */
    atomic_bool cancelled;
    size_t most_bytes; /* That the profile may take in memory. */
} reading_control;

typedef struct {
    profile *made;
    reading_control *control;
    char *error;
    bool is_cut_off; /* The error may go once the file has been written whole. */

    const char *path;
    gzFile file; /* Reads plain files too. */
    uint64_t size, earlier_bytes, offset;

    bool has_origin;
    int64_t origin;
} reading;

/* Keeps the first, after the file's name. Returns false. */
bool reading_fail(reading *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Closes any earlier file. NULL only does that. */
bool reading_open(reading *job, const char *path);

/* Returns fewer than `room` bytes only at the end, or on a fault. Enforces the limits. */
size_t reading_read(reading *job, void *bytes, size_t room);

bool reading_is_within_limits(reading *job);

/* A number of microseconds. A double would resolve those since 1970 only to a quarter. */
typedef struct {
    int64_t whole;
    double fraction;
} exact_time;

/* `point` is the decimal separator. Returns false unless all of the text is a finite number. */
bool exact_time_parse(span text, char point, exact_time *time);

static inline double exact_time_value(exact_time time)
{
    return (double)time.whole + time.fraction;
}

/* Microseconds since the first time given here. */
double reading_since_origin(reading *job, exact_time time);

/* Each adds the open file's content to the profile. */
void chrome_read(reading *job);
void xplane_read(reading *job);

/* Opens the files itself. */
void ascend_read(reading *job, const GPtrArray *paths);
