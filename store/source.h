/* What ingest tells the store about one file. */
#pragma once

#include "store/kind.h"
#include "store/segment.h"

enum {
    MOST_TAGS_IN_FILE = 200000,
    LONGEST_TAG_BYTES = 16 << 10,
    /* What ingest and the store keep for a file, and for a file's part of a series. */
    SOURCE_BYTES = 2500,
    SEGMENT_BYTES = 1000,
};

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
    double start;            /* The first event's wall time; infinite before there is one. */
    bool is_starved;         /* The memory limit stopped its reading. */
    uint64_t unnamed_values; /* Skipped for having too many, or too long, tags. */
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
    uint64_t charged;     /* To the memory budget, until it is committed. */
    bool replaces;        /* The file was read from its start: what it held before goes. */
    GArray *segments;     /* Of tagged_segment. */
    bool restarted;       /* The read passed a SessionLog.START, */
    int64_t restart_step; /* the lowest at this step. */
} source_update;

source_update *source_update_new(void);
void source_update_free(source_update *update);

/* Files are ordered by start, then name. */
int source_order(double a_start, const char *a_path, double b_start, const char *b_path);
