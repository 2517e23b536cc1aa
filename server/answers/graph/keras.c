/* Layers are nodes, and a model within a model is a scope. */
// NOLINTBEGIN(misc-no-recursion): as deep as the JSON, which jansson's parser bounds.
#include "server/answers/graph/nodes.h"

static json_t *config_of(const json_t *layer)
{
    return json_object_get(layer, "config");
}

static const char *name_of(const json_t *layer)
{
    return *json_text_at(layer, "name") ? json_text_at(layer, "name")
                                        : json_text_at(config_of(layer), "name");
}

/* Keras 2 refers to a layer's output as [name, call, output, ...]. Keras 3 puts that in a
 * tensor's "keras_history", beside its shape. Calls `found` for each, however deep. */
typedef struct {
    json_t *outputs; /* By layer name, the nodes that its outputs come from. */
    json_t *shapes;  /* By layer name, as its consumers say. */
    json_t *inputs;  /* Collected. */
} references;

static void collect(const references *known, json_t *tree)
{
    const char *name = json_string_value(json_array_get(tree, 0));
    if (name && json_is_integer(json_array_get(tree, 1))) {
        json_array_extend(known->inputs, json_object_get(known->outputs, name));
        return;
    }
    const char *source =
        json_string_value(json_array_get(json_object_get(tree, "keras_history"), 0));
    if (source && json_is_array(json_object_get(tree, "shape")))
        json_object_set(known->shapes, source, json_object_get(tree, "shape"));
    JSON_EACH (element, tree)
        collect(known, element);
    JSON_EACH_KEY (key, tree)
        collect(known, json_object_get(tree, key));
}

static json_t *add_layer(json_t *nodes, const char *scope, json_t *layer)
{
    json_t *node = graph_add_node(nodes, scope, name_of(layer), json_text_at(layer, "class_name"));
    json_t *attributes = json_object_get(node, "attributes"), *config = config_of(layer);
    JSON_EACH_KEY (key, config) {
        json_t *value = json_object_get(config, key);
        if (g_str_equal(key, "batch_shape") || g_str_equal(key, "batch_input_shape"))
            json_object_set(attributes, "input_shape", value);
        else if (!json_is_object(value) && !json_is_null(value) && !g_str_equal(key, "name"))
            json_object_set(attributes, key, value);
    }
    json_object_set(attributes, "input_shape",
                    json_object_get(json_object_get(layer, "build_config"), "input_shape"));
    return node;
}

static void set_shape(json_t *node, json_t *shape)
{
    if (json_is_array(shape) && !json_array_size(json_object_get(node, "shapes")))
        json_array_append(json_object_get(node, "shapes"), shape);
}

/* `fed` names the nodes that feed the model. Returns a new array naming those that end it. */
static json_t *add_model(json_t *nodes, const char *outer, json_t *model, json_t *fed)
{
    g_autofree char *scope = g_strconcat(outer, name_of(model), "/", NULL);
    json_t *layers = json_object_get(config_of(model), "layers");
    json_auto_t *outputs = json_object(), *shapes = json_object(), *leaves = json_object();
    json_auto_t *previous = json_incref(fed);
    json_t *previous_leaf = NULL;
    JSON_EACH (layer, layers) {
        json_t *calls = json_object_get(layer, "inbound_nodes");
        /* In a Sequential, each layer takes the one before it. */
        json_auto_t *inputs =
            json_array_size(calls) ? json_array() : json_incref(calls ? fed : previous);
        collect(&(references){outputs, shapes, inputs}, calls);
        json_decref(previous);
        if (json_is_array(json_object_get(config_of(layer), "layers"))) {
            previous = add_model(nodes, scope, layer, inputs);
            previous_leaf = NULL;
        } else {
            json_t *node = add_layer(nodes, scope, layer);
            json_t *given = json_object_get(json_object_get(node, "attributes"), "input_shape");
            json_array_extend(json_object_get(node, "inputs"), inputs);
            if (g_str_equal(json_text_at(node, "op"), "InputLayer"))
                set_shape(node, given);
            else if (!calls)
                set_shape(previous_leaf, given);
            json_object_set(leaves, name_of(layer), previous_leaf = node);
            previous = json_pack("[O]", json_object_get(node, "name"));
        }
        json_object_set(outputs, name_of(layer), previous);
    }
    JSON_EACH_KEY (name, shapes)
        set_shape(json_object_get(leaves, name), json_object_get(shapes, name));
    json_t *ends = json_array();
    collect(&(references){outputs, shapes, ends},
            json_object_get(config_of(model), "output_layers"));
    if (!json_array_size(ends))
        json_array_extend(ends, previous);
    return ends;
}

void graph_add_keras_model(json_t *nodes, json_t *model)
{
    json_auto_t *nothing = json_array();
    if (json_is_array(json_object_get(config_of(model), "layers")))
        json_decref(add_model(nodes, "", model, nothing));
    else if (*json_text_at(model, "class_name"))
        add_layer(nodes, "", model);
}
// NOLINTEND(misc-no-recursion)
