/* Recognises profiler captures, so that a run which holds one is not called empty. */
#pragma once

#include "store/source.h"

/* Whether a file of this name in this folder is a capture, and in which role. */
bool capture_role(const char *folder_path, const char *name, file_role *role);

/* The length of the part of a folder's path that names the run of the captures in it. */
size_t capture_run_length(const char *folder_path);

/* Whether the capture is whole and holds no operation. */
bool capture_is_empty(const char *path, uint64_t size);
