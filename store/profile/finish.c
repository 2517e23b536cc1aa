/* Turns what a reader has added into ordered, nested spans and a list of steps for each device. */
#include "store/name.h"
#include "store/profile/breakdown.h"

#include <math.h>

/* Writers round starts and durations apart, so a child may seem to outlast its parent. */
#define SLACK_US 0.0015

static void renumber(int *device, const int *sorted_index)
{
    if (*device != PROFILE_HOST)
        *device = sorted_index[*device];
}

static void sort_devices(profile *made)
{
    size_t count = made->devices->len;
    if (count < 2)
        return;
    g_autofree char **as_found = g_memdup2(made->devices->pdata, count * sizeof(char *));
    g_autofree int *sorted_index = g_new(int, count);
    name_sort(made->devices);
    for (size_t i = 0; i < count; i++)
        sorted_index[i] = profile_device(made, as_found[i]);
    for (size_t i = 0; i < made->lanes->len; i++)
        renumber(&profile_lane_at(made, i)->device, sorted_index);
    for (size_t i = 0; i < made->steps->len; i++)
        renumber(&step_at(made->steps, i)->device, sorted_index);
    for (size_t i = 0; i < made->given->len; i++)
        renumber(&g_array_index(made->given, given_figures, i).device, sorted_index);
}

static int by_start_then_longest(const void *a, const void *b)
{
    const profile_span *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (left->duration < right->duration) - (left->duration > right->duration);
}

typedef struct {
    profile_span *parent, *last_child;
    size_t children;
    double inner;
} open_span;

static void close_span(const profile *made, const open_span *closed)
{
    if (profile_type_at(made, closed->parent->type)->on_device)
        return;
    closed->parent->inner = (float)closed->inner;
    if (closed->children == 1)
        closed->last_child->merged = closed->last_child->type == closed->parent->type;
}

static void nest(const profile *made, profile_lane *lane)
{
    open_span stack[UINT8_MAX];
    size_t depth = 0;
    g_array_sort(lane->spans, by_start_then_longest);
    for (size_t i = 0; i < lane->spans->len; i++) {
        profile_span *next = lane_span(lane, i);
        while (depth) {
            double end = stack[depth - 1].parent->start + stack[depth - 1].parent->duration;
            if (next->start < end && next->start + next->duration <= end + SLACK_US)
                break;
            close_span(made, &stack[--depth]);
        }
        next->depth = (uint8_t)depth;
        if (depth == G_N_ELEMENTS(stack))
            continue;
        if (depth) {
            stack[depth - 1].inner += next->duration;
            stack[depth - 1].children++;
            stack[depth - 1].last_child = next;
        }
        stack[depth++] = (open_span){next};
    }
    while (depth)
        close_span(made, &stack[--depth]);
}

static void start_at_zero(profile *made)
{
    double first = INFINITY;
    for (size_t l = 0; l < made->lanes->len; l++)
        if (profile_lane_at(made, l)->spans->len)
            first = fmin(first, lane_span(profile_lane_at(made, l), 0)->start);
    for (size_t i = 0; i < made->steps->len; i++)
        step_at(made->steps, i)->start -= isfinite(first) ? first : 0;
    for (size_t l = 0; l < made->lanes->len; l++) {
        const profile_lane *lane = profile_lane_at(made, l);
        made->has_host |= lane->device == PROFILE_HOST && lane->spans->len;
        for (size_t i = 0; i < lane->spans->len; i++) {
            profile_span *moved = lane_span(lane, i);
            moved->start -= first;
            made->length = fmax(made->length, moved->start + moved->duration);
        }
    }
}

/* By step index, from the first to the last of the device's spans that name that step. */
static profile_step *measure_named_steps(const profile *made, int device)
{
    profile_step *extents = g_new0(profile_step, made->step_keys->len);
    for (size_t l = 0; made->has_times && l < made->lanes->len; l++) {
        const profile_lane *lane = profile_lane_at(made, l);
        for (size_t i = 0; lane->device == device && i < lane->spans->len; i++) {
            const profile_span *inside = lane_span(lane, i);
            profile_step *extent = &extents[inside->step];
            double end = fmax(extent->start + extent->duration, inside->start + inside->duration);
            double start = extent->is_inferred ? fmin(extent->start, inside->start) : inside->start;
            *extent = (profile_step){g_array_index(made->step_keys, step_key, inside->step), device,
                                     start, end - start, .is_inferred = true};
        }
    }
    return extents;
}

static int by_model_then_time(const void *a, const void *b)
{
    const profile_step *left = a, *right = b;
    if (left->key.model != right->key.model)
        return left->key.model < right->key.model ? -1 : 1;
    if (!left->has_parts && left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (left->key.number > right->key.number) - (left->key.number < right->key.number);
}

/* The best that there are: the device's own, the host's, inferred ones, or those its spans name. */
static GArray *steps_of_device(profile *made, int device)
{
    GArray *steps = g_array_new(false, false, sizeof(profile_step));
    for (int choice = 0; choice < 3 && !steps->len; choice++)
        for (size_t i = 0; i < made->steps->len; i++) {
            profile_step step = *step_at(made->steps, i);
            bool fits = step.device == (choice ? PROFILE_HOST : device) &&
                        step.is_inferred == (choice == 2);
            step.device = device;
            if (fits)
                g_array_append_val(steps, step);
        }
    size_t named = made->step_keys->len;
    g_autofree profile_step *extents = measure_named_steps(made, device);
    for (size_t i = 0; i < steps->len; i++) {
        profile_step *step = step_at(steps, i);
        size_t index = step->has_parts ? profile_step_index(made, step->key) : 0;
        if (index && index < named && extents[index].is_inferred)
            step->start = extents[index].start;
    }
    for (size_t i = steps->len ? named : 0; i < named; i++)
        if (extents[i].is_inferred && extents[i].key.number != PROFILE_NONE)
            g_array_append_val(steps, extents[i]);
    g_array_sort(steps, by_model_then_time);
    return steps;
}

/* Host spans go by the first device's steps. */
static void assign_steps_by_time(profile *made, const GArray *steps, int device)
{
    g_autofree uint32_t *indexes = g_new(uint32_t, steps->len);
    for (size_t s = 0; s < steps->len; s++)
        indexes[s] = profile_step_index(made, step_at(steps, s)->key);
    for (size_t l = 0; l < made->lanes->len; l++) {
        const profile_lane *lane = profile_lane_at(made, l);
        for (size_t i = 0, s = 0; MAX(lane->device, 0) == device && i < lane->spans->len; i++) {
            profile_span *inside = lane_span(lane, i);
            while (s < steps->len &&
                   step_at(steps, s)->start + step_at(steps, s)->duration <= inside->start)
                s++;
            if (!inside->step && s < steps->len && step_at(steps, s)->start <= inside->start)
                inside->step = indexes[s] & PROFILE_MOST_STEPS;
        }
    }
}

void profile_finish(profile *made)
{
    sort_devices(made);
    for (size_t l = 0; l < made->lanes->len; l++)
        nest(made, profile_lane_at(made, l));
    start_at_zero(made);
    for (size_t i = 0; i < made->types->len; i++) {
        work_kind work = profile_type_at(made, i)->work;
        made->has_operations |= work != WORK_MARKER && work != WORK_INPUT;
    }
    GArray *all = g_array_new(false, false, sizeof(profile_step));
    for (int device = 0; device < (int)MAX(made->devices->len, 1); device++) {
        g_autoptr(GArray) steps = steps_of_device(made, device);
        made->has_steps |= steps->len > 0;
        if (steps->len && !step_at(steps, 0)->has_parts)
            assign_steps_by_time(made, steps, device);
        profile_step whole = {{PROFILE_NONE, PROFILE_NONE}, device, 0, made->length};
        if (!steps->len && made->span_count && made->has_times)
            g_array_append_val(steps, whole);
        breakdown_fill(made, steps, device);
        g_array_append_vals(all, steps->data, steps->len);
    }
    g_array_unref(made->steps);
    made->steps = all;
}
