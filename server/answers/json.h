/* Structured JSON as jansson trees, with numbers and texts spelled as text.h spells them. */
#pragma once

#include "server/answers/text.h"

#include <jansson.h>
#include <protobuf-c/protobuf-c.h>

/* A number, or the string for NaN or an infinity. */
json_t *json_float(double value);
/* The reverse. Anything else is NaN. */
double json_float_value(const json_t *value);

/* Takes any bytes. */
json_t *json_text(const void *bytes, size_t size);
json_t *json_name(const char *bytes);
json_t *json_names(const GPtrArray *names);

/* The member if it is a string, or else "". */
const char *json_text_at(const json_t *object, const char *name);

/* The object's member of that name, made first if it is absent. */
json_t *json_member(json_t *object, const char *name, json_t *(*make)(void));

/* The first of the array's objects whose member `name` equals `wanted`, or NULL. */
json_t *json_find(const json_t *array, const char *name, const json_t *wanted);

/* A new array that borrows the object's keys, in natural order. */
GPtrArray *json_sorted_keys(json_t *object);

/* Protobuf's standard JSON form, with defaults. NULL if the bytes are not such a message. */
json_t *json_from_protobuf(const ProtobufCMessageDescriptor *type, ProtobufCBinaryData bytes);

/* Unlike jansson's own, this writes each number in its shortest form. */
void json_write(GString *out, const char *before, json_t *value);

/* A string without quotes, NULL and null as nothing, anything else as JSON. The caller frees it. */
char *json_to_plain(json_t *value);

/* Strings are defused, numbers are not. */
void json_write_csv_cell(GString *out, const char *before, json_t *value);

/* Loops that declare their own variables. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define JSON_EACH(element, array)                                                                  \
    for (size_t element##_index = 0; element##_index < json_array_size(array); element##_index++)  \
        for (json_t *element = json_array_get(array, element##_index), *element##_once = element;  \
             element##_once; element##_once = NULL)
#define JSON_EACH_KEY(key, object)                                                                 \
    for (const char *key = json_object_iter_key(json_object_iter(object)); key;                    \
         key = json_object_iter_key(json_object_iter_next(object, json_object_key_to_iter(key))))
// NOLINTEND(bugprone-macro-parentheses)
