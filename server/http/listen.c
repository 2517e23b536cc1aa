#include "server/http/listen.h"

#include <errno.h>
#include <glib.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    PORTS_TRIED = 100,
};

/* Returns a descriptor, or a negative errno. */
static int bind_to(const struct addrinfo *address, int port)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -errno;
    const int on = 1, off = 0;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (address->ai_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    /* The port lies at the same place in both families. */
    ((struct sockaddr_in *)(void *)address->ai_addr)->sin_port = htons((uint16_t)port);
    if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int error = errno;
    close(fd);
    return -error;
}

/* Prefers IPv4 for a name, which every client tries, and IPv6 for the wildcard, which serves both.
 */
static int bind_to_any(const struct addrinfo *addresses, int preferred_family, int port)
{
    int fd = -EAFNOSUPPORT;
    for (int preferred = 1; preferred >= 0; preferred--)
        for (const struct addrinfo *one = addresses; one; one = one->ai_next)
            if ((one->ai_family == preferred_family) == preferred &&
                (fd == -EAFNOSUPPORT || fd == -EADDRNOTAVAIL))
                fd = bind_to(one, port);
    return fd;
}

static void describe(listener *bound)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char port[8] = "";
    getsockname(bound->fd, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, bound->address, sizeof bound->address, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    bound->port = (int)g_ascii_strtoll(port, NULL, 10);
    bound->is_loopback =
        g_str_has_prefix(bound->address, "127.") || g_str_equal(bound->address, "::1");
    bound->is_wildcard =
        g_str_equal(bound->address, "0.0.0.0") || g_str_equal(bound->address, "::");
}

/* A browser tries ::1 first for "localhost", so another user who listened there would be sent the
 * token. A socket that is bound and never listens keeps the place for as long as we run. */
static bool hold_ipv6_loopback(int port)
{
    struct sockaddr_in6 address = {AF_INET6, htons((uint16_t)port),
                                   .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    int fd = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return true;
    bool is_taken = errno == EADDRINUSE;
    close(fd);
    return !is_taken;
}

char *listen_on(const char *host, int port, listener *out)
{
    struct addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM}, *addresses;
    int unresolved = getaddrinfo(host, "0", &hints, &addresses);
    if (unresolved)
        return g_strdup_printf("cannot find the host \"%s\": %s", host, gai_strerror(unresolved));

    int first = port == PORT_FIRST_FREE ? LISTEN_DEFAULT_PORT : port, fd = -EADDRINUSE;
    int end = first + (port == PORT_FIRST_FREE ? PORTS_TRIED : 1);
    for (port = first; port < end && fd == -EADDRINUSE; port++)
        fd = bind_to_any(addresses, host ? AF_INET : AF_INET6, port);
    freeaddrinfo(addresses);
    if (fd == -EADDRINUSE)
        return g_strdup_printf("port %d is already in use; choose another with --port, or use "
                               "--port 0 for any free one",
                               first);
    if (fd < 0)
        return g_strdup_printf("cannot listen on %s, port %d: %s", host ? host : "all interfaces",
                               first, g_strerror(-fd));
    *out = (listener){.fd = fd};
    describe(out);
    out->owns_localhost = g_str_equal(out->address, "127.0.0.1") && hold_ipv6_loopback(out->port);
    return NULL;
}

static bool is_abandoned_socket(const struct sockaddr_un *address)
{
    struct stat status;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool abandoned = lstat(address->sun_path, &status) == 0 && S_ISSOCK(status.st_mode) &&
                     connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
                     errno == ECONNREFUSED;
    close(probe);
    return abandoned;
}

char *listen_on_socket(const char *path, listener *out)
{
    struct sockaddr_un address = {AF_UNIX};
    if (!*path ||
        g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
        return g_strdup_printf("a socket's path must have 1 to %zu bytes",
                               sizeof address.sun_path - 1);
    if (is_abandoned_socket(&address))
        unlink(path);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* The file takes the socket's mode, so it is never open to others. */
    if (fchmod(fd, 0600) == 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(fd, SOMAXCONN) == 0) {
        *out = (listener){.fd = fd, .socket_path = path};
        return NULL;
    }
    char *failure = g_strdup_printf("cannot listen on %s: %s", path,
                                    errno == EADDRINUSE ? "another server or file is there"
                                                        : g_strerror(errno));
    close(fd);
    return failure;
}
