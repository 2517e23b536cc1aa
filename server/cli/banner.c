#include "server/cli/banner.h"

#include "server/cli/terminal.h"

static bool is_in_container(void)
{
    return g_file_test("/.dockerenv", G_FILE_TEST_EXISTS) ||
           g_file_test("/run/.containerenv", G_FILE_TEST_EXISTS) ||
           g_getenv("KUBERNETES_SERVICE_HOST");
}

static char *ssh_destination(void)
{
    g_auto(GStrv) session = g_strsplit(g_getenv("SSH_CONNECTION") ?: "", " ", -1);
    const char *user = g_get_user_name(), *host = g_get_host_name();
    const char *submit_host = g_getenv("SLURM_JOB_ID") ? g_getenv("SLURM_SUBMIT_HOST") : NULL;
    if (submit_host && !g_str_equal(submit_host, host))
        return g_strdup_printf("-J %s@%s %s@%s", user, submit_host, user, host);
    if (g_strv_length(session) == 4 && !g_str_equal(session[3], "22"))
        return g_strdup_printf("-p %s %s@%s", session[3], user, host);
    return g_strdup_printf("%s@%s", user, host);
}

void banner_print(const listener *bound, const site *here)
{
    g_autofree char *address =
        g_strdup_printf(strchr(bound->address, ':') ? "[%s]" : "%s", bound->address);
    const char *target = bound->is_wildcard ? "127.0.0.1" : address;
    const char *host = bound->is_wildcard                  ? g_get_host_name()
                       : g_str_equal(address, "127.0.0.1") ? "localhost"
                                                           : address;
    g_autofree char *destination = ssh_destination();
    g_autofree char *shown = terminal_printable(here->resolved_logdir);
    printf("tbserve " TBSERVE_VERSION " serves %s at http://%s:%d%s/\n", shown, host, bound->port,
           here->path_prefix);
    printf("From another machine: ssh -N -L %d:%s:%d %s\n", bound->port, target, bound->port,
           destination);
    if (bound->is_loopback && is_in_container())
        printf(
            "This is a container: to reach it from outside, add --bind_all and publish port %d.\n",
            bound->port);
    fflush(stdout);
}
