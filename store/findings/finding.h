/* Something missing, skipped or hidden, with its fix (docs/troubleshooting.md). */
#pragma once

#include <glib.h>

typedef enum {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
} severity;

typedef struct {
    const char *code; /* A literal. */
    severity severity;
    /* Findings with one code, severity and cause are told as one. */
    int cause;
    char *run, *path; /* Either may be NULL. */
    char *message, *fix;
    /* Of a merged finding: every run it concerns, and how many findings it stands for. */
    GPtrArray *runs;
    size_t count;
} finding;

GPtrArray *findings_new(void);

/* Adds a copy of `what`, with the formatted message. Its texts may hold any bytes. */
void findings_add(GPtrArray *findings, const finding *what, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Returns a new array with one finding for each cause, the gravest first. */
GPtrArray *findings_merge(const GPtrArray *findings);

/* Adds `unreadable` for a file or folder that failed with `error`, an errno. `owner` and `mode`
 * are its own; a mode of 0 means that they are unknown. */
void findings_add_unreadable(GPtrArray *findings, finding where, int error, unsigned owner,
                             unsigned mode);

/* Adds `not_shown`. `plugin` is what TensorBoard calls the view. */
void findings_add_not_shown(GPtrArray *findings, finding where, const char *plugin);

const char *severity_name(severity level);
