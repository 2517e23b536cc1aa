/* Writes for people. Names come from files, so control characters never reach the terminal. */
#pragma once

#include "store/findings/finding.h"

#include <stdio.h>

/* Writes "tbserve: " and one line to standard error. */
void terminal_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Writes the findings that are at least as grave as `mildest`. Returns how many are errors. */
size_t terminal_print_findings(FILE *out, const GPtrArray *findings, severity mildest);

/* Returns the text with '?' for each control character. The caller frees it. */
char *terminal_printable(const char *text);

/* The columns that printable text takes. */
size_t terminal_width(const char *text);
