#pragma once

#include <stdbool.h>

typedef struct {
    int fd, port;
    char address[64]; /* Numeric. */
    bool is_loopback, is_wildcard;
} listener;

enum {
    PORT_FIRST_FREE = -1 /* From 6006 on. */
};

/* `host` is a name or address, or NULL for every interface. Returns NULL, or a message that the
 * caller frees. */
char *listen_on(const char *host, int port, listener *out);
