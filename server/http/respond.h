/* Sends answers and assets: headers, ETags, gzip, streaming. */
#pragma once

#include "server/answers/answer.h"
#include "server/http/assets.h"

#include <microhttpd.h>

/* Takes the answer. `cacheable` is false for a POST, whose URL does not say what was asked.
 * `allow` is the Allow header, or NULL. */
enum MHD_Result respond_with_answer(struct MHD_Connection *connection, const site *here,
                                    answer *reply, bool cacheable, const char *allow);

/* Redirects to the folder of that name, where the page's relative URLs work. */
enum MHD_Result respond_with_slash_added(struct MHD_Connection *connection, const char *path);

enum MHD_Result respond_with_asset(struct MHD_Connection *connection, const asset *file);

/* Adds the headers that every response has, queues it, and releases it. */
enum MHD_Result respond_with(struct MHD_Connection *connection, unsigned status,
                             const char *content_type, struct MHD_Response *response);

/* For content callbacks: moves bytes of `pending`, from *sent on, into `buffer`, and empties
 * `pending` once all have gone. */
ssize_t respond_drain(GString *pending, size_t *sent, char *buffer, size_t room);
