/* Asks the kernel who is at the other end of a connection. */
#pragma once

#include <stdbool.h>

/* Whether a live socket of this process's user is. False if it is remote, or cannot be told. */
bool peer_is_own_user(int fd);

/* Whether that works here, tried on a connection to ourselves. */
bool peer_owners_are_known(void);
