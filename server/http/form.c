#include "server/http/form.h"

#include "server/http/respond.h"

enum {
    PARSER_BUFFER_BYTES = 16 << 10
};

static enum MHD_Result add_argument(void *asked, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                    const char *name, size_t name_size G_GNUC_UNUSED,
                                    const char *value, size_t size)
{
    request_add(asked, name, value, value ? size : 0);
    return MHD_YES;
}

/* A field's value may come in several parts. */
typedef struct {
    request *asked;
    char *name;
    GString *value;
} form_field;

static void finish_field(form_field *field)
{
    if (field->name)
        request_add(field->asked, field->name, field->value->str, field->value->len);
    g_clear_pointer(&field->name, g_free);
    g_string_truncate(field->value, 0);
}

static enum MHD_Result add_part(void *context, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                const char *name, const char *file_name G_GNUC_UNUSED,
                                const char *type G_GNUC_UNUSED, const char *encoding G_GNUC_UNUSED,
                                const char *bytes, uint64_t offset, size_t size)
{
    form_field *field = context;
    if (offset == 0) {
        finish_field(field);
        field->name = g_strdup(name);
    }
    g_string_append_len(field->value, bytes, (gssize)size);
    return MHD_YES;
}

static void read_fields(request *asked, struct MHD_Connection *connection, const GString *body)
{
    g_autoptr(GString) value = g_string_new(NULL);
    form_field field = {asked, NULL, value};
    struct MHD_PostProcessor *parser =
        MHD_create_post_processor(connection, PARSER_BUFFER_BYTES, add_part, &field);
    if (!parser) {
        request_fail(asked, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                     "the body's Content-Type must be application/json, "
                     "application/x-www-form-urlencoded or multipart/form-data");
        return;
    }
    bool parsed = MHD_post_process(parser, body->str, body->len) == MHD_YES;
    if (MHD_destroy_post_processor(parser) != MHD_YES || !parsed)
        request_fail(asked, MHD_HTTP_BAD_REQUEST, "the form in the body is malformed");
    finish_field(&field);
}

void form_read(request *asked, struct MHD_Connection *connection, const GString *body, bool raw)
{
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, add_argument, asked);
    if (!body)
        return;

    if (raw)
        request_add(asked, "request", body->str, body->len);
    else if (strcasestr(request_header(connection, MHD_HTTP_HEADER_CONTENT_TYPE), "json"))
        request_add_json(asked, body->str, body->len);
    else
        read_fields(asked, connection, body);
}
