#include "server/answers/graph/nodes.h"

enum {
    /* Constants can be megabytes long. */
    LONGEST_TEXT = 400,
    LONGEST_LIST = 32,
};

static json_t *scoped(const char *scope, const char *name, size_t size)
{
    g_autofree char *whole = g_strdup_printf("%s%.*s", scope, (int)size, name);
    return json_name(whole);
}

json_t *graph_add_node(json_t *nodes, const char *scope, const char *name, const char *op)
{
    json_t *node = json_pack("{so so s[] s[] s{}}", "name", scoped(scope, name, strlen(name)), "op",
                             json_name(op), "inputs", "shapes", "attributes");
    json_array_append_new(nodes, node);
    return node;
}

static json_t *shape_to_json(const Tb__Shape *shape)
{
    json_t *sizes = shape->unknown_rank ? json_null() : json_array();
    for (size_t i = 0; i < shape->n_dim; i++)
        json_array_append_new(sizes, shape->dim[i]->size < 0 ? json_null()
                                                             : json_integer(shape->dim[i]->size));
    return sizes;
}

static json_t *short_text(ProtobufCBinaryData text)
{
    return json_text(text.data, MIN(text.len, LONGEST_TEXT));
}

static json_t *type_name(int32_t type)
{
    static const char *const NAMES[] = {
        [1] = "float32",   [2] = "float64",  [3] = "int32",     [4] = "uint8",    [5] = "int16",
        [6] = "int8",      [7] = "string",   [8] = "complex64", [9] = "int64",    [10] = "bool",
        [14] = "bfloat16", [19] = "float16", [20] = "resource", [21] = "variant",
    };
    return type > 0 && (size_t)type < G_N_ELEMENTS(NAMES) && NAMES[type] ? json_string(NAMES[type])
                                                                         : json_integer(type);
}

static json_t *list_to_json(const Tb__AttributeList *list)
{
    json_t *values = json_array();
    for (size_t i = 0; i < MIN(list->n_text, LONGEST_LIST); i++)
        json_array_append_new(values, short_text(list->text[i]));
    for (size_t i = 0; i < MIN(list->n_integer, LONGEST_LIST); i++)
        json_array_append_new(values, json_integer(list->integer[i]));
    for (size_t i = 0; i < MIN(list->n_number, LONGEST_LIST); i++)
        json_array_append_new(values, json_float(list->number[i]));
    for (size_t i = 0; i < MIN(list->n_shape, LONGEST_LIST); i++)
        json_array_append_new(values, shape_to_json(list->shape[i]));
    return values;
}

/* NULL for a tensor or a function. */
static json_t *attribute_to_json(const Tb__Attribute *value)
{
    switch (value ? value->form_case : TB__ATTRIBUTE__FORM__NOT_SET) {
    case TB__ATTRIBUTE__FORM_LIST:
        return list_to_json(value->list);
    case TB__ATTRIBUTE__FORM_TEXT:
        return short_text(value->text);
    case TB__ATTRIBUTE__FORM_INTEGER:
        return json_integer(value->integer);
    case TB__ATTRIBUTE__FORM_NUMBER:
        return json_float(value->number);
    case TB__ATTRIBUTE__FORM_FLAG:
        return json_boolean(value->flag);
    case TB__ATTRIBUTE__FORM_TYPE:
        return type_name(value->type);
    case TB__ATTRIBUTE__FORM_SHAPE:
        return shape_to_json(value->shape);
    default:
        return NULL;
    }
}

/* An input is `node`, `node:output`, or `^node` for an order without data. */
static json_t *input_node(const char *scope, const char *input)
{
    input += *input == '^';
    const char *colon = strrchr(input, ':');
    bool has_output = colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
    return scoped(scope, input, has_output ? (size_t)(colon - input) : strlen(input));
}

void graph_add_graph_def(json_t *nodes, const char *scope, const Tb__Graph *graph)
{
    for (size_t n = 0; graph && n < graph->n_node; n++) {
        const Tb__Node *given = graph->node[n];
        json_t *node = graph_add_node(nodes, scope, given->name, given->op);
        json_t *attributes = json_object_get(node, "attributes");
        for (size_t i = 0; i < given->n_input; i++)
            json_array_append_new(json_object_get(node, "inputs"),
                                  input_node(scope, given->input[i]));
        if (*given->device)
            json_object_set_new(attributes, "device", json_name(given->device));
        for (size_t i = 0; i < given->n_attr; i++) {
            const Tb__Attribute *value = given->attr[i]->value;
            if (g_str_equal(given->attr[i]->key, "_output_shapes") && value &&
                value->form_case == TB__ATTRIBUTE__FORM_LIST && value->list->n_shape)
                json_object_set_new(node, "shapes", list_to_json(value->list));
            else if (*given->attr[i]->key != '_')
                json_object_set_new(attributes, given->attr[i]->key, attribute_to_json(value));
        }
    }
}
