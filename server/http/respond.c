#include "server/http/respond.h"

#include "server/http/gzip.h"

#include <inttypes.h>
#include <zlib.h>

enum {
    /* An answer that ends within this is sent in one piece, with its length. */
    BUFFERED_BYTES = 128 << 10,
    STREAMED_BYTES = 96 << 10,
    SMALLEST_GZIPPED_BYTES = 512,
    ETAG_BYTES = 64,
};

/* It has no frame-ancestors, since a notebook may be at any origin. */
static const char PAGE_POLICY[] =
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "media-src 'self'; style-src 'self' " RESPOND_INLINE_STYLE_HASH "; "
    "base-uri 'none'; form-action 'self'";

typedef struct {
    answer *reply;
    size_t sent;
} transfer;

const char *request_header(struct MHD_Connection *connection, const char *name)
{
    const char *value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

static bool accepts_gzip(struct MHD_Connection *connection)
{
    const char *coding =
        strcasestr(request_header(connection, MHD_HTTP_HEADER_ACCEPT_ENCODING), "gzip");
    const char *weight = coding ? strpbrk(coding, "=,") : NULL;
    return coding && (!weight || *weight == ',' || g_ascii_strtod(weight + 1, NULL) > 0);
}

enum MHD_Result respond_with(struct MHD_Connection *connection, unsigned status,
                             const char *content_type, struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "private, no-cache");
    MHD_add_response_header(response, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (g_str_has_prefix(content_type, "text/html")) {
        MHD_add_response_header(response, "Content-Security-Policy", PAGE_POLICY);
        MHD_add_response_header(response, "Referrer-Policy", "no-referrer");
    } else {
        MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-site");
    }
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

ssize_t respond_drain(GString *pending, size_t *sent, char *buffer, size_t room)
{
    size_t size = MIN(room, pending->len - *sent);
    memcpy(buffer, pending->str + *sent, size);
    *sent += size;
    if (*sent == pending->len)
        g_string_truncate(pending, *sent = 0);
    return (ssize_t)size;
}

static ssize_t read_transfer(void *context, uint64_t position G_GNUC_UNUSED, char *buffer,
                             size_t room)
{
    transfer *sending = context;
    if (!sending->reply->body->len)
        answer_fill(sending->reply, MIN(room, STREAMED_BYTES) / 4 * 3 + 1);
    if (!sending->reply->body->len)
        return MHD_CONTENT_READER_END_OF_STREAM;
    return respond_drain(sending->reply->body, &sending->sent, buffer, room);
}

static void free_transfer(void *context)
{
    answer_free(((transfer *)context)->reply);
    g_free(context);
}

/* Takes the answer. */
static struct MHD_Response *make_response(answer *reply)
{
    if (!reply->produce) {
        size_t size = reply->body->len;
        char *bytes = g_string_free(g_steal_pointer(&reply->body), false);
        answer_free(reply);
        return MHD_create_response_from_buffer_with_free_callback(size, bytes, g_free);
    }
    transfer *sending = g_new(transfer, 1);
    *sending = (transfer){reply, 0};
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAMED_BYTES, read_transfer,
                                             sending, free_transfer);
}

/* Tags are weak, because gzipped and plain bodies share them. */
static void tag_by_content(char *etag, const void *bytes, size_t size)
{
    g_snprintf(etag, ETAG_BYTES, "W/\"%lx-%zx\"", crc32_z(0, bytes, size), size);
}

static bool client_has(struct MHD_Connection *connection, const char *etag)
{
    return *etag &&
           strstr(request_header(connection, MHD_HTTP_HEADER_IF_NONE_MATCH), etag + strlen("W/"));
}

static enum MHD_Result respond_not_modified(struct MHD_Connection *connection, const char *etag,
                                            const char *content_type)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT);
    if (response)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, etag);
    return respond_with(connection, MHD_HTTP_NOT_MODIFIED, content_type, response);
}

static void add_header_if(struct MHD_Response *response, bool wanted, const char *name,
                          const char *value)
{
    if (response && wanted)
        MHD_add_response_header(response, name, value);
}

/* Browsers seek in a clip, and Safari plays one at all, only by `bytes=FROM-[TO]`. Cuts the body
 * and returns its Content-Range, or NULL to send it whole. */
static char *cut_to_range(struct MHD_Connection *connection, GString *body)
{
    const char *range = request_header(connection, MHD_HTTP_HEADER_RANGE);
    if (!g_str_has_prefix(range, "bytes="))
        return NULL;
    g_auto(GStrv) ends = g_strsplit(range + strlen("bytes="), "-", 2);
    guint64 from, to = body->len;
    if (g_strv_length(ends) != 2 ||
        !g_ascii_string_to_unsigned(ends[0], 10, 0, body->len - 1, &from, NULL) ||
        (*ends[1] && !g_ascii_string_to_unsigned(ends[1], 10, from, G_MAXUINT64, &to, NULL)))
        return NULL;
    to = MIN(to, body->len - 1);
    char *sent = g_strdup_printf("bytes %" PRIu64 "-%" PRIu64 "/%zu", from, to, body->len);
    g_string_erase(g_string_truncate(body, to + 1), 0, (gssize)from);
    return sent;
}

enum MHD_Result respond_with_answer(struct MHD_Connection *connection, const site *here,
                                    answer *reply, bool cacheable, extra_header extra)
{
    const answer head = *reply;
    char etag[ETAG_BYTES] = "", superseded[24];
    g_snprintf(superseded, sizeof superseded, "%" PRIu64, head.superseded);
    cacheable &= head.status == MHD_HTTP_OK;
    if (cacheable && head.version)
        g_snprintf(etag, sizeof etag, "W/\"%s-%" PRIx64 "\"", here->instance, head.version);
    else if (cacheable && !head.produce)
        tag_by_content(etag, head.body->str, head.body->len);
    if (client_has(connection, etag)) {
        answer_free(reply);
        return respond_not_modified(connection, etag, head.content_type);
    }

    answer_fill(reply, BUFFERED_BYTES);
    bool is_clip = g_str_has_prefix(head.content_type, "audio/");
    g_autofree char *range = is_clip ? cut_to_range(connection, reply->body) : NULL;
    bool gzipped = reply->body->len >= SMALLEST_GZIPPED_BYTES && !is_clip &&
                   !g_str_has_prefix(head.content_type, "image/") && accepts_gzip(connection);
    if (gzipped) {
        reply = gzip_answer(reply);
        answer_fill(reply, 1);
    }
    struct MHD_Response *response = make_response(reply);
    add_header_if(response, gzipped, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
    add_header_if(response, *etag, MHD_HTTP_HEADER_ETAG, etag);
    add_header_if(response, head.counts_superseded, "X-Superseded-Points", superseded);
    add_header_if(response, head.is_incomplete, "X-Incomplete", "max_memory");
    add_header_if(response, extra.value, extra.name, extra.value);
    add_header_if(response, is_clip, MHD_HTTP_HEADER_ACCEPT_RANGES, "bytes");
    add_header_if(response, range, MHD_HTTP_HEADER_CONTENT_RANGE, range);
    return respond_with(connection, range ? MHD_HTTP_PARTIAL_CONTENT : head.status,
                        head.content_type, response);
}

enum MHD_Result respond_with_page_address(struct MHD_Connection *connection, const char *path,
                                          const char *cookie)
{
    const char *slash = strrchr(path, '/');
    g_autofree char *name = g_uri_escape_string(slash && slash[1] ? slash + 1 : ".", NULL, false);
    g_autofree char *target = g_strconcat(name, "/", NULL);
    struct MHD_Response *response = make_response(answer_new(TYPE_TEXT));
    add_header_if(response, true, MHD_HTTP_HEADER_LOCATION, target);
    add_header_if(response, cookie, MHD_HTTP_HEADER_SET_COOKIE, cookie);
    return respond_with(connection, MHD_HTTP_FOUND, TYPE_TEXT, response);
}

enum MHD_Result respond_with_asset(struct MHD_Connection *connection, const asset *file)
{
    size_t size = (size_t)(file->gzipped_end - file->gzipped);
    char etag[ETAG_BYTES];
    tag_by_content(etag, file->gzipped, size);
    if (client_has(connection, etag))
        return respond_not_modified(connection, etag, file->content_type);

    struct MHD_Response *response;
    bool gzipped = accepts_gzip(connection);
    if (gzipped) {
        response =
            MHD_create_response_from_buffer(size, (void *)file->gzipped, MHD_RESPMEM_PERSISTENT);
    } else {
        answer *plain = answer_new(file->content_type);
        gzip_unpack(file->gzipped, size, plain->body);
        response = make_response(plain);
    }
    add_header_if(response, gzipped, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
    add_header_if(response, true, MHD_HTTP_HEADER_ETAG, etag);
    return respond_with(connection, MHD_HTTP_OK, file->content_type, response);
}
