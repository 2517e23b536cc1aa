/* Recognises the files of profiler captures, and reads them by their format. */
#pragma once

#include "ingest/profiles/reading.h"
#include "store/source.h"

typedef enum {
    FORMAT_NONE,
    FORMAT_ASCEND,
    FORMAT_CHROME,
    FORMAT_XPLANE,
} capture_format;

/* Whether a file of this name in this folder is a capture, and in which role. */
bool capture_role(const char *folder_path, const char *name, file_role *role);

/* By its ending alone. */
capture_format capture_format_of(const char *path);

/* The length of the part of a folder's path that names the run of the captures in it. */
size_t capture_run_length(const char *folder_path);

/* Either a profile or an error, which the caller frees. */
typedef struct {
    profile *made;
    char *error;
    bool is_cut_off;
} capture_result;

/* Only an Ascend capture has several paths. */
capture_result capture_read(const GPtrArray *paths, reading_control *control);

/* Whether the file is whole and holds no operation or step. */
bool capture_is_empty(const char *path, uint64_t size);
