/* What bounds the steps, in plain words. */
#pragma once

#include "store/profile/scope.h"

typedef struct {
    const char *bound; /* input, compute, communication, host, or unknown. */
    char *summary;
    const char *advice;
} profile_verdict;

/* The caller frees the summary. */
profile_verdict verdict_of(const profile_scope *scope);

/* What a part is called in this profile, or NULL if it has no such part. */
const char *verdict_part_label(const profile *held, step_part part);

/* Collectives keep ranks in step, so a slow one shows in its time outside them. */
double verdict_own_time(const profile_step *step);

bool verdict_communicates(const profile_step *means, size_t count);

/* The index of the rank that the others wait for, given their mean steps, or -1. */
int verdict_straggler(const profile_step *means, size_t count);

/* "1.25 ms". The caller frees it. */
char *verdict_duration(double microseconds);
