#include "store/profile/breakdown.h"

#include <math.h>

typedef struct {
    double start, end;
    double before; /* The length of all earlier ones. */
} interval;

typedef struct {
    step_part part;
    bool on_device;
    unsigned works; /* A bit for each work_kind. */
} claim;

static int by_start(const void *a, const void *b)
{
    const interval *left = a, *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static interval *interval_at(const GArray *intervals, size_t index)
{
    return &g_array_index(intervals, interval, index);
}

/* Widens the last of the intervals from `first` on, if the new one touches it. */
static void cover(GArray *intervals, size_t first, double start, double end)
{
    interval *last = intervals->len > first ? interval_at(intervals, intervals->len - 1) : NULL;
    interval added = {start, end, last ? last->before + last->end - last->start : 0};
    if (last && start <= last->end)
        last->end = fmax(last->end, end);
    else
        g_array_append_val(intervals, added);
}

/* Takes `covered`, and returns its union with the spans that make the claim. */
static GArray *widen(GArray *covered, const profile *made, int device, claim next)
{
    size_t known = covered->len;
    for (size_t l = 0; l < made->lanes->len; l++) {
        const profile_lane *lane = profile_lane_at(made, l);
        if (lane->device != (next.on_device ? device : PROFILE_HOST))
            continue;
        for (size_t i = 0, first = covered->len; i < lane->spans->len; i++) {
            const profile_span *one = lane_span(lane, i);
            if (next.works & 1U << profile_type_at(made, one->type)->work)
                cover(covered, first, one->start, one->start + one->duration);
        }
    }
    if (covered->len == known)
        return covered;
    g_array_sort(covered, by_start);
    GArray *united = g_array_new(false, false, sizeof(interval));
    for (size_t i = 0; i < covered->len; i++)
        cover(united, 0, interval_at(covered, i)->start, interval_at(covered, i)->end);
    g_array_unref(covered);
    return united;
}

static double covered_until(const GArray *covered, double time)
{
    size_t low = 0, high = covered->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (interval_at(covered, middle)->start < time)
            low = middle + 1;
        else
            high = middle;
    }
    const interval *last = low ? interval_at(covered, low - 1) : NULL;
    return last ? last->before + fmin(last->end, time) - last->start : 0;
}

void breakdown_fill(const profile *made, GArray *steps, int device)
{
    if (!steps->len || step_at(steps, 0)->has_parts)
        return;
    const claim claims[] = {
        {PART_COMPUTE, true, 1U << WORK_KERNEL},
        {PART_MEMORY, true, 1U << WORK_MEMORY},
        {PART_COMMUNICATION, true, 1U << WORK_COMMUNICATION},
        {PART_INPUT, false, 1U << WORK_INPUT},
        {PART_COMPUTE, false, made->devices->len ? 0 : 1U << WORK_OPERATOR},
        {PART_COMMUNICATION, false, 1U << WORK_COMMUNICATION},
        {PART_HOST, false, 1U << WORK_OPERATOR | 1U << WORK_RUNTIME},
    };
    for (size_t s = 0; s < steps->len; s++)
        step_at(steps, s)->parts[PART_OTHER] = step_at(steps, s)->duration;
    g_autoptr(GArray) covered = g_array_new(false, false, sizeof(interval));
    for (size_t c = 0; c < G_N_ELEMENTS(claims); c++) {
        covered = widen(covered, made, device, claims[c]);
        for (size_t s = 0; s < steps->len; s++) {
            profile_step *step = step_at(steps, s);
            double unclaimed = step->duration -
                               covered_until(covered, step->start + step->duration) +
                               covered_until(covered, step->start);
            double gained = fmax(step->parts[PART_OTHER] - fmax(unclaimed, 0), 0);
            step->parts[claims[c].part] += gained;
            step->parts[PART_OTHER] -= gained;
        }
    }
}
