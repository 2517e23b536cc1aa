#include "store/profile/operations.h"

#include <math.h>

static bool is_of_model(const profile_scope *scope, int64_t model)
{
    return model == scope->model || model == PROFILE_NONE || scope->model == PROFILE_NONE;
}

/* By step index, whether spans count. Those in a stub do: an earlier step launched them. */
static bool *choose_steps(const profile_scope *scope, bool *has_first_iteration)
{
    const GArray *keys = scope->held->step_keys;
    bool *counts = g_new0(bool, keys->len), has_later = false;
    size_t first = 0;
    for (size_t i = 0; i < keys->len; i++) {
        step_key key = g_array_index(keys, step_key, i);
        bool is_numbered = key.number != PROFILE_NONE;
        counts[i] = is_of_model(scope, key.model) &&
                    (is_numbered ? scope_range_holds(scope, key.number)
                                 : !scope_has_range(scope) || scope->held->has_iterations);
        if (counts[i] && scope->count && key.number == scope->steps[0].key.number &&
            key.model == scope->model && scope_fate(scope, 0) == STEP_COMPILES)
            first = i;
    }
    for (size_t l = 0; first && !has_later && l < scope->held->lanes->len; l++) {
        const profile_lane *lane = profile_lane_at(scope->held, l);
        for (size_t i = 0; lane->device == scope->choice.device && i < lane->spans->len; i++)
            has_later |= lane_span(lane, i)->step != first && counts[lane_span(lane, i)->step];
    }
    if (first)
        counts[first] = !has_later;
    *has_first_iteration = first && !has_later && scope->held->span_count;
    return counts;
}

static void add_figures(op_figures *sum, op_figures added)
{
    if (added.count) {
        sum->min = sum->count ? fmin(sum->min, added.min) : added.min;
        sum->max = sum->count ? fmax(sum->max, added.max) : added.max;
    }
    sum->count += added.count;
    sum->total += added.total;
    sum->self += added.self;
}

/* Sets has_spans for every type on the device, whether or not its spans count. */
static void sum_spans(const profile_scope *scope, op_table *table, op_figures *sums,
                      bool *has_spans)
{
    const profile *held = scope->held;
    g_autofree bool *counts = choose_steps(scope, &table->has_first_iteration);
    g_autofree bool *seen = g_new0(bool, held->step_keys->len);
    for (size_t l = 0; l < held->lanes->len; l++) {
        const profile_lane *lane = profile_lane_at(held, l);
        for (size_t i = 0; lane_is_seen_with(lane, scope->choice.device) && i < lane->spans->len;
             i++) {
            const profile_span *one = lane_span(lane, i);
            has_spans[one->type] = true;
            if (!counts[one->step])
                continue;
            seen[one->step] = true;
            add_figures(&sums[one->type],
                        (op_figures){!one->merged, one->merged ? 0 : one->duration,
                                     fmax(one->duration - one->inner, 0), one->duration,
                                     one->duration});
        }
    }
    for (size_t i = 0; i < held->step_keys->len; i++)
        table->steps +=
            seen[i] && g_array_index(held->step_keys, step_key, i).number != PROFILE_NONE;
    table->steps = MIN(table->steps, scope->kept);
}

static int by_side_then_self(const void *a, const void *b)
{
    const op_row *left = a, *right = b;
    if (left->type->on_device != right->type->on_device)
        return right->type->on_device - left->type->on_device;
    return (left->figures.self < right->figures.self) - (left->figures.self > right->figures.self);
}

op_table operations_by_type(const profile_scope *scope)
{
    const profile *held = scope->held;
    op_table table = {g_array_new(false, false, sizeof(op_row))};
    g_autofree op_figures *sums = g_new0(op_figures, held->types->len);
    g_autofree bool *has_spans = g_new0(bool, held->types->len);
    sum_spans(scope, &table, sums, has_spans);
    for (size_t i = 0; i < held->given->len; i++) {
        const given_figures *given = &g_array_index(held->given, given_figures, i);
        if (has_spans[given->type] || given->device != scope->choice.device ||
            !is_of_model(scope, given->model))
            continue;
        add_figures(&sums[given->type], given->figures);
        table.has_given_figures = true;
    }
    double self_by_side[2] = {0};
    for (size_t i = 0; i < held->types->len; i++) {
        op_row row = {profile_type_at(held, i), sums[i]};
        if (!row.figures.count || row.type->work == WORK_MARKER)
            continue;
        self_by_side[row.type->on_device] += row.figures.self;
        g_array_append_val(table.rows, row);
    }
    for (size_t i = 0; i < table.rows->len; i++) {
        op_row *row = &g_array_index(table.rows, op_row, i);
        row->share = row->figures.self / self_by_side[row->type->on_device];
    }
    g_array_sort(table.rows, by_side_then_self);
    return table;
}

static int longest_first(const void *a, const void *b)
{
    double left = ((const op_instance *)a)->span->duration;
    double right = ((const op_instance *)b)->span->duration;
    return (left < right) - (left > right);
}

GArray *operations_of_type(const profile_scope *scope, const char *name)
{
    const profile *held = scope->held;
    bool has_first_iteration;
    g_autofree bool *counts = choose_steps(scope, &has_first_iteration);
    g_autofree bool *wanted = g_new0(bool, held->types->len);
    for (size_t i = 0; i < held->types->len; i++)
        wanted[i] = profile_type_at(held, i)->work != WORK_MARKER &&
                    g_str_equal(profile_type_at(held, i)->name, name);
    GArray *found = g_array_new(false, false, sizeof(op_instance));
    for (size_t l = 0; l < held->lanes->len; l++) {
        const profile_lane *lane = profile_lane_at(held, l);
        for (size_t i = 0; lane_is_seen_with(lane, scope->choice.device) && i < lane->spans->len;
             i++) {
            op_instance one = {lane_span(lane, i), lane};
            if (wanted[one.span->type] && counts[one.span->step] && !one.span->merged)
                g_array_append_val(found, one);
        }
    }
    g_array_sort(found, longest_first);
    return found;
}
