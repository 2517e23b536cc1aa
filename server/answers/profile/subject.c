#include "server/answers/profile/subject.h"

#include "server/answers/series_stream.h"
#include "store/name.h"
#include "store/profile/verdict.h"

enum {
    MOST_NAMED = 8
};

const capture *subject_find(const GArray *captures, const char *id)
{
    const capture *of_run = NULL;
    size_t in_run = 0;
    for (size_t i = 0; i < captures->len; i++) {
        const capture *candidate = &g_array_index(captures, capture, i);
        if (id ? g_str_equal(candidate->id, id) : captures->len == 1)
            return candidate;
        if (!g_strcmp0(candidate->run, id) && !in_run++)
            of_run = candidate;
    }
    return in_run == 1 ? of_run : NULL;
}

static const capture *find_capture(request *asked, const GArray *captures, const char *id)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < captures->len; i++)
        g_ptr_array_add(known, g_array_index(captures, capture, i).id);
    const capture *found = subject_find(captures, id);
    if (found)
        return found;
    g_autofree char *suggestion = id ? request_suggest(id, known) : NULL;
    if (id)
        request_fail(asked, 404, "No profile has the id \"%s\".%s", id, suggestion);
    else
        request_fail(asked, captures->len ? 400 : 404,
                     "There are %u profiles; name one by id, as /api/v1/profiles lists them.",
                     captures->len);
    return NULL;
}

static scope_choice read_choice(request *asked, const profile *held)
{
    const char *device = request_text(asked, "device", NULL);
    guint index = 0;
    if (device && !g_ptr_array_find_with_equal_func(held->devices, device, g_str_equal, &index)) {
        g_autofree char *known = name_list(held->devices, MOST_NAMED);
        request_fail(asked, 404, "The profile has no device \"%s\"; it has %s.", device,
                     *known ? known : "only the host");
    }
    return (scope_choice){(int)index,
                          request_integer(asked, "model", INT64_MIN, INT64_MAX, PROFILE_NONE),
                          request_integer(asked, "step_min", INT64_MIN, INT64_MAX, PROFILE_NONE),
                          request_integer(asked, "step_max", INT64_MIN, INT64_MAX, PROFILE_NONE)};
}

bool subject_open(profile_subject *opened, request *asked, const char *parameter, bool only_outline)
{
    bool is_baseline = !g_str_equal(parameter, "id");
    const site *holder = is_baseline ? site_of_baselines(asked->site) : asked->site;
    opened->captures = catalog_list(holder->data);
    opened->chosen = find_capture(asked, opened->captures, request_text(asked, parameter, NULL));
    if (asked->error)
        return false;
    cache_answer found = profile_cache_get(holder->profiles, opened->chosen, only_outline);
    g_autofree char *error = found.error;
    opened->held = found.ready;
    opened->bytes_read = found.bytes_read;
    if (error)
        request_fail(asked, 422, "%s", error);
    if (!found.ready)
        return false;
    opened->scope =
        scope_make(found.ready, is_baseline ? DEFAULT_SCOPE(0) : read_choice(asked, found.ready));
    if (opened->scope.choice.model != opened->scope.model &&
        opened->scope.choice.model != PROFILE_NONE)
        request_fail(asked, 404, "The profile has no model %s.", request_text(asked, "model", ""));
    return !asked->error;
}

void subject_clear(profile_subject *unused)
{
    scope_clear(&unused->scope);
    g_clear_pointer(&unused->held, profile_unref);
    g_clear_pointer(&unused->captures, g_array_unref);
}

answer *subject_not_ready(const request *asked, uint64_t bytes_read, uint64_t bytes_total)
{
    if (asked->error)
        return answer_error(asked);
    answer *reply =
        answer_json(json_pack("{sb sI sI}", "loading", true, "bytes_loaded", (json_int_t)bytes_read,
                              "bytes_total", (json_int_t)bytes_total));
    reply->status = ANSWER_PENDING;
    return reply;
}

answer *subject_refusal(const request *asked, const profile_subject *unready)
{
    return subject_not_ready(asked, unready->bytes_read,
                             unready->chosen ? unready->chosen->bytes : 0);
}

json_t *json_serial(int64_t number)
{
    return number == PROFILE_NONE ? json_null() : json_integer(number);
}

json_t *json_microseconds(double value)
{
    return isfinite(value) ? json_real(round(value * 1e6) / 1e6) : json_null();
}

/* "fp_to_bp_us" for "FP to BP". The caller frees it. */
static char *key_of_label(const char *label)
{
    g_autofree char *lower = g_ascii_strdown(label, -1);
    return g_strconcat(g_strdelimit(lower, " ", '_'), "_us", NULL);
}

json_t *subject_step_json(const profile *held, const profile_step *step)
{
    json_t *figures = json_pack("{so}", "duration_us", json_microseconds(step->duration));
    for (step_part part = 0; part < PART_COUNT; part++) {
        const char *label = verdict_part_label(held, part);
        g_autofree char *key = label ? key_of_label(label) : NULL;
        if (key)
            json_object_set_new(figures, key, json_microseconds(step->parts[part]));
    }
    if (held->has_iterations)
        json_object_set_new(figures, "reduce_us", json_microseconds(step->reduce));
    return figures;
}

json_t *subject_parts_json(const profile *held)
{
    json_t *parts = json_array();
    for (step_part part = 0; part < PART_COUNT; part++) {
        const char *label = verdict_part_label(held, part);
        g_autofree char *key = label ? key_of_label(label) : NULL;
        if (key)
            json_array_append_new(parts, json_pack("{ss ss}", "key", key, "label", label));
    }
    return parts;
}

answer *subject_answer(request *asked, json_t *whole, const char *table)
{
    json_auto_t *owned = whole;
    bool csv = series_stream_wants_csv(asked);
    if (asked->error || !csv)
        return asked->error ? answer_error(asked) : answer_json(json_incref(owned));
    answer *reply = answer_new(TYPE_CSV);
    json_t *rows = json_object_get(owned, table), *first = json_array_get(rows, 0);
    JSON_EACH_KEY (key, first)
        text_csv_cell(reply->body, reply->body->len ? "," : "", key);
    JSON_EACH (row, rows) {
        const char *before = "\n";
        JSON_EACH_KEY (key, first) {
            json_write_csv_cell(reply->body, before, json_object_get(row, key));
            before = ",";
        }
    }
    text_add(reply->body, first ? "\n" : "");
    return reply;
}
