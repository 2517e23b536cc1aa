/* What every command starts from: the flags they share, and a store to load the logdir into. */
#pragma once

#include "server/answers/selection.h"

typedef struct {
    site site;
    digest digests[KIND_COUNT];
    ingest_options ingest;
    GArray *roots;
    char *logdir, *resolved_logdir;
    char **include, **exclude;
    const name_filter *only_runs; /* May be set, to load no others. */
    size_t most_profile_bytes;
    bool supersede;
} session;

typedef struct {
    const char *name, *summary;
    /* Beside the shared ones. Text flags use G_OPTION_ARG_FILENAME, which takes any bytes in any
     * locale. */
    const GOptionEntry *flags;

} command_help;

/* Parses the command line. Returns false, having said why, if it is wrong. --help and --version
 * print and exit. */
bool session_open(session *opened, char **arguments, const command_help *command);
/* Opens another logdir, with the limits of `model` and none of its filters. */
void session_open_beside(session *opened, const session *model, const char *logdir);
void session_clear(session *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(session, session_clear)

/* Loads the logdir, in place of anything loaded before, for a command that then exits. */
void session_load(session *opened);

GPtrArray *session_diagnose(const session *opened);
