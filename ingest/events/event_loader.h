/* Turns a file's records into segments, privately: it takes no lock and never sees the store. */
#pragma once

#include "ingest/events/budget.h"
#include "ingest/events/record_reader.h"
#include "ingest/events/tag_table.h"

/* Reads all the records that are ready into update->segments. Also advances the update's restart,
 * and `records` and `start` among its facts. It stops, starved, once its allowance is used.
 * Returns the bytes that it took, on credit or not. */
uint64_t event_load(record_reader *reader, tag_table *tags, allowance allowed,
                    source_update *update);
