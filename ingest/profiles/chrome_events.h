/* Turns the events of a Chrome trace into spans and steps. */
#pragma once

#include "ingest/profiles/reading.h"

/* The members that matter, as written. An absent one is empty. */
typedef struct {
    span phase, category, name, process, thread, start, duration;
    span given_name, shapes, step_number, step_name, hlo_op, correlation; /* Among its args. */
} chrome_event;

typedef struct chrome_builder chrome_builder;

chrome_builder *chrome_builder_new(reading *job);

/* Returns false if the event is a span without a valid time. */
bool chrome_builder_add(chrome_builder *builder, const chrome_event *event);

/* Names the lanes, and frees the builder. */
void chrome_builder_end(chrome_builder *builder);
