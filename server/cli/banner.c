#include "server/cli/banner.h"

#include "server/cli/account.h"
#include "server/cli/terminal.h"
#include "server/http/peer.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_in_container(void)
{
    return g_file_test("/.dockerenv", G_FILE_TEST_EXISTS) ||
           g_file_test("/run/.containerenv", G_FILE_TEST_EXISTS) ||
           g_getenv("KUBERNETES_SERVICE_HOST");
}

static char *ssh_destination(void)
{
    g_auto(GStrv) session = g_strsplit(g_getenv("SSH_CONNECTION") ?: "", " ", -1);
    const char *user = account_name(), *host = g_get_host_name();
    const char *submit_host = g_getenv("SLURM_JOB_ID") ? g_getenv("SLURM_SUBMIT_HOST") : NULL;
    if (submit_host && !g_str_equal(submit_host, host))
        return g_strdup_printf("-J %s@%s %s@%s", user, submit_host, user, host);
    if (g_strv_length(session) == 4 && !g_str_equal(session[3], "22"))
        return g_strdup_printf("-p %s %s@%s", session[3], user, host);
    return g_strdup_printf("%s@%s", user, host);
}

/* Slurm's output files and systemd's journal are logs, which others may read. */
static bool output_is_log(void)
{
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) != 0)
        return true;
    g_autofree char *identity =
        g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return (S_ISREG(status.st_mode) && status.st_mode & 077) ||
           !g_strcmp0(g_getenv("JOURNAL_STREAM"), identity);
}

static void print_who_gets_in(const listener *bound, const access_policy *policy, bool shows_token)
{
    if (policy->is_open)
        printf("With --no_auth, %s can read these logs.\n",
               bound->socket_path   ? "whoever can open the socket"
               : bound->is_loopback ? "every user of this machine"
                                    : "everyone who can reach this port");
    else if (!bound->socket_path && !policy->requires_token && !peer_owners_are_known())
        puts("Your connections cannot be told from other users' here, so you need the token too.");
    if (!policy->is_open && !shows_token)
        puts("The token is not written to a log; `tbserve token` prints it.");
}

void banner_print(const listener *bound, const site *here, const access_policy *policy)
{
    bool shows_token = !policy->is_open && !output_is_log();
    g_autofree char *token = g_uri_escape_string(shows_token ? policy->token : "", NULL, false);
    g_autofree char *address =
        g_strdup_printf(strchr(bound->address, ':') ? "[%s]" : "%s", bound->address);
    const char *host = bound->is_wildcard                            ? g_get_host_name()
                       : bound->socket_path || bound->owns_localhost ? "localhost"
                                                                     : address;
    g_autofree char *target =
        bound->socket_path
            ? g_canonicalize_filename(bound->socket_path, NULL)
            : g_strdup_printf("%s:%d", bound->is_wildcard ? "127.0.0.1" : address, bound->port);
    int port = bound->socket_path ? LISTEN_DEFAULT_PORT : bound->port;
    g_autofree char *destination = ssh_destination();
    g_autofree char *shown = terminal_printable(here->resolved_logdir);
    printf("tbserve " TBSERVE_VERSION " serves %s %s http://%s:%d%s/%s%s\n", shown,
           bound->socket_path ? "on a socket; through the tunnel below, it is at" : "at", host,
           port, here->path_prefix, shows_token ? "?token=" : "", token);
    printf("From another machine: ssh -N -L %d:%s %s\n", port, target, destination);
    print_who_gets_in(bound, policy, shows_token);
    if (bound->is_loopback && is_in_container())
        printf(
            "This is a container: to reach it from outside, add --bind_all and publish port %d.\n",
            bound->port);
    fflush(stdout);
}
