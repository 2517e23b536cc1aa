/* `tbserve profile`: the profile view, in a terminal. */
#include "server/answers/profile/answers.h"
#include "server/cli/commands.h"
#include "server/cli/profile_report.h"
#include "server/cli/query.h"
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

static void name_baseline(GString *out, request *asked)
{
    g_autofree char *id = terminal_printable(request_text(asked, "baseline", ""));
    g_autofree char *place = terminal_printable(site_of_baselines(asked->site)->resolved_logdir);
    g_string_append_printf(out, "\nThe baseline is %s, from %s.\n", id, place);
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
    if (request_list(asked, "baseline") && !lists_type)
        name_baseline(reply->body, asked);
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

static void load_profiles(session *opened)
{
    session_load(opened);
    opened->site.profiles = profile_cache_new(opened->most_profile_bytes, NULL, NULL);
}

static bool are_one_file(const char *a, const char *b)
{
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 &&
           identities_equal(stamp_of(&left).identity, stamp_of(&right).identity);
}

/* A baseline that is no id is a path. It is loaded into `elsewhere`, and its newest capture other
 * than the subject is taken. */
static void resolve_baseline(query *made, const GArray *captures, session *elsewhere)
{
    const capture *subject = subject_find(captures, request_text(made->asked, "id", NULL));
    const char *given = request_text(made->asked, "baseline", NULL);
    if (!subject || !given || subject_find(captures, given))
        return;
    session_open_beside(elsewhere, &made->opened, given);
    if (!g_file_test(g_array_index(elsewhere->roots, logdir_root, 0).path, G_FILE_TEST_EXISTS))
        return;
    load_profiles(elsewhere);
    g_autoptr(GArray) others = catalog_list(elsewhere->site.data);
    for (guint i = others->len; i--;)
        if (are_one_file(g_array_index(others, capture, i).paths->pdata[0],
                         subject->paths->pdata[0]))
            g_array_remove_index(others, i);
    const char *newest = catalog_newest(others);
    if (!newest) {
        request_fail(made->asked, 404, "--baseline: %s holds no other profile",
                     elsewhere->resolved_logdir);
        return;
    }
    made->opened.site.baselines = &elsewhere->site;
    g_free(request_take(made->asked, "baseline"));
    request_add(made->asked, "baseline", newest, strlen(newest));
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
    load_profiles(&made.opened);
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
    g_auto(session) elsewhere = {0};
    resolve_baseline(&made, captures, &elsewhere);
    answer *(*route)(request *) =
        request_list(made.asked, "type") ? api_profile_operations : api_profile;
    return query_write(&made, as_table ? make_report(made.asked, captures) : route(made.asked),
                       NULL);
}
