/* A model's graph as the nodes of /api/v1/graph (docs/api.md). */
#pragma once

#include "graph.pb-c.h"
#include "server/answers/json.h"

/* Appends a node that has no inputs, shapes or attributes yet, and returns it. */
json_t *graph_add_node(json_t *nodes, const char *scope, const char *name, const char *op);

/* `scope` is put before every name: "" or "name/". */
void graph_add_graph_def(json_t *nodes, const char *scope, const Tb__Graph *graph);

/* `model` is what a Keras model's to_json() gives. */
void graph_add_keras_model(json_t *nodes, json_t *model);
