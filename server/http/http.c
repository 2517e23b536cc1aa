#include "server/http/http.h"

#include "server/http/events.h"
#include "server/http/form.h"
#include "server/http/respond.h"
#include "server/http/routes.h"

#include <inttypes.h>

enum {
    THREADS = 4,
    IDLE_SECONDS = 300,
    /* Holds the URL, the headers and a record for each argument. */
    CONNECTION_BYTES = 256 << 10,
};

struct http_server {
    const site *site;
    struct MHD_Daemon *daemon;
    waiting_room room;
    atomic_bool stalled;
};

/* One request, across the calls that libmicrohttpd makes for it. */
typedef struct {
    GString *body;
    bool too_large;
    request *asked; /* Once the body is in. */
} exchange;

static void finish_exchange(void *context G_GNUC_UNUSED,
                            struct MHD_Connection *unused G_GNUC_UNUSED, void **state,
                            enum MHD_RequestTerminationCode why G_GNUC_UNUSED)
{
    exchange *done = g_steal_pointer(state);
    if (!done)
        return;
    if (done->body)
        g_string_free(done->body, true);
    g_clear_pointer(&done->asked, request_free);
    g_free(done);
}

static void receive(exchange *current, const char *bytes, size_t size)
{
    if (!current->body)
        current->body = g_string_new(NULL);
    current->too_large |= current->body->len + size > FORM_LARGEST_BODY_BYTES;
    if (!current->too_large)
        g_string_append_len(current->body, bytes, (gssize)size);
}

static void fail_unknown_route(request *asked, const char *path)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const route *known = routes_all(); known->path; known++)
        g_ptr_array_add(paths, (char *)known->path);
    g_autofree char *suggestion = request_suggest(path, paths);
    request_fail(asked, MHD_HTTP_NOT_FOUND, "There is no route %s.%s", path, suggestion);
}

/* Returns true if the connection is now parked. Fails the request if waiting is hopeless. */
static bool wait_for_first_load(http_server *server, struct MHD_Connection *connection,
                                request *asked)
{
    parking outcome = ROOM_LOOK_AGAIN;
    while (outcome == ROOM_LOOK_AGAIN) {
        uint64_t ticket = waiting_room_ticket(&server->room);
        if (!store_get_status(server->site->data).loading)
            return false;
        if (server->stalled) {
            ingest_progress progress = ingest_get_progress(server->site->loader);
            request_fail(asked, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "The first load has been stuck for %d s at %" PRIu64 " of %" PRIu64
                         " bytes: the file system of %s is not answering. Add partial=1 to get "
                         "what is loaded.",
                         HTTP_STALL_SECONDS, progress.bytes_read, progress.bytes_total,
                         server->site->resolved_logdir);
            return false;
        }
        outcome = waiting_room_park(&server->room, connection, ticket);
    }
    if (outcome == ROOM_CLOSED)
        request_fail(asked, MHD_HTTP_SERVICE_UNAVAILABLE, "The server is stopping.");
    return outcome == ROOM_PARKED;
}

/* Returns NULL if the connection is now parked, to be asked again after the next wake. */
static answer *answer_or_park(http_server *server, struct MHD_Connection *connection,
                              const route *found, request *asked)
{
    for (;;) {
        uint64_t ticket = waiting_room_ticket(&server->room);
        g_autoptr(answer) reply = found->answer(asked);
        if (reply->status != ANSWER_PENDING || request_flag(asked, "partial"))
            return g_steal_pointer(&reply);
        parking outcome = waiting_room_park(&server->room, connection, ticket);
        if (outcome == ROOM_PARKED)
            return NULL;
        if (outcome == ROOM_CLOSED) {
            request_fail(asked, MHD_HTTP_SERVICE_UNAVAILABLE, "The server is stopping.");
            return answer_error(asked);
        }
    }
}

static const char *allowed_methods(unsigned flags)
{
    return !(flags & ROUTE_GET) ? "POST" : flags & ROUTE_POST ? "GET, HEAD, POST" : "GET, HEAD";
}

static enum MHD_Result dispatch(http_server *server, struct MHD_Connection *connection,
                                const char *path, const char *method, request *asked)
{
    bool is_get = g_str_equal(method, "GET") || g_str_equal(method, "HEAD");
    unsigned needed = is_get ? ROUTE_GET : g_str_equal(method, "POST") ? ROUTE_POST : 0;
    const asset *file = assets_find(path);
    if (file && is_get)
        return respond_with_asset(connection, file);

    const route *found = routes_find(path);
    unsigned flags = found ? found->flags : ROUTE_GET;
    const char *allow = NULL;
    if (!found && !file) {
        fail_unknown_route(asked, path);
    } else if (!found || !(flags & needed)) {
        allow = allowed_methods(flags);
        request_fail(asked, MHD_HTTP_METHOD_NOT_ALLOWED, "%s takes only %s.", path, allow);
    } else if (found->parameters) {
        request_allow_only(asked, found->parameters);
    }
    if (flags & ROUTE_WAITS && !request_flag(asked, "partial") && !asked->error &&
        wait_for_first_load(server, connection, asked))
        return MHD_YES;

    if (!found || asked->error)
        return respond_with_answer(connection, server->site, answer_error(asked), false, allow);
    if (flags & ROUTE_EVENTS)
        return events_respond(connection, server->site, &server->room);
    asked->kind = found->kind;
    answer *reply = answer_or_park(server, connection, found, asked);
    return reply ? respond_with_answer(connection, server->site, reply, is_get, NULL) : MHD_YES;
}

/* Returns what follows --path_prefix and any /experiment/<id>, or NULL if it lies outside. */
static const char *route_path(const char *path, const char *prefix)
{
    if (!g_str_has_prefix(path, prefix))
        return NULL;
    path += strlen(prefix);
    if (g_str_has_prefix(path, "/experiment/")) {
        path += strlen("/experiment/");
        path += strcspn(path, "/");
    }
    return !*path || *path == '/' ? path : NULL;
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version G_GNUC_UNUSED,
                              const char *upload, size_t *upload_size, void **state)
{
    http_server *server = context;
    exchange *current = *state;
    /* To respond on the first call would close the connection afterwards. */
    if (!current) {
        *state = g_new0(exchange, 1);
        return MHD_YES;
    }
    if (*upload_size) {
        receive(current, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    const char *inner = route_path(path, server->site->path_prefix);
    if (!current->asked) {
        const route *found = inner ? routes_find(inner) : NULL;
        current->asked = request_new(server->site);
        if (current->too_large)
            request_fail(current->asked, 413, "The body is over the limit of %d MiB.",
                         FORM_LARGEST_BODY_BYTES >> 20);
        else
            form_read(current->asked, connection, current->body,
                      found && found->flags & ROUTE_RAW_BODY);
    }

    if (inner && !*inner)
        return respond_with_slash_added(connection, path);
    if (!inner)
        request_fail(current->asked, MHD_HTTP_NOT_FOUND, "Everything is served under %s/.",
                     server->site->path_prefix);
    return dispatch(server, connection, inner ? inner : "", method, current->asked);
}

http_server *http_start(const site *here, int listening_fd)
{
    http_server *server = g_new0(http_server, 1);
    server->site = here;
    waiting_room_init(&server->room);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listening_fd},
        {MHD_OPTION_THREAD_POOL_SIZE, THREADS},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)finish_exchange},
        {MHD_OPTION_END},
    };
    server->daemon =
        MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                         handle, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!server->daemon) {
        waiting_room_clear(&server->room);
        g_clear_pointer(&server, g_free);
    }
    return server;
}

void http_wake(http_server *server, bool stalled)
{
    server->stalled = stalled;
    waiting_room_wake(&server->room);
}

void http_stop(http_server *server)
{
    waiting_room_close(&server->room);
    MHD_stop_daemon(server->daemon);
    waiting_room_clear(&server->room);
    g_free(server);
}
