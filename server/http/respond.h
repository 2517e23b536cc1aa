/* Sends answers and assets: headers, ETags, gzip, streaming. */
#pragma once

#include "server/answers/answer.h"
#include "server/http/assets.h"

#include <microhttpd.h>

/* The one inline style that pages may have, for a visitor who may not fetch the style sheet. */
#define RESPOND_INLINE_STYLE                                                                       \
    "body{max-width:34em;margin:15vh auto;padding:0 1em;font:15px/1.5 "                            \
    "system-ui,sans-serif}h1{font-size:1.3em}input,button{padding:.3em .7em;font:inherit}"
#define RESPOND_INLINE_STYLE_HASH "'sha256-WPR2+K5a7HjVorjUzAnOZXH0jpB9+knqRckp30JwUKc='"

/* "" if it is absent. */
const char *request_header(struct MHD_Connection *connection, const char *name);

typedef struct {
    const char *name, *value; /* Left out if the value is NULL. */
} extra_header;

/* Takes the answer. `cacheable` is false for a POST, whose URL does not say what was asked. */
enum MHD_Result respond_with_answer(struct MHD_Connection *connection, const site *here,
                                    answer *reply, bool cacheable, extra_header extra);

/* Redirects to the path with a last slash, where the page's relative URLs work, and without its
 * query, which may hold the token. `cookie` may be NULL. */
enum MHD_Result respond_with_page_address(struct MHD_Connection *connection, const char *path,
                                          const char *cookie);

enum MHD_Result respond_with_asset(struct MHD_Connection *connection, const asset *file);

/* Adds the headers that every response has, queues it, and releases it. */
enum MHD_Result respond_with(struct MHD_Connection *connection, unsigned status,
                             const char *content_type, struct MHD_Response *response);

/* For content callbacks: moves bytes of `pending`, from *sent on, into `buffer`, and empties
 * `pending` once all have gone. */
ssize_t respond_drain(GString *pending, size_t *sent, char *buffer, size_t room);
