/* One profiler capture, whatever its format: steps, types of operation, and spans on lanes.
 *
 * A reader adds to it and calls profile_finish. From then on it is immutable, and shared by
 * reference. Times are microseconds from the start of the capture. Texts may hold any bytes. */
#pragma once

#include "store/profile/text_table.h"

#include <stdbool.h>

#define PROFILE_NONE INT64_MIN /* For a rank, a model or a step's number. */

enum {
    PROFILE_HOST = -1, /* In place of a device's index. */
    PROFILE_MOST_STEPS = (1 << 23) - 1,
};

typedef enum {
    WORK_KERNEL,
    WORK_MEMORY,
    WORK_COMMUNICATION,
    WORK_INPUT,
    WORK_OPERATOR, /* A framework's operation, on the host. */
    WORK_RUNTIME,  /* Anything else on the host. */
    WORK_MARKER,   /* It only labels time that other spans account for. */
} work_kind;

typedef struct {
    const char *name, *core;
    work_kind work;
    bool on_device;
} op_type;

typedef struct {
    double start, duration;
    float inner; /* The time of its direct children. */
    uint32_t type, detail;
    unsigned step : 23;  /* Its index among the step_keys. */
    unsigned merged : 1; /* An only child of its own type, which is not counted again. */
    unsigned depth : 8;
} profile_span;

/* A thread or a stream. */
typedef struct {
    const char *name;
    int device;
    GArray *spans; /* By start. */
} profile_lane;

typedef struct {
    int64_t model, number;
} step_key;

/* What a step's time goes to. Each instant counts once. */
typedef enum {
    PART_COMPUTE,
    PART_MEMORY,
    PART_COMMUNICATION,
    PART_INPUT,
    PART_HOST,
    PART_OTHER,
    PART_COUNT,
} step_part;

typedef struct {
    step_key key;
    int device;
    double start, duration;
    double parts[PART_COUNT]; /* NaN where the capture does not say. */
    double reduce;            /* In an iteration: its gradients' AllReduce. */
    bool has_parts;           /* The reader gave them. */
    bool is_inferred;         /* To be used only if the device has no other steps. */
} profile_step;

typedef struct {
    uint64_t count;
    double total, self, min, max;
} op_figures;

/* Figures that the profiler summed, for a type that may have no spans. */
typedef struct {
    uint32_t type;
    int device;
    int64_t model;
    op_figures figures;
} given_figures;

typedef struct {
    /* These are all that an outline has. */
    int64_t rank;       /* As the capture states it. */
    GPtrArray *devices; /* Names, in order. Empty if only the host ran. */
    GArray *steps;      /* For each device; or for device 0, if there is none. */
    bool has_steps;     /* Otherwise one step stands for the whole capture. */
    bool has_host;
    bool has_operations;
    /* The steps are Ascend's graph-mode iterations: PART_COMPUTE is "FP to BP",
     * PART_COMMUNICATION "Iteration Refresh" and PART_INPUT "Data Aug Bound". */
    bool has_iterations;
    bool may_end_in_stub;

    GArray *types, *lanes, *given, *step_keys;
    GPtrArray *notes;
    text_table type_keys, details, step_names, names;
    double length;
    bool has_times; /* Otherwise the spans' starts mean nothing. */
    uint64_t span_count;
} profile;

profile *profile_new(void);
profile *profile_ref(profile *shared);
void profile_unref(profile *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(profile, profile_unref)

/* A small profile that shares this one's steps and has nothing else. */
profile *profile_outline(const profile *whole);

size_t profile_bytes(const profile *held);

/* These return an index, adding the thing if it is new. Index 0 is no detail, and no step. */
int profile_device(profile *made, const char *name);
uint32_t profile_type(profile *made, op_type type);
uint32_t profile_detail(profile *made, const char *name, const char *shapes);
uint32_t profile_step_index(profile *made, step_key key);

uint32_t profile_add_lane(profile *made, const char *name, int device);
const char *profile_keep_text(profile *made, const char *text);
void profile_add_span(profile *made, uint32_t lane, profile_span added);
void profile_add_note(profile *made, const char *note);

/* Orders and nests the spans, and works out the steps. */
void profile_finish(profile *made);

/* The caller frees the name, which is empty if the span has none of its own. */
char *profile_split_detail(const profile *held, uint32_t detail, const char **shapes);

static inline profile_lane *profile_lane_at(const profile *held, size_t index)
{
    return &g_array_index(held->lanes, profile_lane, index);
}

static inline profile_span *lane_span(const profile_lane *lane, size_t index)
{
    return &g_array_index(lane->spans, profile_span, index);
}

static inline const op_type *profile_type_at(const profile *held, size_t index)
{
    return &g_array_index(held->types, op_type, index);
}

static inline profile_step *step_at(const GArray *steps, size_t index)
{
    return &g_array_index(steps, profile_step, index);
}

static inline bool lane_is_seen_with(const profile_lane *lane, int device)
{
    return lane->device == PROFILE_HOST || lane->device == device;
}
