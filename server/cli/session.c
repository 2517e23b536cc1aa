#include "server/cli/session.h"

#include "ingest/machine.h"
#include "ingest/profiles/cache.h"
#include "server/cli/roots.h"
#include "server/cli/terminal.h"
#include "store/findings/diagnose.h"

#include <fnmatch.h>
#include <math.h>

enum {
    DEFAULT_RECORD_MB = 512,
    LARGEST_RECORD_MB = 2048,
    LEAST_MEMORY_MB = 32,
};

/* A glob applies to the runs below a folder that it matches, too. */
static bool matches_any(char **globs, const char *run)
{
    for (; globs && *globs; globs++)
        if (fnmatch(*globs, run, FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

static bool wants_run(void *context, const char *run)
{
    const session *opened = context;
    return (!opened->include || matches_any(opened->include, run)) &&
           !matches_any(opened->exclude, run) &&
           (!opened->only_runs || name_filter_passes(opened->only_runs, run));
}

static bool set_up(session *opened, const char *logdir, const char *spec)
{
    opened->roots = logdir ? roots_from_logdir(logdir) : roots_from_spec(spec);
    if (!opened->roots)
        return false;
    opened->ingest.roots = opened->roots;
    opened->ingest.wants_run = wants_run;
    opened->ingest.filter = opened;
    opened->ingest.filter_flags =
        opened->include || opened->exclude ? "--include and --exclude" : NULL;
    opened->site.logdir = opened->logdir = g_utf8_make_valid(logdir ? logdir : spec, -1);
    opened->site.resolved_logdir = opened->resolved_logdir =
        g_utf8_make_valid(logdir ? g_array_index(opened->roots, logdir_root, 0).path : spec, -1);
    opened->site.digests = opened->digests;
    opened->site.window_title = opened->site.path_prefix = "";
    opened->site.data = store_new(opened->supersede);
    g_snprintf(opened->site.instance, sizeof opened->site.instance, "%08x%08x", g_random_int(),
               g_random_int());
    return true;
}

static bool parse(char **arguments, const command_help *command, const GOptionEntry *shared,
                  char **logdir)
{
    g_set_prgname(command->name);
    g_autoptr(GOptionContext) parser = g_option_context_new("[--logdir] DIR");
    g_option_context_set_summary(parser, command->summary);
    g_option_context_add_main_entries(parser, shared, NULL);
    g_option_context_add_main_entries(parser, command->flags, NULL);

    g_autoptr(GError) error = NULL;
    g_auto(GStrv) rest = g_strdupv(arguments);
    bool parsed = g_option_context_parse_strv(parser, &rest, &error);
    if (parsed && !*logdir && rest[1] && !rest[2])
        *logdir = g_steal_pointer(&rest[1]);
    if (!parsed)
        terminal_complain("%s; see %s --help", error->message, command->name);
    else if (rest[1])
        terminal_complain("unexpected argument \"%s\"; --logdir takes one folder, and finds all "
                          "the runs below it",
                          rest[1]);
    return !error && !rest[1];
}

/* Returns 0 for anything but a size. */
static uint64_t parse_memory(const char *text)
{
    static const char UNITS[] = "KMGT";
    if (!text)
        return MAX(machine_memory("/") / 4, (uint64_t)LEAST_MEMORY_MB << 20);
    char *rest;
    double size = g_ascii_strtod(text, &rest);
    const char *unit = *rest ? strchr(UNITS, g_ascii_toupper(*rest)) : NULL;
    size = ldexp(size, unit ? 10 * (int)(unit - UNITS + 1) : 0);
    rest += unit != NULL;
    bool ends = !*rest || !g_ascii_strcasecmp(rest, "B") || !g_ascii_strcasecmp(rest, "iB");
    return ends && size > 0 && size < 0x1p60 ? (uint64_t)size : 0;
}

bool session_open(session *opened, char **arguments, const command_help *command)
{
    g_autofree char *logdir = NULL, *spec = NULL, *purge = NULL, *memory = NULL;
    int record_mb = DEFAULT_RECORD_MB;
    gboolean version = false;
    const GOptionEntry shared[] = {
        {"logdir", 0, 0, G_OPTION_ARG_FILENAME, &logdir, "A folder of runs, or one event file",
         "DIR"},
        {"event_file", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &logdir},
        {"logdir_spec", 0, 0, G_OPTION_ARG_FILENAME, &spec, "Several folders", "NAME:DIR,NAME:DIR"},
        {"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &opened->include,
         "Load only such runs; may be repeated", "GLOB"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &opened->exclude,
         "Do not load such runs; may be repeated", "GLOB"},
        {"purge_orphaned_data", 0, 0, G_OPTION_ARG_FILENAME, &purge,
         "Leave out points that a restart superseded (true)", "true|false"},
        {"max_record_mb", 0, 0, G_OPTION_ARG_INT, &record_mb, "Skip larger records (512)", "MB"},
        {"max_memory", 0, 0, G_OPTION_ARG_FILENAME, &memory,
         "Stop loading here, as in 500M or 2G (a quarter of what there is)", "SIZE"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {NULL},
    };
    if (!parse(arguments, command, shared, &logdir))
        return false;
    if (version) {
        puts("tbserve " TBSERVE_VERSION);
        exit(EXIT_SUCCESS);
    }
    uint64_t most_bytes = opened->ingest.most_bytes = parse_memory(memory);
    if (logdir && spec) {
        terminal_complain("--logdir and --logdir_spec exclude each other");
    } else if (!(logdir && *logdir) && !(spec && *spec)) {
        terminal_complain("--logdir is required; see %s --help", command->name);
    } else if (purge && g_ascii_strcasecmp(purge, "true") && g_ascii_strcasecmp(purge, "false")) {
        terminal_complain("--purge_orphaned_data must be true or false, not \"%s\"", purge);
    } else if (record_mb < 1 || record_mb > LARGEST_RECORD_MB) {
        terminal_complain("--max_record_mb must be from 1 to %d", LARGEST_RECORD_MB);
    } else if (most_bytes < (uint64_t)LEAST_MEMORY_MB << 20) {
        terminal_complain("--max_memory must be a size of at least %dM, such as 500M or 2G",
                          LEAST_MEMORY_MB);
    } else {
        opened->supersede = !purge || g_ascii_strcasecmp(purge, "true") == 0;
        opened->most_profile_bytes = most_bytes / 4;
        opened->ingest.largest_record = MIN((uint64_t)record_mb << 20, most_bytes / 4);
        return set_up(opened, logdir, spec);
    }
    return false;
}

void session_open_beside(session *opened, const session *model, const char *logdir)
{
    opened->most_profile_bytes = model->most_profile_bytes;
    opened->ingest.most_bytes = model->ingest.most_bytes;
    opened->ingest.largest_record = model->ingest.largest_record;
    set_up(opened, logdir, NULL);
}

void session_clear(session *unused)
{
    g_clear_pointer(&unused->site.profiles, profile_cache_free);
    g_clear_pointer(&unused->site.data, store_free);
    for (data_kind kind = 0; kind < KIND_COUNT; kind++)
        digest_clear(&unused->digests[kind]);
    g_clear_pointer(&unused->roots, g_array_unref);
    g_strfreev(unused->include);
    g_strfreev(unused->exclude);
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
    return store_diagnose(opened->site.data, NULL, seconds_now());
}
