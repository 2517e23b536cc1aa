#include "server/answers/json.h"

#include "store/name.h"

json_t *json_float(double value)
{
    char word[NUMBER_BYTES];
    return isfinite(value)
               ? json_real(value)
               : json_stringn(word, (size_t)(text_write_non_finite(word, value, SPELL_CSV) - word));
}

double json_float_value(const json_t *value)
{
    const char *word = json_string_value(value);
    if (word && (g_str_equal(word, "Infinity") || g_str_equal(word, "-Infinity")))
        return *word == '-' ? -INFINITY : INFINITY;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

json_t *json_text(const void *bytes, size_t size)
{
    g_autoptr(GRefString) valid = name_from_bytes(bytes, size);
    return json_string_nocheck(valid);
}

json_t *json_name(const char *bytes)
{
    return json_text(bytes, strlen(bytes));
}

json_t *json_names(const GPtrArray *names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < names->len; i++)
        json_array_append_new(list, json_name(names->pdata[i]));
    return list;
}

const char *json_text_at(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

json_t *json_member(json_t *object, const char *name, json_t *(*make)(void))
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, make());
    return json_object_get(object, name);
}

json_t *json_find(const json_t *array, const char *name, const json_t *wanted)
{
    JSON_EACH (candidate, array)
        if (json_equal(json_object_get(candidate, name), wanted))
            return candidate;
    return NULL;
}

GPtrArray *json_sorted_keys(json_t *object)
{
    GPtrArray *keys = g_ptr_array_sized_new((guint)json_object_size(object));
    JSON_EACH_KEY (key, object)
        g_ptr_array_add(keys, (char *)key);
    name_sort(keys);
    return keys;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree, which jansson's parser bounds.
void json_write(GString *out, const char *before, json_t *value)
{
    text_add(out, before);
    if (json_is_object(value)) {
        const char *separator = "";
        text_add(out, "{");
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            text_json_string(out, separator, json_object_iter_key(at));
            json_write(out, ":", json_object_iter_value(at));
            separator = ",";
        }
        text_add(out, "}");
    } else if (json_is_array(value)) {
        text_add(out, "[");
        JSON_EACH (element, value)
            json_write(out, element_index ? "," : "", element);
        text_add(out, "]");
    } else if (json_is_string(value)) {
        text_json_string(out, "", json_string_value(value));
    } else if (json_is_integer(value)) {
        text_integer(out, "", json_integer_value(value));
    } else if (json_is_real(value)) {
        text_double(out, "", json_real_value(value), SPELL_JSON);
    } else {
        text_add(out, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    }
}

char *json_to_plain(json_t *value)
{
    GString *text = g_string_new(json_string_value(value));
    if (value && !json_is_string(value) && !json_is_null(value))
        json_write(text, "", value);
    return g_string_free(text, false);
}

void json_write_csv_cell(GString *out, const char *before, json_t *value)
{
    g_autofree char *text = json_to_plain(value);
    if (json_is_number(value) || isinf(json_float_value(value)))
        text_add(g_string_append(out, before), text);
    else
        text_csv_cell(out, before, text);
}
