/* Turns a file's records into segments, privately: it takes no lock and never sees the store. */
#pragma once

#include "ingest/events/budget.h"
#include "ingest/events/record_reader.h"
#include "ingest/events/tag_table.h"

/* Reads all the records that are ready into update->segments. Also advances the update's restart,
 * and `records` and `start` among its facts. It stops, starved, once `percent` of the budget is
 * used. */
void event_load(record_reader *reader, tag_table *tags, memory_budget *budget, unsigned percent,
                source_update *update);
