#pragma once

#include <stdbool.h>

typedef struct {
    int fd, port;
    char address[64]; /* Numeric. */
    bool is_loopback, is_wildcard;
    bool owns_localhost;     /* No one else can answer under that name. */
    const char *socket_path; /* Instead of the address; borrowed. */
} listener;

enum {
    LISTEN_DEFAULT_PORT = 6006,
    PORT_FIRST_FREE = -1, /* From that on. */
};

/* `host` is a name or address, or NULL for every interface. Returns NULL, or a message that the
 * caller frees. */
char *listen_on(const char *host, int port, listener *out);

/* The same on a Unix socket that only this user may open. It replaces one that no one serves. */
char *listen_on_socket(const char *path, listener *out);
