#include "server/cli/serve_flags.h"

#include "server/cli/terminal.h"
#include "server/http/listen.h"

enum {
    LONGEST_INTERVAL_SECONDS = 365 * 24 * 3600
};

static const char SUMMARY[] = "Serves a dashboard and an API for TensorBoard logs.\n\n"
                              "Other commands, each with its own --help:\n"
                              "  tbserve doctor    Say what is missing or wrong in a logdir\n"
                              "  tbserve profile   Say where the time of a step goes\n"
                              "  tbserve export    Write scalars as CSV or JSON\n"
                              "  tbserve summary   Print last and best values\n"
                              "  tbserve token     Print the token for other users and machines";

static gboolean say_unneeded(const char *flag, const char *value G_GNUC_UNUSED,
                             void *unused G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    terminal_complain(
        "%s is not needed, and is ignored: tbserve follows every file and keeps every point", flag);
    return true;
}

#define UNNEEDED(name)                                                                             \
    {                                                                                              \
        name, 0, G_OPTION_FLAG_HIDDEN | G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK,             \
            say_unneeded                                                                           \
    }

/* Reads `plugin=count,plugin=count`. */
static bool parse_samples(const char *text, site *here)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) pair = g_strsplit(*part, "=", 2);
        guint64 count;
        if (!pair[0])
            continue;
        if (!pair[1] ||
            !g_ascii_string_to_unsigned(g_strstrip(pair[1]), 10, 0, INT64_MAX, &count, NULL))
            return false;
        data_kind kind = kind_of_plugin(g_strstrip(pair[0]));
        if (kind_is_skipped(kind))
            terminal_complain("--samples_per_plugin: no plugin is named \"%s\"", pair[0]);
        here->most_samples[kind] = count;
    }
    return true;
}

static void apply_texts(serve_flags *flags, site *here)
{
    if (flags->window_title) {
        g_autofree char *bytes = flags->window_title;
        here->window_title = flags->window_title = g_utf8_make_valid(bytes, -1);
    }
    if (flags->path_prefix) {
        while (g_str_has_suffix(flags->path_prefix, "/"))
            *strrchr(flags->path_prefix, '/') = '\0';
        here->path_prefix = flags->path_prefix;
    }
}

/* Reads the port and the samples on its way. */
static const char *find_mistake(serve_flags *flags, session *opened, const char *port_text,
                                const char *samples, bool bind_all)
{
    gint64 port = PORT_FIRST_FREE;
    double interval = opened->ingest.reload_interval;
    const char *prefix = flags->path_prefix;
    if (port_text && !g_str_equal(port_text, "default") &&
        !g_ascii_string_to_signed(port_text, 10, 0, UINT16_MAX, &port, NULL))
        return "--port must be a number from 0 to 65535";
    flags->port = (int)port;
    if (!(interval >= 0 && interval <= LONGEST_INTERVAL_SECONDS))
        return "--reload_interval must be 0 or more seconds, up to a year";
    if (flags->host && bind_all)
        return "--host and --bind_all exclude each other";
    if (flags->socket_path && (flags->host || bind_all || port_text))
        return "--socket excludes --host, --bind_all and --port";
    if (flags->requires_token && flags->is_open)
        return "--require_token and --no_auth exclude each other";
    if (prefix && *prefix && (*prefix != '/' || !g_utf8_validate(prefix, -1, NULL)))
        return "--path_prefix must be text that starts with a slash";
    if (samples && !parse_samples(samples, &opened->site))
        return "--samples_per_plugin must look like scalars=500,images=0";
    return flags->inspected_tag && !flags->inspect ? "--tag needs --inspect" : NULL;
}

static void gather_hosts(serve_flags *flags)
{
    g_autofree char *given = flags->allowed_hosts ? g_strjoinv(",", flags->allowed_hosts) : NULL;
    g_autofree char *all = g_strconcat(g_getenv("TBSERVE_ALLOW_HOST") ?: "", ",", given, NULL);
    g_strfreev(flags->allowed_hosts);
    flags->allowed_hosts = g_strsplit_set(all, ", ", -1);
}

bool serve_flags_parse(serve_flags *flags, session *opened, char **arguments)
{
    g_autofree char *port_text = NULL, *samples = NULL;
    gboolean bind_all = false, poll_only = false;
    opened->ingest.reload_interval = 2;
    const GOptionEntry entries[] = {
        {"port", 0, 0, G_OPTION_ARG_FILENAME, &port_text,
         "0 for any (the first free one from 6006)", "PORT"},
        {"host", 0, 0, G_OPTION_ARG_FILENAME, &flags->host, "The address to listen on (127.0.0.1)",
         "HOST"},
        {"bind_all", 0, 0, G_OPTION_ARG_NONE, &bind_all, "Listen on every interface"},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &flags->socket_path,
         "Listen on a Unix socket instead", "PATH"},
        {"allow_host", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->allowed_hosts,
         "Trust your own proxy under this name; may be repeated", "HOST"},
        {"require_token", 0, 0, G_OPTION_ARG_NONE, &flags->requires_token,
         "Ask yourself for the token too"},
        {"no_auth", 0, 0, G_OPTION_ARG_NONE, &flags->is_open,
         "Let everyone in, behind a proxy that authenticates"},
        {"path_prefix", 0, 0, G_OPTION_ARG_FILENAME, &flags->path_prefix, "Serve under this path",
         "/PATH"},
        {"window_title", 0, 0, G_OPTION_ARG_FILENAME, &flags->window_title, "The page's title",
         "TEXT"},
        {"reload_interval", 0, 0, G_OPTION_ARG_DOUBLE, &opened->ingest.reload_interval,
         "Poll this often where inotify cannot see; 0 loads once (2)", "SECONDS"},
        {"poll", 0, 0, G_OPTION_ARG_NONE, &poll_only, "Do not use inotify"},
        {"samples_per_plugin", 0, 0, G_OPTION_ARG_FILENAME, &samples,
         "Thin the answers of TensorBoard's routes; 0 for all", "PLUGIN=N,..."},
        {"inspect", 0, 0, G_OPTION_ARG_NONE, &flags->inspect, "List what each run holds, and exit"},
        {"tag", 0, 0, G_OPTION_ARG_FILENAME, &flags->inspected_tag, "With --inspect, only this tag",
         "NAME"},
        UNNEEDED("load_fast"),
        UNNEEDED("extra_data_server_flags"),
        UNNEEDED("generic_data"),
        UNNEEDED("max_reload_threads"),
        UNNEEDED("reload_task"),
        UNNEEDED("reload_multifile"),
        UNNEEDED("reload_multifile_inactive_secs"),
        UNNEEDED("detect_file_replacement"),
        {NULL},
    };
    if (!session_open(opened, arguments, &(command_help){"tbserve", SUMMARY, entries}))
        return false;

    const char *mistake = find_mistake(flags, opened, port_text, samples, bind_all);
    if (mistake) {
        terminal_complain("%s", mistake);
        return false;
    }
    if (!flags->host && !bind_all)
        flags->host = g_strdup("127.0.0.1");
    gather_hosts(flags);
    opened->ingest.use_inotify = !poll_only;
    apply_texts(flags, &opened->site);
    return true;
}

void serve_flags_clear(serve_flags *unused)
{
    g_free(unused->host);
    g_free(unused->socket_path);
    g_strfreev(unused->allowed_hosts);
    g_free(unused->inspected_tag);
    g_free(unused->window_title);
    g_free(unused->path_prefix);
}
