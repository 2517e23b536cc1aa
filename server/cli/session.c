#include "server/cli/session.h"

#include "server/cli/terminal.h"
#include "store/findings/diagnose.h"

#include <pwd.h>

enum {
    DEFAULT_RECORD_MB = 512,
    LARGEST_RECORD_MB = 2048,
};

/* A shell leaves the tilde in --logdir=~/runs alone. */
static char *expand_home(const char *path)
{
    if (path[0] != '~')
        return g_strdup(path);
    const char *rest = path + strcspn(path, "/");
    g_autofree char *user = g_strndup(path + 1, (size_t)(rest - path - 1));
    const struct passwd *account = *user ? getpwnam(user) : NULL;
    if (*user && !account)
        return g_strdup(path);
    return g_strconcat(account ? account->pw_dir : g_get_home_dir(), rest, NULL);
}

static char *resolve(const char *logdir)
{
    if (g_str_has_prefix(logdir, "file://"))
        logdir += strlen("file://");
    const char *scheme = g_uri_peek_scheme(logdir);
    if (scheme && g_str_has_prefix(logdir + strlen(scheme), "://"))
        return g_strdup(logdir);
    g_autofree char *expanded = expand_home(logdir);
    /* After a link, ".." means the target's parent, which only the file system knows. */
    char *real = strstr(expanded, "..") ? realpath(expanded, NULL) : NULL;
    return real ? real : g_canonicalize_filename(expanded, NULL);
}

static void clear_root(void *root)
{
    g_free(((logdir_root *)root)->path);
    g_free(((logdir_root *)root)->label);
}

static void set_up(session *opened, const char *logdir)
{
    logdir_root root = {.path = resolve(logdir)};
    opened->roots = g_array_new(false, false, sizeof root);
    g_array_set_clear_func(opened->roots, clear_root);
    g_array_append_val(opened->roots, root);
    opened->ingest.roots = opened->roots;
    opened->site.logdir = opened->logdir = g_utf8_make_valid(logdir, -1);
    opened->site.resolved_logdir = opened->resolved_logdir = g_utf8_make_valid(root.path, -1);
    opened->site.data = store_new(opened->supersede);
    g_snprintf(opened->site.instance, sizeof opened->site.instance, "%08x%08x", g_random_int(),
               g_random_int());
}

bool session_open(session *opened, char **arguments, const command_help *command)
{
    g_autofree char *logdir = NULL, *purge = NULL;
    int record_mb = DEFAULT_RECORD_MB;
    gboolean version = false;
    const GOptionEntry first_flags[] = {
        {"logdir", 0, 0, G_OPTION_ARG_FILENAME, &logdir, "A folder of runs, or one event file",
         "DIR"},
        {NULL},
    };
    const GOptionEntry last_flags[] = {
        {"purge_orphaned_data", 0, 0, G_OPTION_ARG_FILENAME, &purge,
         "Leave out points that a restart superseded (true)", "true|false"},
        {"max_record_mb", 0, 0, G_OPTION_ARG_INT, &record_mb, "Skip larger records (512)", "MB"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {NULL},
    };
    g_set_prgname(command->name);
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_option_context_set_summary(parser, command->summary);
    g_option_context_add_main_entries(parser, first_flags, NULL);
    g_option_context_add_main_entries(parser, command->flags, NULL);
    g_option_context_add_main_entries(parser, last_flags, NULL);

    g_autoptr(GError) error = NULL;
    g_auto(GStrv) rest = g_strdupv(arguments);
    if (!g_option_context_parse_strv(parser, &rest, &error)) {
        terminal_complain("%s; see %s --help", error->message, command->name);
    } else if (version) {
        puts("tbserve " TBSERVE_VERSION);
        exit(EXIT_SUCCESS);
    } else if (rest[1]) {
        terminal_complain("unexpected argument \"%s\"; --logdir takes one folder, and finds all "
                          "the runs below it",
                          rest[1]);
    } else if (!logdir || !*logdir) {
        terminal_complain("--logdir is required; see %s --help", command->name);
    } else if (purge && g_ascii_strcasecmp(purge, "true") && g_ascii_strcasecmp(purge, "false")) {
        terminal_complain("--purge_orphaned_data must be true or false, not \"%s\"", purge);
    } else if (record_mb < 1 || record_mb > LARGEST_RECORD_MB) {
        terminal_complain("--max_record_mb must be from 1 to %d", LARGEST_RECORD_MB);
    } else {
        opened->supersede = !purge || g_ascii_strcasecmp(purge, "true") == 0;
        opened->ingest.largest_record = (uint64_t)record_mb << 20;
        set_up(opened, logdir);
        return true;
    }
    return false;
}

void session_clear(session *unused)
{
    g_clear_pointer(&unused->site.data, store_free);
    g_clear_pointer(&unused->roots, g_array_unref);
    g_free(unused->logdir);
    g_free(unused->resolved_logdir);
}

void session_load(session *opened)
{
    store_free(opened->site.data);
    opened->site.data = store_new(opened->supersede);
    ingest_once(opened->site.data, &opened->ingest);
}

GPtrArray *session_diagnose(const session *opened)
{
    return store_diagnose(opened->site.data, NULL, (double)g_get_real_time() / G_USEC_PER_SEC);
}
