/* Reads a request's parameters from its URL and its body. */
#pragma once

#include "server/answers/request.h"

#include <microhttpd.h>

enum {
    FORM_LARGEST_BODY_BYTES = 8 << 20
};

/* `body` is JSON, a URL-encoded form or a multipart form, by its Content-Type; or NULL. A `raw` one
 * becomes the parameter `request` instead. */
void form_read(request *asked, struct MHD_Connection *connection, const GString *body, bool raw);
