/* `tbserve profile`: the profile view, in a terminal. */
#include "server/answers/profile/answers.h"
#include "server/cli/commands.h"
#include "server/cli/profile_report.h"
#include "server/cli/query.h"
#include "server/cli/roots.h"
#include "server/cli/terminal.h"

enum {
    MOST_OTHERS_NAMED = 10
};

static const query_flag FLAGS[] = {
    {"id", "Which capture; by default the newest", "ID"},
    {"device", "Which of its devices (the first)", "NAME"},
    {"model", "Which Ascend model (the one with most iterations)", "ID"},
    {"step_min", "Only from this step", "STEP"},
    {"step_max", "Only up to this step", "STEP"},
    {"baseline", "Compare the operations with this capture's", "ID|PATH"},
    {"type", "List the single operations of this type", "NAME"},
    {"limit", "How many steps and operations to list (15 in a table)", "N"},
    {"format", "csv and json are /api/v1/profile's (table)", "table|csv|json"},
    {"table", "What csv lists (ops)", "ops|steps"},
    {NULL},
};

static json_t *ask(request *asked, answer *(*route)(request *))
{
    g_autoptr(answer) reply = route(asked);
    return json_loads(reply->body->str, 0, NULL);
}

static answer *make_report(request *asked, const GArray *captures)
{
    g_free(request_take(asked, "format"));
    if (!request_list(asked, "limit"))
        request_add(asked, "limit", "15", 2);
    answer *reply = answer_new(TYPE_TEXT);
    bool lists_type = request_list(asked, "type");
    json_auto_t *found = ask(asked, lists_type ? api_profile_operations : api_profile);
    json_auto_t *ranks = lists_type ? NULL : ask(asked, api_profile_ranks);
    if (lists_type)
        profile_report_operations(reply->body, found);
    else
        profile_report(reply->body, found, ranks);
    if (captures->len > 1 && !lists_type)
        g_string_append_printf(reply->body, "\nThere are %u captures. Choose one with --id:\n",
                               captures->len);
    for (size_t i = 0;
         captures->len > 1 && !lists_type && i < MIN(captures->len, MOST_OTHERS_NAMED); i++) {
        g_autofree char *id = terminal_printable(g_array_index(captures, capture, i).id);
        g_string_append_printf(reply->body, "  %s%s\n", id,
                               i + 1 == MOST_OTHERS_NAMED ? "\n  ..." : "");
    }
    return reply;
}

/* The id of the newest capture in that file or folder; NULL if it has none. */
static char *newest_in(store *data, const char *path)
{
    g_autoptr(GArray) captures = catalog_list(data);
    for (guint i = captures->len; i--;) {
        const char *file = g_array_index(captures, capture, i).paths->pdata[0];
        if (!g_str_has_prefix(file, path) || !strchr("/", file[strlen(path)]))
            g_array_remove_index(captures, i);
    }
    return g_strdup(catalog_newest(captures));
}

/* If --baseline is a path, turns it into an id, loading it too if it is outside the logdir. */
static void resolve_baseline(query *made)
{
    const char *given = request_text(made->asked, "baseline", NULL);
    if (!given || !g_file_test(given, G_FILE_TEST_EXISTS))
        return;
    g_autofree char *path = g_canonicalize_filename(given, NULL);
    g_autofree char *id = newest_in(made->opened.site.data, path);
    if (!id) {
        roots_add(made->opened.roots, path, "baseline");
        session_load(&made->opened);
        id = newest_in(made->opened.site.data, path);
    }
    if (!id) {
        request_fail(made->asked, 404, "--baseline: %s holds no profile", path);
        return;
    }
    g_free(request_take(made->asked, "baseline"));
    request_add(made->asked, "baseline", id, strlen(id));
}

int command_profile(char **arguments)
{
    const query_command command = {
        "tbserve profile", "Says where the time of a profiled step goes. DIR may be one file.",
        FLAGS};
    g_auto(query) made = {0};
    if (!query_open(&made, arguments, &command))
        return EXIT_USAGE;
    if (request_list(made.asked, "table") && !request_list(made.asked, "format"))
        request_add(made.asked, "format", "csv", strlen("csv"));
    bool as_table = request_choice(made.asked, "format", "table csv json") == 0;
    session_load(&made.opened);
    made.opened.site.profiles = profile_cache_new(made.opened.most_profile_bytes, NULL, NULL);
    g_autoptr(GArray) captures = catalog_list(made.opened.site.data);
    const char *newest = catalog_newest(captures);
    if (!newest) {
        g_autoptr(GPtrArray) findings = session_diagnose(&made.opened);
        for (guint i = findings->len; i--;)
            if (g_str_has_prefix(((finding *)findings->pdata[i])->code, "no_"))
                g_ptr_array_remove_index(findings, i);
        terminal_print_findings(stderr, findings, SEVERITY_NOTE);
        terminal_complain("%s has no profile named *trace.json, *.xplane.pb or as Ascend names "
                          "them. Give a file of another name itself, or record one:",
                          made.opened.resolved_logdir);
        fprintf(stderr, "\n%s", PROFILE_HOW_TO_RECORD);
        return EXIT_FAILURE;
    }
    if (!request_list(made.asked, "id"))
        request_add(made.asked, "id", newest, strlen(newest));
    resolve_baseline(&made);
    answer *(*route)(request *) =
        request_list(made.asked, "type") ? api_profile_operations : api_profile;
    return query_write(&made, as_table ? make_report(made.asked, captures) : route(made.asked),
                       NULL);
}
