/* Picks members out of a trace's JSON in place, and skips the rest.
 *
 * No JSON library will do: older Kineto files have bare words and control characters in them.
 * A function that returns false has either met the end of what it was reading, or set `problem`. */
#pragma once

#include "ingest/events/wire.h"

#include <glib.h>

enum {
    SCAN_DEEPEST = 200
};

typedef enum {
    SCAN_OK,
    SCAN_STARVED, /* The text ends here; there may be more of it. */
    SCAN_MALFORMED,
    SCAN_TOO_DEEP,
} scan_problem;

typedef struct {
    span text;
    scan_problem problem;
} json_scanner;

/* The next byte after any white space, without consuming it; or 0 with a problem. */
uint8_t scan_peek(json_scanner *in);

bool scan_expect(json_scanner *in, uint8_t wanted);

/* Any value as it is written, but a string without its quotes. */
bool scan_value(json_scanner *in, span *value);

/* Moves to the next element, or past `closing`. The opening bracket has been consumed. */
bool scan_element(json_scanner *in, bool is_first, uint8_t closing);

/* The same in an object, up to the member's value. */
bool scan_member(json_scanner *in, bool is_first, span *name);

/* Appends a string from scan_value, with its escapes resolved. */
void scan_append_text(GString *out, span value);

#define SPAN_IS(bytes, literal)                                                                    \
    (span_size(bytes) == sizeof(literal) - 1 && !memcmp((bytes).at, literal, sizeof(literal) - 1))
