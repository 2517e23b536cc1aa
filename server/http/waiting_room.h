/* Connections that wait, without a thread, for the store to change. */
#pragma once

#include <glib.h>
#include <microhttpd.h>
#include <stdbool.h>

typedef struct {
    GMutex lock;
    GPtrArray *parked;
    uint64_t wakes;
    bool closed;
} waiting_room;

void waiting_room_init(waiting_room *room);
void waiting_room_clear(waiting_room *room);

/* Take a ticket before looking at the store, so that a change just after is not slept through. */
uint64_t waiting_room_ticket(waiting_room *room);

typedef enum {
    ROOM_PARKED,
    ROOM_LOOK_AGAIN,
    ROOM_CLOSED,
} parking;

/* Only within a handler or a content callback, which is called again after the next wake. */
parking waiting_room_park(waiting_room *room, struct MHD_Connection *connection, uint64_t ticket);

void waiting_room_wake(waiting_room *room);

/* Wakes all for the last time: libmicrohttpd aborts if it is stopped with any suspended. */
void waiting_room_close(waiting_room *room);
