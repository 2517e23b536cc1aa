/* Turns --logdir and --logdir_spec into arrays of logdir_root. */
#pragma once

#include "ingest/files/tree.h"

GArray *roots_from_logdir(const char *logdir);

/* `name:path,name:path`, with names optional. Returns NULL, having said why, if it is wrong. */
GArray *roots_from_spec(const char *spec);
