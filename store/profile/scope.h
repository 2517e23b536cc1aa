/* Which steps the statistics cover, and why the others are left out. */
#pragma once

#include "store/profile/profile.h"

typedef struct {
    int device;
    int64_t model, step_min, step_max; /* PROFILE_NONE for the default. */
} scope_choice;

#define DEFAULT_SCOPE(device) ((scope_choice){device, PROFILE_NONE, PROFILE_NONE, PROFILE_NONE})

typedef enum {
    STEP_KEPT,
    STEP_COMPILES,
    STEP_IS_STUB,
    STEP_OUT_OF_RANGE,
} step_fate;

typedef struct {
    int64_t id;
    size_t steps;
} model_info;

typedef struct {
    const profile *held; /* Borrowed. */
    scope_choice choice;
    GArray *models; /* Of model_info, on this device. */
    int64_t model;  /* By default, the one with the most steps. */
    const profile_step *steps;
    size_t count, kept; /* The model's steps, and those in the statistics. */
    profile_step mean;
} profile_scope;

profile_scope scope_make(const profile *held, scope_choice choice);
void scope_clear(profile_scope *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(profile_scope, scope_clear)

step_fate scope_fate(const profile_scope *scope, size_t index);

static inline bool scope_has_range(const profile_scope *scope)
{
    return scope->choice.step_min != PROFILE_NONE || scope->choice.step_max != PROFILE_NONE;
}

bool scope_range_holds(const profile_scope *scope, int64_t number);
