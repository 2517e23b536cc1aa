/* The entries of one folder that matter to tbserve. Unrelated files cost no stat. */
#pragma once

#include "ingest/files/stamp.h"
#include "store/source.h"

#include <errno.h>

typedef enum {
    ENTRY_FOLDER,
    ENTRY_LOG,
    ENTRY_UNREADABLE,
    ENTRY_SPECIAL,   /* Named like a log, but a FIFO, socket or device. */
    ENTRY_PROJECTOR, /* Data that is named as not shown. */
    ENTRY_DEBUGGER,
    ENTRY_OTHER_LOGGER, /* Signs that explain an empty logdir. */
    ENTRY_ARCHIVE,
} entry_type;

typedef struct {
    char *name;
    entry_type type;
    file_role role; /* ENTRY_LOG */
    bool is_link;
    int error;            /* Why it, or its target, could not be examined; or 0. */
    file_identity target; /* Of a link to a folder. */
} folder_entry;

typedef struct {
    GArray *entries; /* Of folder_entry, by name. */
    size_t names_seen;
} listing;

/* Reads the folder open at `fd`, and closes it. Returns 0 or an errno. */
int listing_read(int fd, const char *path, listing *out);

listing listing_empty(void);
/* For a logdir that is itself a file: one log, with an empty name. */
listing listing_of_one_file(const char *path);

/* Returns NULL if there is no such entry. */
const folder_entry *listing_find(const listing *listed, const char *name);

/* An entry that cannot be examined just now stays what it was, so that its data stays loaded. */
void listing_keep_unreadable(listing *fresh, const listing *previous);

/* Whether an errno says that nothing is there, rather than that looking failed. */
static inline bool error_means_absent(int error)
{
    return error == ENOENT || error == ENOTDIR || error == ELOOP;
}

bool listings_equal(const listing *a, const listing *b);

/* Whether a regular file of this name would be a log. */
bool listing_wants_file(const char *folder_path, const char *name);

static inline bool entry_is_not_shown(const folder_entry *entry)
{
    return entry->type == ENTRY_PROJECTOR || entry->type == ENTRY_DEBUGGER;
}

/* Whether a regular file of this name would be reported as not shown. */
bool listing_reports_file(const char *folder_path, const char *name);

/* Whether one of the listing's links now leads somewhere else. */
bool listing_links_moved(const listing *listed, const char *path);
