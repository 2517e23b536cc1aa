#include "server/http/lobby.h"

#include "server/http/peer.h"

#include <sys/socket.h>

typedef struct {
    GList link; /* Its data is NULL once it has left the queue. */
    int fd;
    gint64 opened_at;
    bool is_own_user, is_in, is_counted;
} visitor;

static visitor *visitor_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void leave_queue(lobby *entrance, visitor *leaving)
{
    if (g_steal_pointer(&leaving->link.data))
        g_queue_unlink(&entrance->waiting, &leaving->link);
}

static void uncount(lobby *entrance, visitor *leaving)
{
    leave_queue(entrance, leaving);
    entrance->open -= leaving->is_counted;
    leaving->is_counted = false;
}

/* The descriptor is still this connection's: libmicrohttpd gives notice before it closes one. */
static void turn_out_oldest(lobby *entrance)
{
    visitor *oldest = entrance->waiting.head->data;
    shutdown(oldest->fd, SHUT_RDWR);
    uncount(entrance, oldest);
}

void lobby_notice(void *context, struct MHD_Connection *connection, void **state,
                  enum MHD_ConnectionNotificationCode what)
{
    lobby *entrance = context;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED) {
        g_autofree visitor *gone = *state;
        G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&entrance->lock);
        uncount(entrance, gone);
        return;
    }
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    visitor *added = *state = g_new(visitor, 1);
    *added =
        (visitor){{added}, fd, g_get_monotonic_time(), peer_is_own_user(fd), .is_counted = true};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&entrance->lock);
    /* So strangers cannot keep the owner out by holding every place. */
    if (entrance->open >= entrance->most && entrance->waiting.head)
        turn_out_oldest(entrance);
    entrance->open++;
    g_queue_push_tail_link(&entrance->waiting, &added->link);
}

bool lobby_is_own_user(struct MHD_Connection *connection)
{
    return visitor_of(connection)->is_own_user;
}

bool lobby_let_in(lobby *entrance, struct MHD_Connection *connection)
{
    visitor *asking = visitor_of(connection);
    if (asking->is_in)
        return true;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&entrance->lock);
    asking->is_in = entrance->open - entrance->waiting.length < entrance->most;
    if (asking->is_in)
        leave_queue(entrance, asking);
    return asking->is_in;
}

void lobby_sweep(lobby *entrance)
{
    gint64 cutoff = g_get_monotonic_time() - (gint64)LOBBY_SECONDS * G_USEC_PER_SEC;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&entrance->lock);
    while (entrance->waiting.head && ((visitor *)entrance->waiting.head->data)->opened_at < cutoff)
        turn_out_oldest(entrance);
}
