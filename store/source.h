/* What ingest tells the store about one file. */
#pragma once

#include "store/kind.h"
#include "store/segment.h"

typedef enum {
    ROLE_EVENTS,
    ROLE_MARKER, /* *.profile-empty */
    ROLE_PROFILE,
    ROLE_UNSUPPORTED_PROFILE,
} file_role;

/* What follows the last good record. */
typedef enum {
    TAIL_NONE,
    TAIL_HALF_RECORD,
    TAIL_ZEROS,
    TAIL_DAMAGED,
} tail_state;

/* What a file turns out to be when it holds no record. */
typedef enum {
    FOREIGN_NONE,
    FOREIGN_GIT_LFS,
    FOREIGN_GZIP,
    FOREIGN_TEXT,
    FOREIGN_BINARY,
} foreign_format;

typedef struct {
    uint64_t places, bytes, first_offset;
} skipped_bytes;

typedef struct {
    file_role role;
    int read_error; /* An errno, or 0. */
    unsigned owner, mode;
    uint64_t size, records;
    double modified;
    double start; /* The first event's wall time; infinite before there is one. */
    skipped_bytes damaged, oversized;
    tail_state tail;
    uint64_t tail_offset;
    bool disk_full;
    foreign_format foreign;
    bool profile_is_empty;
} source_facts;

typedef struct {
    char *tag; /* Reference-counted. */
    data_kind kind;
    segment *points;
} tagged_segment;

/* The outcome of one read of a file. */
typedef struct {
    source_facts facts;
    char *real_path;      /* Reference-counted; may be NULL if there are no segments. */
    bool replaces;        /* The file was read from its start: what it held before goes. */
    GArray *segments;     /* Of tagged_segment. */
    bool restarted;       /* The read passed a SessionLog.START, */
    int64_t restart_step; /* the lowest at this step. */
} source_update;

source_update *source_update_new(void);
void source_update_free(source_update *update);

/* Files are ordered by start, then name. */
int source_order(double a_start, const char *a_path, double b_start, const char *b_path);
