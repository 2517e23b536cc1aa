#pragma once

#include "server/cli/session.h"

/* `--inspect`: loads the logdir and lists each run's series, or only those under `tag` if that is
 * not NULL. Returns the exit status. */
int inspect_logdir(session *opened, const char *tag);
