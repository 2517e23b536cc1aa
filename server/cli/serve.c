/* `tbserve serve`. The main thread only waits: for signals, commits and timers. */
#include "ingest/profiles/cache.h"
#include "server/cli/banner.h"
#include "server/cli/commands.h"
#include "server/cli/inspect.h"
#include "server/cli/notebook.h"
#include "server/cli/serve_flags.h"
#include "server/cli/terminal.h"
#include "server/cli/token.h"
#include "server/http/events.h"
#include "server/http/http.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    /* Notices to pages are at least this far apart; the first after a pause goes at once. */
    WAKE_SPACING_US = 200000,
    IDLE_WAKE_US = EVENTS_HEARTBEAT_US + G_USEC_PER_SEC,
    STOP_SECONDS = 5,
};

#define CLEAR_LINE "\r\033[K"

typedef struct {
    session *opened;
    http_server *http;
    int commits, profiles, signals;
    gint64 started_at, woken_at, active_at;
    uint64_t activity;
    bool loading, wake_is_owed, awaits_scalars;
} supervisor;

static void note_commit(void *context)
{
    eventfd_write(((supervisor *)context)->commits, 1);
}

static void note_profile(void *context)
{
    eventfd_write(((supervisor *)context)->profiles, 1);
}

static void show_progress(ingest_progress progress)
{
    g_autofree char *read = g_format_size(progress.bytes_read);
    g_autofree char *total = g_format_size(progress.bytes_total);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, CLEAR_LINE "Loading: %s of %s", read, total);
}

static void report_load(supervisor *watch, store_status status, gint64 now)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, CLEAR_LINE "Loaded %" PRIu64 " points from %" PRIu64 " %s in %.2f s.\n",
                status.points, status.runs, status.runs == 1 ? "run" : "runs",
                (double)(now - watch->started_at) / G_USEC_PER_SEC);
    g_autoptr(GPtrArray) findings = session_diagnose(watch->opened);
    terminal_print_findings(stderr, findings, status.points ? SEVERITY_ERROR : SEVERITY_WARNING);
    watch->awaits_scalars = !status.points;
}

/* So that a complaint at start-up is not the terminal's last word once it no longer holds. */
static void report_first_scalars(supervisor *watch)
{
    fputs("Scalars have arrived, and are being served.\n", stderr);
    watch->awaits_scalars = false;
}

static gint64 next_wake(const supervisor *watch)
{
    return watch->woken_at +
           (watch->loading || watch->wake_is_owed ? WAKE_SPACING_US : IDLE_WAKE_US);
}

static void wake_if_due(supervisor *watch, bool is_urgent)
{
    gint64 now = g_get_monotonic_time();
    store_status status = store_get_status(watch->opened->site.data);
    bool load_ended = watch->loading && !status.loading;
    if (!is_urgent && !load_ended && now < next_wake(watch))
        return;

    ingest_progress progress = ingest_get_progress(watch->opened->site.loader);
    if (progress.activity != watch->activity)
        watch->active_at = now;
    watch->activity = progress.activity;
    watch->loading = status.loading;
    watch->woken_at = now;
    watch->wake_is_owed = false;
    http_wake(watch->http, now - watch->active_at);
    if (load_ended)
        report_load(watch, status, now);
    else if (status.loading)
        show_progress(progress);
    else if (watch->awaits_scalars && status.points)
        report_first_scalars(watch);
}

static void supervise(supervisor *watch)
{
    for (;;) {
        struct pollfd waited[] = {{.fd = watch->signals, .events = POLLIN},
                                  {.fd = watch->commits, .events = POLLIN},
                                  {.fd = watch->profiles, .events = POLLIN}};
        gint64 timeout_ms = (next_wake(watch) - g_get_monotonic_time()) / 1000 + 1;
        poll(waited, G_N_ELEMENTS(waited), (int)MAX(timeout_ms, 0));
        if (waited[0].revents)
            return;
        eventfd_t count;
        watch->wake_is_owed |= eventfd_read(watch->commits, &count) == 0;
        wake_if_due(watch, eventfd_read(watch->profiles, &count) == 0);
    }
}

/* Call before any thread starts, so that all inherit the mask. */
static int catch_signals(void)
{
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    sigprocmask(SIG_BLOCK, &stopping, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &stopping, SFD_CLOEXEC);
}

static void exit_at_once(int signal_number G_GNUC_UNUSED)
{
    _exit(EXIT_SUCCESS);
}

static int serve(session *opened, const listener *bound, const access_policy *policy,
                 char **arguments)
{
    gint64 now = g_get_monotonic_time();
    supervisor watch = {opened,
                        .commits = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                        .profiles = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                        .signals = catch_signals(),
                        .started_at = now,
                        .woken_at = now,
                        .active_at = now,
                        .loading = true};
    opened->ingest.committed = note_commit;
    opened->ingest.context = &watch;
    opened->site.profiles = profile_cache_new(opened->most_profile_bytes, note_profile, &watch);
    opened->site.loader = ingest_start(opened->site.data, &opened->ingest);
    watch.http = http_start(&opened->site, policy, bound->fd);
    if (watch.http) {
        char *info_file =
            bound->socket_path ? NULL : notebook_announce(&opened->site, bound->port, arguments);
        banner_print(bound, &opened->site, policy);
        supervise(&watch);
        notebook_withdraw(info_file);
        http_stop(watch.http);
    } else {
        terminal_complain("cannot start the HTTP server; check ulimit -n and ulimit -u");
    }
    if (bound->socket_path)
        unlink(bound->socket_path);
    /* There is nothing to save, so a thread stuck on a dead mount need not be waited for. */
    (void)signal(SIGALRM, exit_at_once);
    alarm(STOP_SECONDS);
    ingest_stop(opened->site.loader);
    g_clear_pointer(&opened->site.profiles, profile_cache_free);
    return watch.http ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_serve(char **arguments)
{
    g_auto(serve_flags) flags = {0};
    g_auto(session) opened = {0};
    bool is_named = arguments[1] && g_str_equal(arguments[1], "serve");
    if (!serve_flags_parse(&flags, &opened, arguments + is_named))
        return EXIT_USAGE;
    if (flags.inspect)
        return inspect_logdir(&opened, flags.inspected_tag);

    listener bound;
    g_autofree char *failure = flags.socket_path ? listen_on_socket(flags.socket_path, &bound)
                                                 : listen_on(flags.host, flags.port, &bound);
    if (failure) {
        terminal_complain("%s", failure);
        return EXIT_FAILURE;
    }
    bool is_kept;
    g_autofree char *token = flags.is_open ? g_strdup("unused") : token_get(&is_kept);
    access_policy policy = {token, flags.allowed_hosts, flags.requires_token, flags.is_open};
    access_prepare(&policy, &bound);
    return serve(&opened, &bound, &policy, arguments + 1);
}
