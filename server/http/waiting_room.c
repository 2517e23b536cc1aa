#include "server/http/waiting_room.h"

void waiting_room_init(waiting_room *room)
{
    *room = (waiting_room){.parked = g_ptr_array_new()};
    g_mutex_init(&room->lock);
}

void waiting_room_clear(waiting_room *room)
{
    g_ptr_array_unref(room->parked);
    g_mutex_clear(&room->lock);
}

uint64_t waiting_room_ticket(waiting_room *room)
{
    g_mutex_lock(&room->lock);
    uint64_t ticket = room->wakes;
    g_mutex_unlock(&room->lock);
    return ticket;
}

parking waiting_room_park(waiting_room *room, struct MHD_Connection *connection, uint64_t ticket)
{
    g_mutex_lock(&room->lock);
    parking outcome = room->closed            ? ROOM_CLOSED
                      : room->wakes == ticket ? ROOM_PARKED
                                              : ROOM_LOOK_AGAIN;
    if (outcome == ROOM_PARKED) {
        MHD_suspend_connection(connection);
        g_ptr_array_add(room->parked, connection);
    }
    g_mutex_unlock(&room->lock);
    return outcome;
}

void waiting_room_wake(waiting_room *room)
{
    g_mutex_lock(&room->lock);
    room->wakes++;
    for (size_t i = 0; i < room->parked->len; i++)
        MHD_resume_connection(room->parked->pdata[i]);
    g_ptr_array_set_size(room->parked, 0);
    g_mutex_unlock(&room->lock);
}

void waiting_room_close(waiting_room *room)
{
    g_mutex_lock(&room->lock);
    room->closed = true;
    g_mutex_unlock(&room->lock);
    waiting_room_wake(room);
}
