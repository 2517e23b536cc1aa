/* The HTTP server, on threads of its own. */
#pragma once

#include "server/answers/request.h"

typedef struct http_server http_server;

/* Takes the listening socket and borrows the site. Returns NULL on failure. */
http_server *http_start(const site *here, int listening_fd);

/* Lets waiting requests and event streams look again. `stalled` says that the first load has made
 * no progress for HTTP_STALL_SECONDS, which turns the requests away. */
void http_wake(http_server *server, bool stalled);

enum {
    HTTP_STALL_SECONDS = 30
};

void http_stop(http_server *server);
