/* What `export`, `summary` and `profile` share: flags that become a request, as a URL's parameters
 * do. */
#pragma once

#include "server/answers/answer.h"
#include "server/answers/selection.h"
#include "server/cli/session.h"

/* A flag whose values become the parameter of the same name. */
typedef struct {
    const char *name, *help, *placeholder;
} query_flag;

typedef struct {
    const char *name, *summary;
    const query_flag *flags;
    bool selects_scalars; /* It has the API's selection as flags too. */

} query_command;

typedef struct {
    session opened;
    request *asked;
    bool has_errors; /* Among the findings: the output may be incomplete. */
} query;

/* Parses the command's flags, which end with a NULL name. Returns false, having said
 * why, if the command line is wrong. */
bool query_open(query *made, char **arguments, const query_command *command);
void query_clear(query *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(query, query_clear)

/* Loads the selected runs, and reports on standard error whatever is missing from them. Returns
 * false, having said why, if the request is wrong or selects nothing. */
bool query_load(query *made);

/* Writes the answer to the file, or to standard output if that is NULL, and frees it. Returns the
 * exit status. */
int query_write(const query *made, answer *reply, const char *path);

/* The exit status for a query that went no further. */
int query_failure(const query *made);
