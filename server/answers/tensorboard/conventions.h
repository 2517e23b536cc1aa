/* How TensorBoard's routes read their parameters, refuse, and list by run. */
#pragma once

#include "server/answers/series_stream.h"

answer *tensorboard_refuse(unsigned status, const char *message);

/* The first value, if the parameter is repeated; NULL if it is absent. */
const char *tensorboard_parameter(const request *asked, const char *name);

/* Thinned as --samples_per_plugin says. NULL lists mean all. */
selection tensorboard_select(const site *here, data_kind kind, const GPtrArray *runs,
                             const GPtrArray *tags);

/* Selects the series that `run` and `tag` name and returns NULL, or returns a refusal. With a
 * `status_if_absent` of 0, a series that does not exist is an empty selection. */
answer *tensorboard_select_one(const request *asked, data_kind kind, unsigned status_if_absent,
                               selection *chosen);

/* A series format that wraps another's elements as `"name":[...]`. */
bool tensorboard_write_named(series_stream *stream, GString *out, const char *name,
                             bool (*write)(series_stream *, GString *));

/* A download of `rows`, which are arrays like `header`, as csv, json or latex. */
answer *tensorboard_table(const char *format, json_t *header, json_t *rows);
