/* The tags of one file, and what their metadata says. It lasts as long as the file is followed. */
#pragma once

#include "ingest/events/wire.h"
#include "store/kind.h"

#include <glib.h>

typedef struct tag_entry tag_entry;
typedef struct staging staging;

struct tag_entry {
    span bytes;
    tag_entry *successor; /* The tag that followed this one last time. */
    staging *staged;      /* During a read: see event_loader.c. */
    char *name;           /* Reference-counted. */

    /* What the first value with metadata in this file declared; KIND_NO_METADATA until then. */
    data_kind declared;
    /* The run's first declaration, where it is known to differ or to come later. */
    data_kind inherited;
    bool has_inherited;
    /* Bit k: values without metadata were taken to be of kind k. */
    unsigned assumed_kinds;
    uint8_t copy[];
};

typedef struct {
    GHashTable *entries; /* A set, found by `bytes`. */
    tag_entry *previous;
    bool has_assumptions;
} tag_table;

tag_table *tag_table_new(void);
/* A table for reading a file again, which keeps only what `previous` was told to inherit. */
tag_table *tag_table_renew(const tag_table *previous);
void tag_table_free(tag_table *unused);

/* These two return NULL for a new tag beyond the limits. */
tag_entry *tag_table_intern(tag_table *table, span bytes);

static inline tag_entry *tag_table_next(tag_table *table, span bytes)
{
    tag_entry *guess = table->previous ? table->previous->successor : NULL;
    if (!guess || !span_equals(guess->bytes, bytes)) {
        guess = tag_table_intern(table, bytes);
        if (table->previous)
            table->previous->successor = guess;
    }
    return table->previous = guess;
}

/* A value without metadata inherits the tag's first metadata in the run. Files are read in any
 * order, so each assumes that its own comes first, and is read again if that proves wrong.
 *
 * `tables` are a run's, in file order. For each that assumed wrongly, sets its place in
 * `corrected` to a new table to read the file with; the other places are left alone. */
void tag_tables_check_assumptions(tag_table *const *tables, size_t count, tag_table **corrected);
