#include "ingest/profiles/launches.h"

#include <math.h>

/* A device is always a little behind; the host's own spans are then the truer times. */
#define NEGLIGIBLE_LAG 0.1

static int by_correlation(const void *a, const void *b)
{
    const launch_time *left = a, *right = b;
    return (left->correlation > right->correlation) - (left->correlation < right->correlation);
}

static int by_start(const void *a, const void *b)
{
    const profile_step *left = a, *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static int against_step(const void *time, const void *member)
{
    const profile_step *step = member;
    double at = *(const double *)time;
    return (at >= step->start + step->duration) - (at < step->start);
}

void launches_extend_steps(profile *made, GArray *calls, GArray *works)
{
    size_t count = made->steps->len;
    if (!count || !calls->len)
        return;
    g_array_sort(made->steps, by_start);
    g_array_sort(calls, by_correlation);
    profile_step *steps = step_at(made->steps, 0);
    g_autofree double *ends = g_new(double, count);
    double on_host = 0, last_end = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        ends[i] = steps[i].start + steps[i].duration;
        on_host += steps[i].duration;
        last_end = fmax(last_end, ends[i]);
    }
    double lag = 0;
    for (size_t i = 0; i < works->len; i++) {
        const launch_time *work = &g_array_index(works, launch_time, i);
        const launch_time *call =
            bsearch(work, calls->data, calls->len, sizeof *work, by_correlation);
        const profile_step *step =
            call ? bsearch(&call->time, steps, count, sizeof *steps, against_step) : NULL;
        if (step) {
            ends[step - steps] = fmax(ends[step - steps], work->time);
            lag = fmax(lag, work->time - last_end);
        }
    }
    if (lag <= NEGLIGIBLE_LAG * on_host)
        return;
    for (size_t i = 0; i < count; i++) {
        steps[i].start =
            i ? fmax(steps[i].start, steps[i - 1].start + steps[i - 1].duration) : steps[i].start;
        steps[i].duration = fmax(ends[i] - steps[i].start, 0);
    }
    profile_add_note(made, "The host runs ahead of the device, so each step lasts until the work "
                           "that it launched is done.");
}
