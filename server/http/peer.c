#include "server/http/peer.h"

#include <glib.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    USUAL_OVERFLOW_UID = 65534
};

/* An IPv4 address is held in its IPv6 form, since either end may be a socket of either family. */
typedef struct {
    struct in6_addr address;
    uint32_t port;
} endpoint;

static endpoint make_endpoint(int family, const void *address, uint16_t port)
{
    endpoint made = {.address.s6_addr = {[10] = 0xff, [11] = 0xff}, .port = port};
    size_t size = family == AF_INET ? sizeof(struct in_addr) : sizeof made.address;
    memcpy(made.address.s6_addr + sizeof made.address - size, address, size);
    return made;
}

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_name;

static endpoint endpoint_of(const socket_name *name)
{

    return name->any.sa_family == AF_INET
               ? make_endpoint(AF_INET, &name->v4.sin_addr, name->v4.sin_port)
               : make_endpoint(AF_INET6, &name->v6.sin6_addr, name->v6.sin6_port);
}

static bool endpoints_equal(endpoint a, endpoint b)
{
    return a.port == b.port && IN6_ARE_ADDR_EQUAL(&a.address, &b.address);
}

static bool is_loopback(const struct in6_addr *address)
{
    return IN6_IS_ADDR_LOOPBACK(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) && address->s6_addr[12] == IN_LOOPBACKNET);
}

/* In a user namespace, every user from outside appears as the overflow uid. */
static bool is_own_uid(uid_t uid)
{
    g_autofree char *text = NULL;
    if (uid != geteuid())
        return false;
    return uid != (g_file_get_contents("/proc/sys/kernel/overflowuid", &text, NULL, NULL)
                       ? g_ascii_strtoull(text, NULL, 10)
                       : USUAL_OVERFLOW_UID);
}

static bool look_up(endpoint client, endpoint server, struct inet_diag_msg *found)
{
    size_t skipped = IN6_IS_ADDR_V4MAPPED(&client.address) ? 12 : 0;
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {{sizeof question, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST},
                  {.sdiag_family = skipped ? AF_INET : AF_INET6,
                   .sdiag_protocol = IPPROTO_TCP,
                   .idiag_states = UINT32_MAX,
                   .id = {(uint16_t)client.port, (uint16_t)server.port,
                          .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
    memcpy(question.body.id.idiag_src, client.address.s6_addr + skipped,
           sizeof client.address - skipped);
    memcpy(question.body.id.idiag_dst, server.address.s6_addr + skipped,
           sizeof server.address - skipped);
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } reply = {0};
    struct sockaddr_nl sender = {.nl_pid = 1};
    socklen_t size = sizeof sender;
    int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_SOCK_DIAG);
    if (fd < 0)
        return false;
    bool answered =
        send(fd, &question, sizeof question, 0) == sizeof question &&
        recvfrom(fd, &reply, sizeof reply, 0, (struct sockaddr *)&sender, &size) == sizeof reply;
    close(fd);
    *found = reply.body;
    return answered && sender.nl_pid == 0 && reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
}

bool peer_is_own_user(int fd)
{
    socket_name near = {.v6 = {0}}, far = {.v6 = {0}};
    socklen_t near_size = sizeof near, far_size = sizeof far;
    if (getsockname(fd, &near.any, &near_size) != 0 || getpeername(fd, &far.any, &far_size) != 0)
        return false;
    if (near.any.sa_family == AF_UNIX) {
        struct ucred peer;
        socklen_t size = sizeof peer;
        return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && is_own_uid(peer.uid);
    }
    endpoint client = endpoint_of(&far), server = endpoint_of(&near);
    struct inet_diag_msg found;
    if (!is_loopback(&client.address) || !look_up(client, server, &found))
        return false;
    /* With no such connection, the kernel offers a listener on that port. A closed socket has no
     * inode, and seems to be root's. */
    return endpoints_equal(client, make_endpoint(found.idiag_family, found.id.idiag_src,
                                                 found.id.idiag_sport)) &&
           endpoints_equal(server, make_endpoint(found.idiag_family, found.id.idiag_dst,
                                                 found.id.idiag_dport)) &&
           found.idiag_inode && is_own_uid(found.idiag_uid);
}

bool peer_owners_are_known(void)
{
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    /* A socket may connect to itself, which needs no listener. */
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool known = fd >= 0 && bind(fd, (struct sockaddr *)&address, size) == 0 &&
                 getsockname(fd, (struct sockaddr *)&address, &size) == 0 &&
                 connect(fd, (struct sockaddr *)&address, size) == 0 && peer_is_own_user(fd);
    if (fd >= 0)
        close(fd);
    return known;
}
