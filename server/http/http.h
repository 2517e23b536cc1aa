/* The HTTP server, on threads of its own. */
#pragma once

#include "server/http/access.h"

typedef struct http_server http_server;

/* Takes the listening socket, and borrows the site and the policy. Returns NULL on failure. */
http_server *http_start(const site *here, const access_policy *policy, int listening_fd);

/* Lets waiting requests and event streams look again. `stalled_us` is how long the first load has
 * made no progress. */
void http_wake(http_server *server, int64_t stalled_us);

void http_stop(http_server *server);
