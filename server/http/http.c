#include "server/http/http.h"

#include "ingest/machine.h"
#include "server/http/dispatch.h"
#include "server/http/form.h"
#include "server/http/lobby.h"
#include "server/http/respond.h"

#include <sys/resource.h>

enum {
    /* With one, a long answer would hold up all others. */
    FEWEST_THREADS = 2,
    MOST_THREADS = 4,
    IDLE_SECONDS = 300,
    /* Holds the URL, the headers and a record for each argument. */
    CONNECTION_BYTES = 256 << 10,
    STRANGERS_BODY_BYTES = 4 << 10,
    MOST_CONNECTIONS = 1000,
    /* Beyond the limit, for telling clients of it. */
    SPARE_CONNECTIONS = 16,
    OTHER_DESCRIPTORS = 32,
};

struct http_server {
    dispatcher desk;
    const access_policy *policy;
    struct MHD_Daemon *daemon;
    lobby entrance;
};

/* One request, across the calls that libmicrohttpd makes for it. */
typedef struct {
    access_verdict verdict;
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
    current->too_large |= current->body->len + size >
                          (current->verdict ? STRANGERS_BODY_BYTES : FORM_LARGEST_BODY_BYTES);
    if (!current->too_large)
        g_string_append_len(current->body, bytes, (gssize)size);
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

static enum MHD_Result refuse(http_server *server, struct MHD_Connection *connection,
                              unsigned status, char *message)
{
    g_autofree char *owned = message;
    answer *reply = answer_json(json_pack("{ss}", "error", owned));
    reply->status = status;
    return respond_with_answer(connection, server->desk.site, reply, false,
                               (extra_header){MHD_HTTP_HEADER_CONNECTION, "close"});
}

static enum MHD_Result refuse_large_body(http_server *server, struct MHD_Connection *connection)
{
    return refuse(
        server, connection, 413,
        g_strdup_printf("The body is over the limit of %d MiB.", FORM_LARGEST_BODY_BYTES >> 20));
}

static enum MHD_Result refuse_crowded(http_server *server, struct MHD_Connection *connection)
{
    return refuse(
        server, connection, MHD_HTTP_SERVICE_UNAVAILABLE,
        g_strdup_printf("The server is at its limit of %u connections.", server->entrance.most));
}

/* Returns false if there are too many connections. */
static bool let_in(http_server *server, struct MHD_Connection *connection)
{
    if (!lobby_let_in(&server->entrance, connection))
        return false;
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)IDLE_SECONDS);
    return true;
}

/* To respond here, before any body, closes the connection afterwards. */
static enum MHD_Result begin(http_server *server, struct MHD_Connection *connection,
                             exchange *current)
{
    current->verdict =
        access_check(server->policy, connection, lobby_is_own_user(connection),
                     MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token"));
    if (current->verdict)
        return MHD_YES;
    if (!let_in(server, connection))
        return refuse_crowded(server, connection);
    /* A client that is already sending would miss an early answer. */
    bool waits = *request_header(connection, MHD_HTTP_HEADER_EXPECT);
    uint64_t length =
        g_ascii_strtoull(request_header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH), NULL, 10);
    return length > (uint64_t)FORM_LARGEST_BODY_BYTES * (waits ? 1 : 8)
               ? refuse_large_body(server, connection)
               : MHD_YES;
}

static enum MHD_Result conclude(http_server *server, struct MHD_Connection *connection,
                                const char *path, const char *method, exchange *current)
{
    const site *here = server->desk.site;
    const char *inner = route_path(path, here->path_prefix);
    bool is_page = inner && (!*inner || g_str_equal(inner, "/"));
    if (current->asked)
        return dispatch(&server->desk, connection, inner, method, current->asked);

    const route *found = inner ? routes_find(inner) : NULL;
    request *asked = current->asked = request_new(here);
    form_read(asked, connection, current->too_large ? NULL : current->body,
              found && found->flags & ROUTE_RAW_BODY);
    g_autofree char *token = request_take(asked, "token");
    if (current->verdict && token)
        current->verdict =
            access_check(server->policy, connection, lobby_is_own_user(connection), token);
    if (current->verdict)
        return access_refuse(connection, current->verdict, is_page);
    if (token && !let_in(server, connection))
        return refuse_crowded(server, connection);
    if (current->too_large)
        return refuse_large_body(server, connection);
    if (is_page && (token || !*inner)) {
        g_autofree char *cookie = access_token_matches(server->policy, token)
                                      ? access_cookie(server->policy, connection)
                                      : NULL;
        return respond_with_page_address(connection, path, cookie);
    }
    if (!inner)
        request_fail(asked, MHD_HTTP_NOT_FOUND, "Everything is served under %s/.",
                     here->path_prefix);
    return dispatch(&server->desk, connection, inner ? inner : "", method, asked);
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version G_GNUC_UNUSED,
                              const char *upload, size_t *upload_size, void **state)
{
    if (!*state)
        return begin(context, connection, *state = g_new0(exchange, 1));
    if (!*upload_size)
        return conclude(context, connection, path, method, *state);
    receive(*state, upload, *upload_size);
    *upload_size = 0;
    return MHD_YES;
}

/* Leaves descriptors for reading the logs. */
static unsigned most_connections(void)
{
    enum {
        RESERVED = SPARE_CONNECTIONS + OTHER_DESCRIPTORS
    };
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = MAX(limit.rlim_cur, MIN(limit.rlim_max, MOST_CONNECTIONS + RESERVED));
    setrlimit(RLIMIT_NOFILE, &limit);
    return (unsigned)CLAMP(limit.rlim_cur, RESERVED + 8, MOST_CONNECTIONS + RESERVED) - RESERVED;
}

http_server *http_start(const site *here, const access_policy *policy, int listening_fd)
{
    http_server *server = g_new0(http_server, 1);
    server->desk.site = here;
    server->policy = policy;
    server->entrance.most = most_connections();
    waiting_room_init(&server->desk.room);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listening_fd},
        {MHD_OPTION_THREAD_POOL_SIZE, MAX(machine_threads(MOST_THREADS), FEWEST_THREADS)},
        {MHD_OPTION_CONNECTION_LIMIT, server->entrance.most + SPARE_CONNECTIONS},
        {MHD_OPTION_CONNECTION_TIMEOUT, LOBBY_SECONDS},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)lobby_notice, &server->entrance},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)finish_exchange},
        {MHD_OPTION_END},
    };
    server->daemon =
        MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                         handle, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!server->daemon) {
        waiting_room_clear(&server->desk.room);
        g_clear_pointer(&server, g_free);
    }
    return server;
}

void http_wake(http_server *server, int64_t stalled_us)
{
    server->desk.stalled = stalled_us > (int64_t)DISPATCH_STALL_SECONDS * G_USEC_PER_SEC;
    waiting_room_wake(&server->desk.room);
    lobby_sweep(&server->entrance);
}

void http_stop(http_server *server)
{
    waiting_room_close(&server->desk.room);
    MHD_stop_daemon(server->daemon);
    waiting_room_clear(&server->desk.room);
    g_free(server);
}
