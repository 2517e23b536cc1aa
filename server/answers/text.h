/* The writer for bulk JSON and CSV, which would be too slow and too large as a jansson tree. */
#pragma once

#include "server/answers/number.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* How NaN and the infinities are spelled. */
typedef enum {
    SPELL_JSON,   /* "NaN", "Infinity", "-Infinity", in quotes. */
    SPELL_CSV,    /* The same without quotes. */
    SPELL_PYTHON, /* nan, inf, -inf */
    SPELL_PROMETHEUS,
} spelling;

char *text_write_non_finite(char *at, double value, spelling style);

static inline char *text_write_double(char *at, double value, spelling style)
{
    return isfinite(value) ? number_write_double(at, value)
                           : text_write_non_finite(at, value, style);
}

/* For loops: reserve room, write through the pointer, then commit its new position. */
static inline char *text_reserve(GString *out, size_t bytes)
{
    size_t length = out->len;
    if (length + bytes >= out->allocated_len)
        g_string_set_size(out, length + bytes)->len = length;
    return out->str + length;
}

static inline void text_commit(GString *out, char *end)
{
    *end = '\0';
    out->len = (size_t)(end - out->str);
}

static inline void text_add(GString *out, const char *text)
{
    size_t size = strlen(text);
    text_commit(out, mempcpy(text_reserve(out, size), text, size));
}

/* Each of these writes `before`, then the value. */

static inline void text_double(GString *out, const char *before, double value, spelling style)
{
    text_add(out, before);
    text_commit(out, text_write_double(text_reserve(out, NUMBER_BYTES), value, style));
}

static inline void text_integer(GString *out, const char *before, int64_t value)
{
    text_add(out, before);
    text_commit(out, number_write_integer(text_reserve(out, NUMBER_BYTES), value));
}

static inline void text_count(GString *out, const char *before, uint64_t value)
{
    text_integer(out, before, (int64_t)value);
}

/* The text must be UTF-8, as all names in the store are. */
void text_json_string(GString *out, const char *before, const char *text);

/* Text that a spreadsheet would run as a formula, or that begins with an apostrophe, gets an
 * apostrophe in front. Removing one leading apostrophe therefore restores any text. */
void text_csv_cell(GString *out, const char *before, const char *text);
