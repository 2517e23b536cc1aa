#include "server/cli/query.h"

#include "server/cli/commands.h"
#include "server/cli/terminal.h"

#include <errno.h>
#include <inttypes.h>

enum {
    WRITE_BYTES = 64 << 10
};

static const query_flag SELECTION_FLAGS[] = {
    {"run", "Only this run; may be repeated", "NAME"},
    {"tag", "Only this tag; may be repeated", "NAME"},
    {"run_regex", "Only runs that match", "REGEX"},
    {"tag_regex", "Only tags that match", "REGEX"},
    {"step_min", "Only from this step", "STEP"},
    {"step_max", "Only up to this step", "STEP"},
    {NULL},
};

bool query_open(query *made, char **arguments, const query_command *command)
{
    g_autoptr(GArray) flags = g_array_new(true, false, sizeof(GOptionEntry));
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    const query_flag *const lists[] = {SELECTION_FLAGS, command->flags};
    for (size_t i = !command->selects_scalars; i < G_N_ELEMENTS(lists); i++) {
        for (const query_flag *flag = lists[i]; flag->name; flag++) {
            GOptionEntry entry = {
                flag->name,       0, 0, G_OPTION_ARG_FILENAME_ARRAY, g_new0(char **, 1), flag->help,
                flag->placeholder};
            g_ptr_array_add(values, entry.arg_data);
            g_array_append_val(flags, entry);
        }
    }
    gboolean superseded = false;
    GOptionEntry last = {
        "superseded",      0,           0,
        G_OPTION_ARG_NONE, &superseded, "Include points that a restart superseded"};
    if (command->selects_scalars)
        g_array_append_val(flags, last);

    const command_help help = {command->name, command->summary,
                               &g_array_index(flags, GOptionEntry, 0)};
    bool valid = session_open(&made->opened, arguments, &help);
    made->asked = request_new(&made->opened.site);
    for (size_t i = 0; i < values->len; i++) {
        g_auto(GStrv) given = *(char ***)values->pdata[i];
        for (char **text = given; text && *text; text++)
            request_add(made->asked, g_array_index(flags, GOptionEntry, i).long_name, *text,
                        strlen(*text));
    }
    if (superseded)
        request_add(made->asked, "superseded", "1", 1);
    return valid;
}

void query_clear(query *unused)
{
    g_clear_pointer(&unused->asked, request_free);
    session_clear(&unused->opened);
}

static void load_selected_runs(query *made)
{
    g_auto(name_filter) runs = name_filter_for_runs(made->asked);
    if (made->asked->error)
        return;
    made->opened.only_runs = &runs;
    session_load(&made->opened);
    made->opened.only_runs = NULL;

    /* A name that is unknown, or that the regex excludes, is judged against all the runs. */
    const GPtrArray *names = request_list(made->asked, "run");
    if (names && store_get_status(made->opened.site.data).runs < g_hash_table_size(runs.exact))
        session_load(&made->opened);
}

/* Reports errors, and the warnings that mean lost points; or all, to explain an empty result. */
static void report_findings(query *made, bool is_empty)
{
    static const char *const LOSSES[] = {"unreadable", "corrupt_records", "limit_reached", NULL};
    g_autoptr(GPtrArray) findings = session_diagnose(&made->opened);
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    for (size_t i = 0; i < findings->len; i++) {
        finding *found = findings->pdata[i];
        if (is_empty || found->severity == SEVERITY_ERROR || g_strv_contains(LOSSES, found->code))
            g_ptr_array_add(relevant, found);
    }
    made->has_errors = terminal_print_findings(stderr, relevant, SEVERITY_WARNING) > 0;
}

bool query_load(query *made)
{
    load_selected_runs(made);
    g_auto(selection) chosen = selection_make(made->asked, 0);
    report_findings(made, store_get_status(chosen.data).series == 0);
    if (!chosen.series->len)
        request_fail(made->asked, 404, "no scalars are selected");
    if (made->asked->error) {
        terminal_complain("%s", made->asked->error);
        return false;
    }
    uint64_t superseded = selection_count_superseded(&chosen);
    if (superseded && !chosen.filter.with_superseded)
        terminal_complain("%" PRIu64 " points that a restart superseded are left out; "
                          "--superseded includes them",
                          superseded);
    return true;
}

int query_failure(const query *made)
{
    return made->asked->error_status == 400 ? EXIT_USAGE : EXIT_FAILURE;
}

int query_write(const query *made, answer *reply, const char *path)
{
    g_autoptr(answer) owned = reply;
    if (made->asked->error) {
        terminal_complain("%s", made->asked->error);
        return query_failure(made);
    }
    FILE *out = path ? fopen(path, "we") : stdout;
    bool written = out != NULL;
    while (written && (owned->produce || owned->body->len)) {
        answer_fill(owned, WRITE_BYTES);
        written = fwrite(owned->body->str, 1, owned->body->len, out) == owned->body->len;
        g_string_truncate(owned->body, 0);
    }
    if (out && (path ? fclose(out) : fflush(out)) != 0)
        written = false;
    if (!written)
        terminal_complain("cannot write %s: %s", path ? path : "the output", g_strerror(errno));
    return written && !made->has_errors ? EXIT_SUCCESS : EXIT_FAILURE;
}
