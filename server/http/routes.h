/* The one table of what the server answers. */
#pragma once

#include "server/answers/answer.h"

typedef enum {
    ROUTE_WAITS =
        1, /* For the first load and a pending answer, unless the request says partial=1. */
    ROUTE_GET = 2,
    ROUTE_POST = 4,
    ROUTE_EVENTS = 8,    /* The stream of notices; it has no `answer`. */
    ROUTE_RAW_BODY = 16, /* The body, whatever its type, is the parameter `request`. */
} route_flag;

typedef struct {
    const char *path;
    answer *(*answer)(request *asked);
    unsigned flags;
    const char
        *parameters; /* All that it accepts. NULL ignores unknown ones, as TensorBoard does. */
    data_kind kind;  /* Passed on in the request. */
} route;

/* Ignores a trailing slash. Returns NULL if there is no such route. */
const route *routes_find(const char *path);

/* The table, which ends with a NULL path. */
const route *routes_all(void);
