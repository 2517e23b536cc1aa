/* The info file through which `%tensorboard` and `tensorboard.notebook` find a running server. */
#pragma once

#include "server/answers/request.h"

/* Clears the files of tbserves that were killed, and writes this one's. `arguments` are the whole
 * command line after the program's name. Returns its path, or NULL, having warned. */
char *notebook_announce(const site *here, int port, char **arguments);

/* Removes the file and frees the path. Accepts NULL. */
void notebook_withdraw(char *path);
