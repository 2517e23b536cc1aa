/* A profile's operations by type, beside another's; and /api/v1/profile/operations. */
#include "store/profile/operations.h"
#include "server/answers/profile/answers.h"

enum {
    DEFAULT_OPERATIONS = 100,
    MOST_OPERATIONS = 100000,
};

/* One type in two profiles. Either row may be NULL. */
typedef struct {
    const op_row *own, *other;
    double change; /* In total time for each step. */
} op_pair;

static double per_step(const op_row *row, const op_table *table)
{
    return row ? row->figures.total / (double)MAX(table->steps, 1) : 0;
}

static guint hash_type(const void *type)
{
    return g_str_hash(((const op_type *)type)->name);
}

static gboolean types_equal(const void *a, const void *b)
{
    const op_type *left = a, *right = b;
    return left->on_device == right->on_device && g_str_equal(left->name, right->name) &&
           g_str_equal(left->core, right->core);
}

static int by_side_then_change(const void *a, const void *b)
{
    const op_pair *left = a, *right = b;
    int order = (right->own ? right->own : right->other)->type->on_device -
                (left->own ? left->own : left->other)->type->on_device;
    return order ? order
                 : (fabs(left->change) < fabs(right->change)) -
                       (fabs(left->change) > fabs(right->change));
}

static GArray *pair_up(const op_table *own, const op_table *other)
{
    GArray *pairs = g_array_new(false, false, sizeof(op_pair));
    g_autoptr(GHashTable) unmatched = g_hash_table_new(hash_type, types_equal);
    for (size_t i = 0; other && i < other->rows->len; i++) {
        op_row *row = &g_array_index(other->rows, op_row, i);
        g_hash_table_insert(unmatched, (void *)row->type, row);
    }
    for (size_t i = 0; i < own->rows->len; i++) {
        op_pair pair = {&g_array_index(own->rows, op_row, i)};
        g_hash_table_steal_extended(unmatched, pair.own->type, NULL, (void **)&pair.other);
        pair.change = other ? per_step(pair.own, own) - per_step(pair.other, other) : 0;
        g_array_append_val(pairs, pair);
    }
    for (size_t i = 0; other && i < other->rows->len; i++) {
        const op_row *row = &g_array_index(other->rows, op_row, i);
        op_pair pair = {NULL, row, -per_step(row, other)};
        if (g_hash_table_lookup(unmatched, row->type) == row)
            g_array_append_val(pairs, pair);
    }
    g_array_sort(pairs, by_side_then_change);
    return pairs;
}

static json_t *describe_row(const op_row *row, const op_table *table)
{
    const op_figures *figures = &row->figures;
    return json_pack("{so sb so sI so so so so so so so}", "name", json_name(row->type->name),
                     "device", row->type->on_device, "core", json_name(row->type->core), "count",
                     (json_int_t)figures->count, "total_us", json_microseconds(figures->total),
                     "self_us", json_microseconds(figures->self), "mean_us",
                     json_microseconds(figures->total / (double)figures->count), "min_us",
                     json_microseconds(figures->min), "max_us", json_microseconds(figures->max),
                     "share", json_microseconds(row->share), "per_step_us",
                     json_microseconds(per_step(row, table)));
}

void profile_add_ops(json_t *overview, const profile_scope *scope, const profile_scope *baseline,
                     size_t limit)
{
    op_table own = operations_by_type(scope),
             other = baseline ? operations_by_type(baseline) : (op_table){0};
    g_autoptr(GArray) pairs = pair_up(&own, baseline ? &other : NULL);
    json_t *rows = json_array(), *notes = json_object_get(overview, "notes");
    size_t listed_by_side[2] = {0};
    for (size_t i = 0; i < pairs->len; i++) {
        const op_pair *pair = &g_array_index(pairs, op_pair, i);
        op_row shown =
            pair->own ? *pair->own : (op_row){pair->other->type, {.min = NAN, .max = NAN}};
        if (listed_by_side[shown.type->on_device]++ >= limit)
            continue;
        json_t *row = describe_row(&shown, &own);
        if (baseline)
            json_object_update_new(
                row,
                json_pack("{sI so so}", "baseline_count",
                          (json_int_t)(pair->other ? pair->other->figures.count : 0),
                          "baseline_per_step_us", json_microseconds(per_step(pair->other, &other)),
                          "change_us", json_microseconds(pair->change)));
        json_array_append_new(rows, row);
    }
    json_object_update_new(overview,
                           json_pack("{sI so}", "op_count", (json_int_t)pairs->len, "ops", rows));
    if (own.has_first_iteration)
        json_array_append_new(
            notes,
            json_string("The operations are of the first iteration: no other's were exported."));
    if (own.has_given_figures && (scope->held->has_iterations || scope_has_range(scope)))
        json_array_append_new(notes,
                              json_string("Types that only op_statistic lists are summed over all "
                                          "that was exported, not over the chosen steps."));
    if (baseline && !own.steps != !other.steps)
        json_array_append_new(
            notes,
            json_string("Only one of the two marks its steps; the other counts as a single step."));
    g_array_unref(own.rows);
    g_clear_pointer(&other.rows, g_array_unref);
}

static json_t *describe_instance(const profile *held, const op_instance *one)
{
    const op_type *type = profile_type_at(held, one->span->type);
    const char *shapes;
    g_autofree char *name = profile_split_detail(held, one->span->detail, &shapes);
    int64_t step = g_array_index(held->step_keys, step_key, one->span->step).number;
    return json_pack("{so so so so so so so}", "name", json_name(*name ? name : type->name),
                     "duration_us", json_microseconds(one->span->duration), "shapes",
                     json_name(shapes), "core", json_name(type->core), "lane",
                     json_name(one->lane->name), "step", json_serial(step), "start_us",
                     json_microseconds(held->has_times ? one->span->start : NAN));
}

answer *api_profile_operations(request *asked)
{
    size_t limit = (size_t)request_integer(asked, "limit", 0, MOST_OPERATIONS, DEFAULT_OPERATIONS);
    const char *type = request_text(asked, "type", NULL);
    if (!type)
        request_fail(asked, 400, "type must be the name of one of the profile's ops");
    g_auto(profile_subject) subject = {0};
    if (!subject_open(&subject, asked, "id", false))
        return subject_refusal(asked, &subject);
    g_autoptr(GArray) found = operations_of_type(&subject.scope, type);
    json_t *rows = json_array();
    for (size_t i = 0; i < MIN(found->len, limit); i++)
        json_array_append_new(
            rows, describe_instance(subject.held, &g_array_index(found, op_instance, i)));
    return subject_answer(asked,
                          json_pack("{sI so}", "count", (json_int_t)found->len, "operations", rows),
                          "operations");
}
