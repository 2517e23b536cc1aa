/* What this process may use of the machine. */
#pragma once

#include <stdint.h>

/* One for each CPU that it may run on, up to `most`. */
int machine_threads(int most);

/* Bytes: the machine's, or the tightest limit of the process's cgroups and those above them.
 * `root` is "/", except in tests. */
uint64_t machine_memory(const char *root);
