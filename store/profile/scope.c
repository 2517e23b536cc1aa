#include "store/profile/scope.h"

#include <math.h>

/* Stopping PyTorch's profiler leaves a last step that holds next to nothing. */
#define STUB_SHARE 0.2

bool scope_range_holds(const profile_scope *scope, int64_t number)
{
    return number >= scope->choice.step_min &&
           (number <= scope->choice.step_max || scope->choice.step_max == PROFILE_NONE);
}

static bool ends_in_stub(const profile_scope *scope)
{
    double shortest = INFINITY;
    for (size_t i = 0; i + 1 < scope->count; i++)
        shortest = fmin(shortest, scope->steps[i].duration);
    return scope->steps[scope->count - 1].duration < STUB_SHARE * shortest;
}

step_fate scope_fate(const profile_scope *scope, size_t index)
{
    int64_t number = scope->steps[index].key.number;
    if (!scope_range_holds(scope, number))
        return STEP_OUT_OF_RANGE;
    /* An end of the range that the user has set stands. */
    if (scope->held->has_iterations && index == 0 && scope->count > 1 &&
        scope->choice.step_min == PROFILE_NONE && scope->choice.step_max != number)
        return STEP_COMPILES;
    if (scope->held->may_end_in_stub && index && index + 1 == scope->count &&
        scope->choice.step_max == PROFILE_NONE && scope->choice.step_min != number &&
        ends_in_stub(scope))
        return STEP_IS_STUB;
    return STEP_KEPT;
}

static void choose_model(profile_scope *scope)
{
    const GArray *all = scope->held->steps;
    for (size_t from = 0, to; from < all->len; from = to) {
        const profile_step *first = step_at(all, from);
        for (to = from; to < all->len && step_at(all, to)->device == first->device &&
                        step_at(all, to)->key.model == first->key.model;)
            to++;
        model_info found = {first->key.model, to - from};
        if (first->device != scope->choice.device)
            continue;
        g_array_append_val(scope->models, found);
        if (scope->choice.model == PROFILE_NONE ? found.steps >= scope->count
                                                : found.id == scope->choice.model) {
            scope->model = found.id;
            scope->steps = first;
            scope->count = found.steps;
        }
    }
}

/* Over the steps that have the figure at this offset. */
static double mean_of(const profile_scope *scope, size_t offset)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < scope->count; i++) {
        double value = G_STRUCT_MEMBER(double, &scope->steps[i], offset);
        if (scope_fate(scope, i) == STEP_KEPT && !isnan(value)) {
            sum += value;
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

profile_scope scope_make(const profile *held, scope_choice choice)
{
    profile_scope scope = {held, choice, g_array_new(false, false, sizeof(model_info)),
                           PROFILE_NONE};
    choose_model(&scope);
    for (size_t i = 0; i < scope.count; i++)
        scope.kept += scope_fate(&scope, i) == STEP_KEPT;
    scope.mean.duration = mean_of(&scope, offsetof(profile_step, duration));
    scope.mean.reduce = mean_of(&scope, offsetof(profile_step, reduce));
    for (step_part part = 0; part < PART_COUNT; part++)
        scope.mean.parts[part] =
            mean_of(&scope, offsetof(profile_step, parts) + part * sizeof(double));
    return scope;
}

void scope_clear(profile_scope *unused)
{
    g_clear_pointer(&unused->models, g_array_unref);
}
