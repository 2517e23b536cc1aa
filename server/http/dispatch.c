#include "server/http/dispatch.h"

#include "server/answers/incomplete.h"
#include "server/http/events.h"
#include "server/http/respond.h"

#include <inttypes.h>

static void fail_unknown_route(request *asked, const char *path)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const route *known = routes_all(); known->path; known++)
        g_ptr_array_add(paths, (char *)known->path);
    g_autofree char *suggestion = request_suggest(path, paths);
    request_fail(asked, MHD_HTTP_NOT_FOUND, "There is no route %s.%s", path, suggestion);
}

/* Returns true if the connection is now parked. Fails the request if waiting is hopeless. */
static bool wait_for_first_load(dispatcher *desk, struct MHD_Connection *connection, request *asked)
{
    parking outcome = ROOM_LOOK_AGAIN;
    while (outcome == ROOM_LOOK_AGAIN) {
        uint64_t ticket = waiting_room_ticket(&desk->room);
        if (!store_get_status(desk->site->data).loading)
            return false;
        if (desk->stalled) {
            ingest_progress progress = ingest_get_progress(desk->site->loader);
            request_fail(asked, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "The first load has been stuck for %d s at %" PRIu64 " of %" PRIu64
                         " bytes: the file system of %s is not answering. Add partial=1 to get "
                         "what is loaded.",
                         DISPATCH_STALL_SECONDS, progress.bytes_read, progress.bytes_total,
                         desk->site->resolved_logdir);
            return false;
        }
        outcome = waiting_room_park(&desk->room, connection, ticket);
    }
    if (outcome == ROOM_CLOSED)
        request_fail(asked, MHD_HTTP_SERVICE_UNAVAILABLE, "The server is stopping.");
    return outcome == ROOM_PARKED;
}

/* Returns NULL if the connection is now parked, to be asked again after the next wake. */
static answer *answer_or_park(dispatcher *desk, struct MHD_Connection *connection,
                              const route *found, request *asked)
{
    for (;;) {
        uint64_t ticket = waiting_room_ticket(&desk->room);
        g_autoptr(answer) reply = found->answer(asked);
        if (reply->status != ANSWER_PENDING || request_flag(asked, "partial"))
            return g_steal_pointer(&reply);
        parking outcome = waiting_room_park(&desk->room, connection, ticket);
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

enum MHD_Result dispatch(dispatcher *desk, struct MHD_Connection *connection, const char *path,
                         const char *method, request *asked)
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
        wait_for_first_load(desk, connection, asked))
        return MHD_YES;

    if (!found || asked->error)
        return respond_with_answer(connection, desk->site, answer_error(asked), false,
                                   (extra_header){MHD_HTTP_HEADER_ALLOW, allow});
    if (flags & ROUTE_EVENTS)
        return events_respond(connection, desk->site, &desk->room);
    asked->kind = found->kind;
    /* Asked before and after, since a commit may come between. */
    bool was_incomplete = incomplete_concerns(asked);
    answer *reply = answer_or_park(desk, connection, found, asked);
    if (reply && (was_incomplete || incomplete_concerns(asked)))
        reply = incomplete_mark(reply, found->parameters && flags & ROUTE_WAITS);
    return reply ? respond_with_answer(connection, desk->site, reply, is_get, (extra_header){0})
                 : MHD_YES;
}
