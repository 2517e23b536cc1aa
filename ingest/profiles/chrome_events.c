#include "ingest/profiles/chrome_events.h"

#include "ingest/profiles/conventions.h"
#include "ingest/profiles/json_scanner.h"
#include "ingest/profiles/launches.h"

/* A thread of the trace. Its index is its lane's. */
typedef struct {
    line_use use;
    GArray *begun; /* Of profile_span, waiting for their "E"; or NULL. */
} trace_thread;

struct chrome_builder {
    reading *job;
    text_table thread_keys, kind_keys;
    GArray *threads;
    GArray *types;     /* By the index of a kind: a category and a name. */
    GHashTable *names; /* By process, or by process and thread. */
    GString *key, *text;
    GArray *calls, *works; /* Of launch_time. */
};

#define SEPARATOR '\x1f'

static void clear_thread(void *unused)
{
    g_clear_pointer(&((trace_thread *)unused)->begun, g_array_unref);
}

chrome_builder *chrome_builder_new(reading *job)
{
    chrome_builder *builder = g_new(chrome_builder, 1);
    *builder = (chrome_builder){job,
                                text_table_new(),
                                text_table_new(),
                                g_array_new(false, false, sizeof(trace_thread)),
                                g_array_new(false, false, sizeof(uint32_t)),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                                g_string_new(NULL),
                                g_string_new(NULL),
                                g_array_new(false, false, sizeof(launch_time)),
                                g_array_new(false, false, sizeof(launch_time))};
    g_array_set_clear_func(builder->threads, clear_thread);
    return builder;
}

/* These two return a text that lasts until their next call. */

static char *key_of(chrome_builder *builder, span first, span second)
{
    scan_append_text(g_string_truncate(builder->key, 0), first);
    scan_append_text(g_string_append_c(builder->key, SEPARATOR), second);
    return builder->key->str;
}

static const char *text_of(chrome_builder *builder, span value)
{
    scan_append_text(g_string_truncate(builder->text, 0), value);
    return builder->text->str;
}

static const char *name_of(const chrome_builder *builder, const char *key)
{
    const char *name = g_hash_table_lookup(builder->names, key);
    return name ? name : "";
}

static uint32_t find_lane(chrome_builder *builder, const chrome_event *event)
{
    uint32_t index =
        text_table_index(&builder->thread_keys, key_of(builder, event->process, event->thread));
    if (index < builder->threads->len)
        return index;
    const char *line = name_of(builder, builder->key->str);
    const char *plane = name_of(builder, key_of(builder, event->process, (span){0}));
    trace_thread added = {convention_line_use(plane, line)};
    g_array_append_val(builder->threads, added);
    g_autofree char *device = added.use == LINE_HOST ? NULL : convention_device_name(plane);
    profile *made = builder->job->made;
    return profile_add_lane(made, "", device ? profile_device(made, device) : PROFILE_HOST);
}

static uint32_t find_type(chrome_builder *builder, const chrome_event *event, line_use use)
{
    bool is_step = span_size(event->step_number), is_hlo = span_size(event->hlo_op);
    key_of(builder, event->category, event->name);
    g_string_append_c(builder->key, (char)('a' + 4 * use + 2 * is_step + is_hlo));
    uint32_t index = text_table_index(&builder->kind_keys, builder->key->str);
    if (index == builder->types->len) {
        g_autofree char *category = g_strdup(text_of(builder, event->category));
        op_type type = convention_type(category, text_of(builder, event->name), use);
        if (use == LINE_HOST && !type.on_device && (is_step || is_hlo))
            type.work = is_step ? WORK_MARKER : WORK_OPERATOR;
        uint32_t added = profile_type(builder->job->made, type);
        g_array_append_val(builder->types, added);
    }
    return g_array_index(builder->types, uint32_t, index);
}

static void add_step_if_any(chrome_builder *builder, const chrome_event *event, uint32_t lane,
                            profile_span added)
{
    profile *made = builder->job->made;
    const op_type *type = profile_type_at(made, added.type);
    bool is_kineto = type->work == WORK_MARKER && !type->on_device && strchr(type->name, '#');
    bool is_on_device =
        g_array_index(builder->threads, trace_thread, lane).use == LINE_DEVICE_STEPS;
    bool is_marked =
        is_kineto || is_on_device || (!type->on_device && span_size(event->step_number));
    if (!is_marked && (type->on_device || !span_size(event->step_name)))
        return;
    const char *number = span_size(event->step_number) ? text_of(builder, event->step_number)
                         : span_size(event->step_name) ? text_of(builder, event->step_name)
                                                       : type->name;
    profile_step step = {{PROFILE_NONE, convention_step_number(number)},
                         profile_lane_at(made, lane)->device,
                         added.start,
                         added.duration,
                         .is_inferred = !is_marked};
    g_array_append_val(made->steps, step);
    made->may_end_in_stub |= is_kineto;
}

static void add_span(chrome_builder *builder, const chrome_event *event, uint32_t lane,
                     profile_span added)
{
    profile *made = builder->job->made;
    trace_thread *thread = &g_array_index(builder->threads, trace_thread, lane);
    added.type = find_type(builder, event, thread->use);
    const op_type *type = profile_type_at(made, added.type);
    bool is_renamed = !span_size(event->category) && strlen(type->name) < span_size(event->name);
    if (span_size(event->shapes) || is_renamed)
        added.detail = text_table_index(
            &made->details, key_of(builder, is_renamed ? event->name : (span){0}, event->shapes));
    /* Kineto numbers its GPUs as processes. */
    if (type->on_device && profile_lane_at(made, lane)->device == PROFILE_HOST) {
        g_autofree char *device = g_strconcat("GPU:", text_of(builder, event->process), NULL);
        profile_lane_at(made, lane)->device = profile_device(made, device);
    }
    if (*event->phase.at == 'B') {
        thread->begun = thread->begun ? thread->begun : g_array_new(false, false, sizeof added);
        g_array_append_val(thread->begun, added);
        made->span_count++;
        return;
    }
    exact_time id;
    if (type->work != WORK_MARKER && exact_time_parse(event->correlation, '.', &id))
        g_array_append_vals(
            type->on_device ? builder->works : builder->calls,
            &(launch_time){id.whole, added.start + type->on_device * added.duration}, 1);
    profile_add_span(made, lane, added);
    add_step_if_any(builder, event, lane, added);
}

static void end_span(chrome_builder *builder, const chrome_event *event, uint32_t lane, double end)
{
    GArray *begun = g_array_index(builder->threads, trace_thread, lane).begun;
    if (!begun || !begun->len)
        return;
    profile_span ended = g_array_index(begun, profile_span, begun->len - 1);
    g_array_set_size(begun, begun->len - 1);
    ended.duration = MAX(end - ended.start, 0);
    builder->job->made->span_count--;
    profile_add_span(builder->job->made, lane, ended);
    add_step_if_any(builder, event, lane, ended);
}

bool chrome_builder_add(chrome_builder *builder, const chrome_event *event)
{
    uint8_t phase = span_size(event->phase) == 1 ? *event->phase.at : 0;
    bool names_thread = SPAN_IS(event->name, "thread_name");
    if (phase == 'M' && (names_thread || SPAN_IS(event->name, "process_name"))) {
        char *key = key_of(builder, event->process, names_thread ? event->thread : (span){0});
        builder->job->made->names.bytes += builder->key->len + span_size(event->given_name);
        g_hash_table_insert(builder->names, g_strdup(key),
                            g_strstrip(g_strdup(text_of(builder, event->given_name))));
    }
    /* Kineto's "Trace" is the profiler's own lifetime. */
    if ((phase != 'X' && phase != 'B' && phase != 'E') || SPAN_IS(event->category, "Trace"))
        return true;
    exact_time start, duration = {0};
    if (!exact_time_parse(event->start, '.', &start) ||
        (span_size(event->duration) && !exact_time_parse(event->duration, '.', &duration)))
        return false;
    profile_span added = {reading_since_origin(builder->job, start),
                          MAX(exact_time_value(duration), 0)};
    if (phase == 'E')
        end_span(builder, event, find_lane(builder, event), added.start);
    else
        add_span(builder, event, find_lane(builder, event), added);
    return true;
}

void chrome_builder_end(chrome_builder *builder)
{
    profile *made = builder->job->made;
    for (size_t i = 0; i < builder->threads->len; i++) {
        const char *key = text_table_at(&builder->thread_keys, i);
        const char *thread = strchr(key, SEPARATOR) + 1;
        profile_lane *lane = profile_lane_at(made, i);
        const char *noun = lane->device == PROFILE_HOST ? "thread " : "stream ";
        g_autofree char *unnamed = g_strconcat(g_ascii_isdigit(*thread) ? noun : "", thread, NULL);
        lane->name =
            profile_keep_text(made, *name_of(builder, key) ? name_of(builder, key) : unnamed);
        const GArray *begun = g_array_index(builder->threads, trace_thread, i).begun;
        if (begun && begun->len)
            profile_add_note(made, "Spans that begin and never end are left out.");
    }
    launches_extend_steps(made, builder->calls, builder->works);
    g_array_unref(builder->calls);
    g_array_unref(builder->works);
    text_table_clear(&builder->thread_keys);
    text_table_clear(&builder->kind_keys);
    g_array_unref(builder->threads);
    g_array_unref(builder->types);
    g_hash_table_unref(builder->names);
    g_string_free(builder->key, true);
    g_string_free(builder->text, true);
    g_free(builder);
}
