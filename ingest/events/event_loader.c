#include "ingest/events/event_loader.h"

#include "event.pb-c.h"
#include "ingest/events/event_reader.h"
#include "ingest/events/tensor_scalar.h"
#include "store/location.h"
#include "store/name.h"

#include <math.h>

enum {
    SESSION_START = 1,
    FEW_TAGS = 64,
    FIRST_STAGED_POINTS = 16,
    /* With thousands of tags, each gets a smaller buffer rather than the read using more. */
    MOST_STAGED_POINTS = 384 << 10,
    CHARGE_BYTES = 32 << 10,
    LARGEST_RECORD_CHARGE = 1 << 20,
};

/* The uncompressed points of one tag and kind, waiting to fill a chunk. */
struct staging {
    point *points;
    uint32_t count, capacity;
    data_kind kind;
    staging *next; /* For the same tag. */
    segment *sealed;
    tag_entry *tag;

    /* Most summaries are one simple_value, and differ from the tag's previous one only in their
     * last four bytes. Tags also repeat in order. Such a summary needs no parsing. */
    span mould;         /* The bytes before the value; owned. Empty if there is none. */
    staging *successor; /* What came after this last time. */
};

typedef struct {
    tag_table *tags;
    source_update *update;
    GPtrArray *stagings;
    allowance allowed;
    bool has_room, has_torn_record;
    size_t staged_capacity;
    uint64_t taken;
    size_t uncharged; /* Bytes taken since the budget was last told. */
    staging *previous;
    /* TensorFlow 2 repeats the same metadata with every value, so the last is kept decoded. */
    GByteArray *metadata_bytes;
    Tb__Metadata *metadata;
    data_kind metadata_kind;
} loader;

static void charge(loader *load)
{
    uint64_t on_credit = MIN(load->uncharged, load->allowed.credit);
    load->allowed.credit -= on_credit;
    load->allowed.budget->reading += load->uncharged - on_credit;
    load->update->charged += load->uncharged - on_credit;
    load->taken += load->uncharged;
    load->uncharged = 0;
    load->has_room = allowance_has_room(load->allowed);
}

static void flush(loader *load, staging *staged)
{
    size_t before = staged->sealed->bytes;
    segment_append(staged->sealed, staged->points, staged->count);
    load->uncharged += MAX(staged->sealed->bytes, before) - before;
    staged->count = 0;
}

static void make_room(loader *load, staging *staged)
{
    if (staged->capacity &&
        (staged->capacity == BLOCK_POINTS || load->staged_capacity >= MOST_STAGED_POINTS)) {
        flush(load, staged);
        return;
    }
    uint32_t first = load->stagings->len <= FEW_TAGS ? BLOCK_POINTS : FIRST_STAGED_POINTS;
    uint32_t capacity = staged->capacity ? 4 * staged->capacity : first;
    load->staged_capacity += capacity - staged->capacity;
    staged->capacity = capacity;
    staged->points = g_renew(point, staged->points, capacity);
}

/* Returns false if the metadata is malformed. */
static bool decode_metadata(loader *load, span bytes)
{
    size_t size = span_size(bytes);
    if (load->metadata && size == load->metadata_bytes->len &&
        (!size || memcmp(bytes.at, load->metadata_bytes->data, size) == 0))
        return true;
    if (load->metadata)
        tb__metadata__free_unpacked(load->metadata, NULL);
    load->metadata = tb__metadata__unpack(NULL, size, bytes.at);
    if (!load->metadata)
        return false;
    g_byte_array_append(g_byte_array_set_size(load->metadata_bytes, 0), bytes.at, (guint)size);
    const Tb__PluginData *plugin = load->metadata->plugin_data;
    load->metadata_kind =
        plugin && *plugin->plugin_name ? kind_of_plugin(plugin->plugin_name) : KIND_NO_METADATA;
    return true;
}

static char *text_if_any(ProtobufCBinaryData text)
{
    return text.len ? name_from_bytes(text.data, text.len) : NULL;
}

static staging *start_staging(loader *load, tag_entry *tag, data_kind kind,
                              const event_value *first)
{
    staging *staged = g_new(staging, 1);
    *staged = (staging){.kind = kind, .next = tag->staged, .sealed = segment_new(), .tag = tag};
    if (first->metadata.at && decode_metadata(load, first->metadata)) {
        staged->sealed->display_name = text_if_any(load->metadata->display_name);
        staged->sealed->description = text_if_any(load->metadata->summary_description);
    }
    /* TensorBoard gives the old forms their tag as a display name. */
    if (!staged->sealed->display_name && first->form != VALUE_TENSOR)
        staged->sealed->display_name = g_ref_string_acquire(tag->name);
    load->uncharged += SEGMENT_BYTES + 2 * span_size(tag->bytes) + span_size(first->metadata);
    g_ptr_array_add(load->stagings, staged);
    return tag->staged = staged;
}

static data_kind classify(loader *load, tag_entry *tag, const event_value *value)
{
    static const data_kind OLD_FORMS[] = {[VALUE_SIMPLE] = KIND_SCALARS,
                                          [VALUE_IMAGE] = KIND_IMAGES,
                                          [VALUE_HISTOGRAM] = KIND_HISTOGRAMS,
                                          [VALUE_AUDIO] = KIND_AUDIO};
    data_kind kind = KIND_NO_METADATA;
    if (value->form != VALUE_TENSOR && value->form != VALUE_EMPTY)
        kind = OLD_FORMS[value->form];
    else if (value->metadata.at && decode_metadata(load, value->metadata))
        kind = load->metadata_kind;

    if (kind == KIND_NO_METADATA) {
        kind = tag->has_inherited ? tag->inherited : tag->declared;
        tag->assumed_kinds |= 1U << kind;
        load->tags->has_assumptions = true;
    } else if (tag->declared == KIND_NO_METADATA) {
        tag->declared = kind;
    }
    return kind;
}

static inline void push(loader *load, staging *staged, point added)
{
    if (staged->count == staged->capacity)
        make_room(load, staged);
    staged->points[staged->count++] = added;
    load->previous = staged;
}

static void stage(loader *load, tag_entry *tag, data_kind kind, const event_value *value,
                  point added)
{
    staging *staged = tag->staged;
    while (staged && staged->kind != kind)
        staged = staged->next;
    if (!staged)
        staged = start_staging(load, tag, kind, value);
    if (load->previous)
        load->previous->successor = staged;
    push(load, staged, added);
}

static void take_mould(staging *staged, span before_value)
{
    uint8_t *copy = g_memdup2(before_value.at, span_size(before_value));
    staged->mould = (span){copy, copy + span_size(before_value)};
}

static inline bool load_from_mould(loader *load, const event_envelope *event)
{
    staging *expected = load->previous ? load->previous->successor : NULL;
    float value;
    span summary = event->content;
    if (!expected || !expected->mould.at ||
        span_size(summary) != span_size(expected->mould) + sizeof value ||
        !span_equals(expected->mould, (span){summary.at, summary.end - sizeof value}))
        return false;
    memcpy(&value, summary.end - sizeof value, sizeof value);
    push(load, expected, (point){event->step, event->wall_time, value});
    return true;
}

/* An image tensor is a width, a height and the images; an audio one, clips and their labels. */
static size_t count_samples(data_kind kind, const event_value *value)
{
    if (value->form != VALUE_TENSOR || (kind != KIND_IMAGES && kind != KIND_AUDIO))
        return 1;
    size_t strings = 0;
    span tensor = value->content;
    for (uint64_t key; wire_varint(&tensor, &key) && wire_skip(&tensor, key);)
        strings += key == WIRE_KEY(8, WIRE_BYTES);
    return kind == KIND_AUDIO ? strings / 2 : strings - MIN(strings, 2);
}

static bool load_summary(loader *load, const event_envelope *event, uint64_t offset)
{
    span summary = event->content;
    event_value value;
    summary_status status;
    for (size_t index = 0; (status = event_next_value(&summary, &value)) == SUMMARY_VALUE;
         index++) {
        /* One record may hold any number of values. Half of one can be finished only by starting
         * over. */
        if (load->uncharged >= LARGEST_RECORD_CHARGE) {
            charge(load);
            load->has_torn_record = !load->has_room;
            if (load->has_torn_record)
                return true;
        }
        tag_entry *tag = tag_table_next(load->tags, value.tag);
        if (!tag) {
            load->update->facts.unnamed_values++;
            continue;
        }
        data_kind kind = classify(load, tag, &value);
        double number = value.simple, from_tensor;
        if (kind != KIND_SCALARS) {
            number = location_pack(offset, count_samples(kind, &value));
        } else if (value.form == VALUE_TENSOR && tensor_read_scalar(value.content, &from_tensor)) {
            number = from_tensor;
        } else if (value.form != VALUE_SIMPLE) {
            kind = KIND_WRONG_SHAPE;
        }
        stage(load, tag, kind, &value, (point){event->step, event->wall_time, number});
        if (!index && value.form == VALUE_SIMPLE && value.content.end == summary.end &&
            !load->previous->mould.at)
            take_mould(load->previous, (span){event->content.at, value.content.at});
    }
    return status == SUMMARY_END;
}

static void load_graph(loader *load, point added)
{
    static const uint8_t TAG[] = "__run_graph__";
    tag_entry *tag = tag_table_intern(load->tags, (span){TAG, TAG + sizeof TAG - 1});
    if (tag)
        stage(load, tag, KIND_GRAPHS, &(event_value){0}, added);
}

static bool load_session_log(loader *load, span content, int64_t step)
{
    Tb__SessionLog *session = tb__session_log__unpack(NULL, span_size(content), content.at);
    if (!session)
        return false;
    if (session->status == SESSION_START) {
        source_update *update = load->update;
        update->restart_step = update->restarted ? MIN(update->restart_step, step) : step;
        update->restarted = true;
        for (size_t i = 0; i < load->stagings->len; i++) {
            staging *staged = load->stagings->pdata[i];
            if (!kind_is_supersedable(staged->kind))
                continue;
            flush(load, staged);
            segment_restart(staged->sealed, step);
        }
    }
    tb__session_log__free_unpacked(session, NULL);
    return true;
}

/* Returns false if the payload is not an event. */
static bool load_event(loader *load, span payload, uint64_t offset)
{
    event_envelope event;
    if (!event_read(payload, &event))
        return false;
    source_facts *facts = &load->update->facts;
    if (!facts->records++)
        facts->start = isfinite(event.wall_time) ? event.wall_time : 0;

    if (event.form == EVENT_SUMMARY)
        return load_from_mould(load, &event) || load_summary(load, &event, offset);
    if (event.form == EVENT_SESSION_LOG)
        return load_session_log(load, event.content, event.step);
    if (event.form == EVENT_GRAPH)
        load_graph(load, (point){event.step, event.wall_time, location_pack(offset, 1)});
    return true;
}

uint64_t event_load(record_reader *reader, tag_table *tags, allowance allowed,
                    source_update *update)
{
    g_autoptr(GPtrArray) stagings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GByteArray) metadata_bytes = g_byte_array_new();
    loader load = {tags,
                   update,
                   stagings,
                   allowed,
                   allowance_has_room(allowed),
                   .metadata_bytes = metadata_bytes};

    /* The first record is always read, so that the file has its start. */
    for (span payload;
         (load.has_room || !update->facts.records) && record_reader_next(reader, &payload);) {
        uint64_t size = span_size(payload) + RECORD_FRAME_BYTES;
        uint64_t offset = reader->position.offset - size;
        if (!load_event(&load, payload, offset))
            skipped_bytes_add(&reader->position.damaged, offset, size);
        if (load.uncharged >= CHARGE_BYTES)
            charge(&load);
    }
    update->facts.is_starved =
        load.has_torn_record || (!load.has_room && reader->position.offset < reader->file_size);
    if (load.has_torn_record)
        reader->position.reread_at = 1;

    for (size_t i = 0; i < stagings->len; i++) {
        staging *staged = stagings->pdata[i];
        flush(&load, staged);
        g_free(staged->points);
        g_free((void *)staged->mould.at);
        staged->tag->staged = NULL;
        tagged_segment tagged = {g_ref_string_acquire(staged->tag->name), staged->kind,
                                 staged->sealed};
        g_array_append_val(update->segments, tagged);
    }
    charge(&load);
    if (load.metadata)
        tb__metadata__free_unpacked(load.metadata, NULL);
    return load.taken;
}
