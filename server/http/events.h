/* /api/v1/events: server-sent notices of what has changed. */
#pragma once

#include "server/answers/request.h"
#include "server/http/waiting_room.h"

/* An idle stream sends a notice at the first wake after this long. That tells the page that the
 * tunnel is alive, and the server that the page is. */
enum {
    EVENTS_HEARTBEAT_US = 19 * G_USEC_PER_SEC
};

enum MHD_Result events_respond(struct MHD_Connection *connection, const site *here,
                               waiting_room *room);
