/* Messages as JSON, for the field types that proto/hparams.proto and layout.proto use. */
// NOLINTBEGIN(misc-no-recursion): as deep as those schemas, which have no cycle.
#include "hparams.pb-c.h"
#include "server/answers/json.h"

static json_t *message_to_json(const ProtobufCMessage *message);

/* Writers store every number as a double; a batch size of 32 should still read 32. */
static json_t *literal_to_json(const Tb__Literal *literal)
{
    if (literal->form_case == TB__LITERAL__FORM_TEXT)
        return json_name(literal->text);
    if (literal->form_case == TB__LITERAL__FORM_FLAG)
        return json_boolean(literal->flag);
    if (literal->form_case != TB__LITERAL__FORM_NUMBER)
        return json_null();
    double number = literal->number;
    return fabs(number) <= 0x1p53 && number == trunc(number) ? json_integer((json_int_t)number)
                                                             : json_float(number);
}

/* NULL for an absent message. */
static json_t *value_to_json(const ProtobufCFieldDescriptor *field, const void *at)
{
    const ProtobufCEnumValue *named;
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        return json_name(*(char *const *)at);
    case PROTOBUF_C_TYPE_DOUBLE:
        return json_float(*(const double *)at);
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)at);
    case PROTOBUF_C_TYPE_MESSAGE:
        return *(void *const *)at ? message_to_json(*(void *const *)at) : NULL;
    case PROTOBUF_C_TYPE_ENUM:
        named = protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)at);
        return named ? json_string(named->name) : json_integer(*(const int *)at);
    default:
        return json_integer(*(const int32_t *)at);
    }
}

/* All repeated fields are of strings or messages, so of pointers. */
static json_t *repeated_to_json(const ProtobufCFieldDescriptor *field, const char *message)
{
    size_t count = *(const size_t *)(message + field->quantifier_offset);
    void *const *elements = *(void *const *const *)(message + field->offset);
    bool is_map = field->descriptor == &tb__session_start__hparams_entry__descriptor;
    json_t *all = is_map ? json_object() : json_array();
    for (size_t i = 0; i < count; i++) {
        json_auto_t *element = value_to_json(field, &elements[i]);
        if (is_map)
            json_object_set(all, json_text_at(element, "key"), json_object_get(element, "value"));
        else
            json_array_append(all, element);
    }
    return all;
}

static char *camel_case(const char *name)
{
    GString *camel = g_string_new(NULL);
    for (; *name; name++)
        g_string_append_c(camel, *name == '_' ? g_ascii_toupper(*++name) : *name);
    return g_string_free(camel, false);
}

static json_t *message_to_json(const ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (type == &tb__literal__descriptor)
        return literal_to_json((const Tb__Literal *)message);
    if (type == &tb__literals__descriptor)
        return repeated_to_json(type->fields, (const char *)message);
    json_t *object = json_object();
    for (size_t i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        g_autofree char *name = camel_case(field->name);
        json_object_set_new(object, name,
                            field->label == PROTOBUF_C_LABEL_REPEATED
                                ? repeated_to_json(field, (const char *)message)
                                : value_to_json(field, (const char *)message + field->offset));
    }
    return object;
}

json_t *json_from_protobuf(const ProtobufCMessageDescriptor *type, ProtobufCBinaryData bytes)
{
    ProtobufCMessage *message = protobuf_c_message_unpack(type, NULL, bytes.len, bytes.data);
    if (!message)
        return NULL;
    json_t *converted = message_to_json(message);
    protobuf_c_message_free_unpacked(message, NULL);
    return converted;
}
// NOLINTEND(misc-no-recursion)
