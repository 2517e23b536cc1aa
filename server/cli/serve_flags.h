/* The command line of `tbserve serve`, which takes TensorBoard's. */
#pragma once

#include "server/cli/session.h"

typedef struct {
    char *host; /* NULL for every interface. */
    int port;
    char *socket_path, **allowed_hosts;
    gboolean inspect, requires_token, is_open;
    char *inspected_tag, *window_title, *path_prefix;
} serve_flags;

/* Opens the session, which borrows from the flags. Returns false, having said why, on a mistake. */
bool serve_flags_parse(serve_flags *flags, session *opened, char **arguments);
void serve_flags_clear(serve_flags *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(serve_flags, serve_flags_clear)
