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
 * tensor's "keras_history", beside its shape.  */
typedef struct {
    json_t *outputs; /* By layer name, the nodes that its outputs come from. */
    json_t *shapes;  /* By layer name, as its consumers say. */
    json_t *inputs;  /* Collected. */
} references;

static void collect(const references *known, json_t *tree)
{
    const char *name = json_string_value(json_array_get(tree, 0));
    if (name && json_is_integer(json_array_get(tree, 1))) {
        json_t *outputs = json_object_get(known->outputs, name);
        size_t index = (size_t)json_integer_value(json_array_get(tree, 2));
        json_array_append(known->inputs,
                          json_array_get(outputs, index < json_array_size(outputs) ? index : 0));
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

/* A model's nth input layer takes the nth thing that it is fed. */
static json_t *fed_to(json_t *model, const char *layer_name, const json_t *fed)
{
    json_t *taken = json_array(), *entries = json_object_get(config_of(model), "input_layers");
    size_t count = json_is_array(json_array_get(entries, 0)) ? json_array_size(entries) : 1;
    JSON_EACH (source, fed) {
        const json_t *entry = json_array_get(entries, source_index % count);
        if (count == 1 || !g_strcmp0(json_string_value(json_array_get(entry, 0)), layer_name))
            json_array_append(taken, source);
    }
    return taken;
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
        json_auto_t *inputs = json_array_size(calls) ? json_array()
                              : calls                ? fed_to(model, name_of(layer), fed)
                                                     : json_incref(previous);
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
