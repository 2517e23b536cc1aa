/* Counts connections, and closes those that take a place without ever being let in. */
#pragma once

#include <glib.h>
#include <microhttpd.h>
#include <stdbool.h>

enum {
    LOBBY_SECONDS = 10
};

typedef struct {
    GMutex lock;
    GQueue waiting; /* Not yet let in, oldest first. */
    unsigned open, most;
} lobby;

/* For MHD_OPTION_NOTIFY_CONNECTION, with the lobby as its context. */
void lobby_notice(void *context, struct MHD_Connection *connection, void **state,
                  enum MHD_ConnectionNotificationCode what);

bool lobby_is_own_user(struct MHD_Connection *connection);

/* Call for a request that has been granted. Returns false if there is no place for it. */
bool lobby_let_in(lobby *entrance, struct MHD_Connection *connection);

/* Closes those that have waited for LOBBY_SECONDS, however busily they send. */
void lobby_sweep(lobby *entrance);
