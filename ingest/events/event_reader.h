/* Reads an event's envelope and values in place; proto/event.proto has the field numbers.
 *
 * Fields may come in any order, and unknown ones are skipped. Functions return false for
 * malformed input. They are inline because they run once for every point. */
#pragma once

#include "ingest/events/wire.h"

typedef enum {
    EVENT_OTHER,
    EVENT_SUMMARY,
    EVENT_GRAPH,
    EVENT_SESSION_LOG,
} event_form;

typedef struct {
    double wall_time;
    int64_t step;
    event_form form;
    span content;
} event_envelope;

typedef enum {
    VALUE_EMPTY,
    VALUE_SIMPLE,
    VALUE_IMAGE,
    VALUE_HISTOGRAM,
    VALUE_AUDIO,
    VALUE_TENSOR,
} value_form;

typedef struct {
    span tag;
    span metadata; /* `at` is NULL if there is none. */
    value_form form;
    float simple;
    span content;
} event_value;

static inline bool event_read(span in, event_envelope *event)
{
    *event = (event_envelope){0};
    bool valid = true;
    for (uint64_t key, step = 0; valid && in.at < in.end;) {
        if (!wire_varint(&in, &key))
            return false;
        if (key == WIRE_KEY(1, WIRE_FIXED64)) {
            valid = wire_fixed(&in, &event->wall_time, sizeof event->wall_time);
        } else if (key == WIRE_KEY(2, WIRE_VARINT)) {
            valid = wire_varint(&in, &step);
            event->step = (int64_t)step;
        } else if (key == WIRE_KEY(5, WIRE_BYTES)) {
            valid = wire_bytes(&in, &event->content);
            event->form = EVENT_SUMMARY;
        } else if ((key & 7) == WIRE_BYTES && key >> 3 >= 3 && key >> 3 <= 9) {
            valid = wire_bytes(&in, &event->content);
            event->form = key >> 3 == 7                    ? EVENT_SESSION_LOG
                          : key >> 3 == 4 || key >> 3 == 9 ? EVENT_GRAPH
                                                           : EVENT_OTHER;
        } else {
            valid = wire_skip(&in, key);
        }
    }
    return valid;
}

static inline bool event_read_value(span in, event_value *value)
{
    static const value_form FORMS[] = {
        [4] = VALUE_IMAGE, [5] = VALUE_HISTOGRAM, [6] = VALUE_AUDIO, [8] = VALUE_TENSOR};
    *value = (event_value){.tag = {in.at, in.at}};
    span node_name = value->tag;
    bool valid = true;
    for (uint64_t key; valid && in.at < in.end;) {
        if (!wire_varint(&in, &key))
            return false;
        if (key == WIRE_KEY(1, WIRE_BYTES)) {
            valid = wire_bytes(&in, &value->tag);
        } else if (key == WIRE_KEY(2, WIRE_FIXED32)) {
            valid = wire_fixed(&in, &value->simple, sizeof value->simple);
            value->content = (span){in.at - sizeof value->simple, in.at};
            value->form = VALUE_SIMPLE;
        } else if (key == WIRE_KEY(9, WIRE_BYTES)) {
            valid = wire_bytes(&in, &value->metadata);
        } else if (key == WIRE_KEY(7, WIRE_BYTES)) {
            valid = wire_bytes(&in, &node_name);
        } else if ((key & 7) == WIRE_BYTES && key >> 3 >= 3 && key >> 3 <= 8) {
            valid = wire_bytes(&in, &value->content);
            value->form = FORMS[key >> 3];
        } else {
            valid = wire_skip(&in, key);
        }
    }
    /* The oldest tensor summaries are named by their graph node. */
    if (value->form == VALUE_TENSOR && value->tag.at == value->tag.end)
        value->tag = node_name;
    return valid;
}

typedef enum {
    SUMMARY_VALUE,
    SUMMARY_END,
    SUMMARY_MALFORMED,
} summary_status;

/* Consumes the summary's next value. */
static inline summary_status event_next_value(span *summary, event_value *value)
{
    for (uint64_t key; summary->at < summary->end;) {
        span bytes;
        if (!wire_varint(summary, &key))
            return SUMMARY_MALFORMED;
        if (key == WIRE_KEY(1, WIRE_BYTES))
            return wire_bytes(summary, &bytes) && event_read_value(bytes, value)
                       ? SUMMARY_VALUE
                       : SUMMARY_MALFORMED;
        if (!wire_skip(summary, key))
            return SUMMARY_MALFORMED;
    }
    return SUMMARY_END;
}
