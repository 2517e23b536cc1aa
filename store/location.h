/* Where a value that is not a scalar lies. Only this is held; the value stays on disk. */
#pragma once

#include "store/view.h"

enum {
    MOST_SAMPLES = 1023
};

/* The value of such a point: its record's offset, and how many images or clips it holds. */
static inline double location_pack(uint64_t offset, size_t samples)
{
    return (double)(offset * (MOST_SAMPLES + 1) + MIN(samples, MOST_SAMPLES));
}

typedef struct {
    int64_t step;
    double wall_time;
    char *file; /* Its real path; reference-counted. */
    uint64_t offset;
    unsigned samples;
    unsigned ordinal; /* Among the record's values of the same tag. */
} location;

GArray *locations_new(void);
void locations_append(GArray *locations, const view *seen, char *file);

unsigned locations_most_samples(const view *seen);

/* Keeps at most `most`, evenly spaced, the last among them. */
void locations_thin(GArray *locations, uint64_t most);
