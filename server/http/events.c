#include "server/http/events.h"

#include "server/answers/api.h"
#include "server/http/respond.h"

enum {
    BLOCK_BYTES = 4096
};

typedef struct {
    struct MHD_Connection *connection;
    const site *site;
    waiting_room *room;
    GString *pending;
    size_t sent;
    uint64_t version, ticket; /* At the last notice. */
    gint64 noticed_at;
} subscriber;

/* At most one notice for each wake, so the waker's pace coalesces changes. */
static bool notice_is_due(const subscriber *client, uint64_t ticket)
{
    store_status status = store_get_status(client->site->data);
    return !client->version ||
           (ticket != client->ticket &&
            (status.version != client->version || status.loading ||
             g_get_monotonic_time() - client->noticed_at >= EVENTS_HEARTBEAT_US));
}

static ssize_t read_notices(void *context, uint64_t position G_GNUC_UNUSED, char *buffer,
                            size_t room)
{
    subscriber *client = context;
    while (!client->pending->len) {
        uint64_t ticket = waiting_room_ticket(client->room);
        if (notice_is_due(client, ticket)) {
            g_string_append(client->pending, "data:");
            api_write_notice(client->site, &client->version, client->pending);
            g_string_append(client->pending, "\n\n");
            client->ticket = ticket;
            client->noticed_at = g_get_monotonic_time();
            break;
        }
        parking outcome = waiting_room_park(client->room, client->connection, ticket);
        if (outcome != ROOM_LOOK_AGAIN)
            return outcome == ROOM_PARKED ? 0 : MHD_CONTENT_READER_END_OF_STREAM;
    }
    return respond_drain(client->pending, &client->sent, buffer, room);
}

static void free_subscriber(void *context)
{
    g_string_free(((subscriber *)context)->pending, true);
    g_free(context);
}

enum MHD_Result events_respond(struct MHD_Connection *connection, const site *here,
                               waiting_room *room)
{
    subscriber *client = g_new(subscriber, 1);
    *client = (subscriber){connection, here, room, g_string_new(NULL)};
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_notices, client, free_subscriber);
    /* Or nginx would hold notices back. */
    if (response)
        MHD_add_response_header(response, "X-Accel-Buffering", "no");
    return respond_with(connection, MHD_HTTP_OK, "text/event-stream", response);
}
