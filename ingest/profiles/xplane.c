/* Reads an XSpace, which is one protobuf message, a plane at a time. */
#include "ingest/profiles/conventions.h"
#include "ingest/profiles/reading.h"
#include "xspace.pb-c.h"

#include <inttypes.h>

enum {
    READ_BYTES = 1 << 20
};

typedef struct {
    reading *job;
    const Tb__Xplane *plane;
    GHashTable *events, *stats; /* Their metadata, by id. */
} plane_reader;

/* The stats that matter. Texts are borrowed; "" if absent. */
typedef struct {
    const char *shapes, *framework_op, *step_name;
    int64_t step_number;
    bool is_hlo;
} event_stats;

static const char *stat_name(const plane_reader *reader, int64_t id)
{
    const Tb__XstatMetadata *metadata = g_hash_table_lookup(reader->stats, &id);
    return metadata ? metadata->name : "";
}

static void read_stats(const plane_reader *reader, Tb__Xstat **stats, size_t count,
                       event_stats *found)
{
    for (size_t i = 0; i < count; i++) {
        const Tb__Xstat *stat = stats[i];
        const char *name = stat_name(reader, stat->metadata_id);
        bool is_text = stat->value_case == TB__XSTAT__VALUE_TEXT;
        bool is_reference = stat->value_case == TB__XSTAT__VALUE_REFERENCE;
        const char *text = is_text        ? stat->text
                           : is_reference ? stat_name(reader, stat->number)
                                          : "";
        if (g_str_equal(name, "shape") || g_str_equal(name, "shape_with_layout"))
            found->shapes = text;
        else if (g_str_equal(name, "tf_op"))
            found->framework_op = text;
        else if (g_str_equal(name, "step_name"))
            found->step_name = text;
        else if (g_str_equal(name, "step_num"))
            found->step_number =
                is_text || is_reference ? g_ascii_strtoll(text, NULL, 10) : stat->number;
        found->is_hlo |= g_str_equal(name, "hlo_op");
    }
}

static void add_event(const plane_reader *reader, const Tb__Xevent *event, double line_start,
                      uint32_t lane, line_use use)
{
    static const Tb__XeventMetadata UNKNOWN = TB__XEVENT_METADATA__INIT;
    profile *made = reader->job->made;
    const Tb__XeventMetadata *metadata = g_hash_table_lookup(reader->events, &event->metadata_id);
    metadata = metadata ? metadata : &UNKNOWN;
    event_stats stats = {"", "", "", PROFILE_NONE};
    read_stats(reader, metadata->stats, metadata->n_stats, &stats);
    read_stats(reader, event->stats, event->n_stats, &stats);

    /* An XLA operation's name is its whole instruction. */
    const char *name =
        use != LINE_HOST && *metadata->display_name ? metadata->display_name : metadata->name;
    op_type type = convention_type("", name, use);
    bool is_marked =
        use == LINE_DEVICE_STEPS || (use == LINE_HOST && stats.step_number != PROFILE_NONE);
    if (use == LINE_HOST && (is_marked || stats.is_hlo))
        type.work = is_marked ? WORK_MARKER : WORK_OPERATOR;
    profile_span added = {
        line_start + (double)event->offset_ps / 1e6, (double)MAX(event->duration_ps, 0) / 1e6,
        .type = profile_type(made, type),
        .detail =
            profile_detail(made, type.name != name ? name : stats.framework_op, stats.shapes)};
    profile_add_span(made, lane, added);
    if (!is_marked && !(use == LINE_HOST && *stats.step_name))
        return;
    const char *label = *stats.step_name ? stats.step_name : name;
    int64_t number =
        stats.step_number != PROFILE_NONE ? stats.step_number : convention_step_number(label);
    profile_step step = {{PROFILE_NONE, number},
                         profile_lane_at(made, lane)->device,
                         added.start,
                         added.duration,
                         .is_inferred = !is_marked};
    g_array_append_val(made->steps, step);
}

static bool add_line(const plane_reader *reader, const Tb__Xline *line)
{
    profile *made = reader->job->made;
    const char *name = *line->display_name ? line->display_name : line->name;
    line_use use = convention_line_use(reader->plane->name, name);
    g_autofree char *device = use == LINE_HOST ? NULL : convention_device_name(reader->plane->name);
    uint32_t lane =
        profile_add_lane(made, name, device ? profile_device(made, device) : PROFILE_HOST);
    exact_time start = {line->timestamp_ns / 1000, (double)(line->timestamp_ns % 1000) / 1000};
    double line_start = reading_since_origin(reader->job, start);
    for (size_t i = 0; i < line->n_events && reading_is_within_limits(reader->job); i++) {
        Tb__Xevent *event = tb__xevent__unpack(NULL, line->events[i].len, line->events[i].data);
        if (!event)
            return false;
        /* The host notes many instants, which are no operations. */
        if (event->duration_ps || use == LINE_DEVICE_WORK)
            add_event(reader, event, line_start, lane, use);
        tb__xevent__free_unpacked(event, NULL);
    }
    return true;
}

static bool add_plane(reading *job, span bytes)
{
    Tb__Xplane *plane = tb__xplane__unpack(NULL, span_size(bytes), bytes.at);
    if (!plane)
        return false;
    g_autoptr(GHashTable) events = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) stats = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < plane->n_event_metadata; i++)
        g_hash_table_insert(events, &plane->event_metadata[i]->key,
                            plane->event_metadata[i]->value);
    for (size_t i = 0; i < plane->n_stat_metadata; i++)
        g_hash_table_insert(stats, &plane->stat_metadata[i]->key, plane->stat_metadata[i]->value);
    bool valid = true;
    for (size_t i = 0; valid && !job->error && i < plane->n_lines; i++) {
        Tb__Xline *line = tb__xline__unpack(NULL, plane->lines[i].len, plane->lines[i].data);
        valid =
            line && (!line->n_events || add_line(&(plane_reader){job, plane, events, stats}, line));
        if (line)
            tb__xline__free_unpacked(line, NULL);
    }
    tb__xplane__free_unpacked(plane, NULL);
    return valid;
}

void xplane_read(reading *job)
{
    /* The file, its plane and that plane's line may all be held at once. */
    size_t largest = MIN(job->control->most_bytes / 3, INT32_MAX);
    g_autoptr(GString) whole = g_string_new(NULL);
    for (size_t got = READ_BYTES; got == READ_BYTES;) {
        size_t held = whole->len;
        if (MAX(held, job->size) > largest)
            reading_fail(job, "is over the limit of %zu MB for this format", largest / 1000000);
        got =
            reading_read(job, g_string_set_size(whole, held + READ_BYTES)->str + held, READ_BYTES);
        g_string_truncate(whole, held + got);
    }
    const uint8_t *start = (const uint8_t *)whole->str;
    for (span rest = {start, start + whole->len}; rest.at < rest.end && !job->error;) {
        size_t offset = (size_t)(rest.at - start);
        uint64_t key;
        span bytes;
        bool is_plane = wire_varint(&rest, &key) && key == WIRE_KEY(1, WIRE_BYTES);
        if (!(is_plane ? wire_bytes(&rest, &bytes) : key >> 3 && wire_skip(&rest, key)))
            job->is_cut_off = !reading_fail(
                job, "is cut off, damaged or still being written from byte %zu on", offset);
        else if (is_plane && !add_plane(job, bytes))
            reading_fail(job, "is damaged in the plane that starts at byte %zu", offset);
    }
}
