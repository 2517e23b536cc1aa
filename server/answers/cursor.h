/* The `cursor` parameter: asks for only what has changed since an earlier answer. */
#pragma once

#include "server/answers/request.h"

/* Store versions. `after` is 0 to start afresh; `until` is 0 if the request has no cursor. */
typedef struct {
    uint64_t after, until;
} cursor_span;

/* If the request has a cursor, writes the JSON members "cursor", "reset" and "removed", each
 * followed by a comma. */
cursor_span cursor_open(request *asked, GString *out);
