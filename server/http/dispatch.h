/* Takes a request that has been let in to its asset or route. */
#pragma once

#include "server/http/routes.h"
#include "server/http/waiting_room.h"

#include <stdatomic.h>

enum {
    DISPATCH_STALL_SECONDS = 30
};

typedef struct {
    const site *site;
    waiting_room room;
    atomic_bool stalled; /* The first load has made no progress for DISPATCH_STALL_SECONDS. */
} dispatcher;

/* Responds, or parks the connection, to be called again for it after the next wake. */
enum MHD_Result dispatch(dispatcher *desk, struct MHD_Connection *connection, const char *path,
                         const char *method, request *asked);
