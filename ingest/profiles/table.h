/* Reads a CSV file by the names of its columns, as a profiler or a spreadsheet has written it. */
#pragma once

#include "ingest/profiles/reading.h"

typedef struct {
    /* Separated by '|', in lower case, with letters and digits only, and without "(us)". */
    const char *names;
    const char *required; /* What to call it if it is missing; NULL if it may be. */
} table_column;

typedef struct table table;

/* Calls `add_row` for each row of the open file that is below the header and not blank.
 * `columns` ends with one that has no names. */
void table_read(reading *job, const table_column *columns,
                void (*add_row)(table *row, void *context), void *context);

/* The current row's cell: "" if it is absent or "N/A". A repeated column's are joined by '|'. */
const char *table_text(const table *row, size_t column);

/* NaN for "". Text that is no number, or could be either of two, fails the reading. */
double table_number(table *row, size_t column);

/* The same without loss. Returns false for "", and for a time that has lost its last digits. */
bool table_time(table *row, size_t column, exact_time *time);

/* Of a repeated column: the sum of those numbers that lie from 0 to `most`. */
double table_sum(table *row, size_t column, double most);

/* Fails the reading, naming the row and the column. */
void table_fail(table *row, size_t column, const char *why);
