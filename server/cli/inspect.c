#include "server/cli/inspect.h"

#include "server/cli/terminal.h"
#include "store/name.h"

#include <inttypes.h>

static void print_series(store *data, const series *listed)
{
    g_autoptr(view) seen = store_view(data, listed, &ALL_STEPS);
    point_stats stats = view_stats(seen);
    g_autofree char *tag = terminal_printable(series_key_of(listed)->tag);
    printf("    %s: %" PRIu64, tag, seen->count);
    if (seen->count)
        printf(", steps %" PRId64 " to %" PRId64 "%s", stats.step_low, stats.step_high,
               stats.steps_ascend ? "" : ", out of order");
    if (seen->superseded)
        printf(", and %" PRIu64 " superseded", seen->superseded);
    putchar('\n');
}

int inspect_logdir(session *opened, const char *tag)
{
    session_load(opened);
    g_autoptr(GPtrArray) tags = name_array(tag);
    size_t printed = 0;
    g_autoptr(GArray) runs = store_list_runs(opened->site.data);
    for (size_t r = 0; r < runs->len; r++) {
        g_autoptr(GPtrArray) run = name_array(g_array_index(runs, run_info, r).name);
        g_autofree char *name = terminal_printable(run->pdata[0]);
        printf("%s\n", name);
        for (data_kind kind = 0; kind < KIND_COUNT; kind++) {
            g_autoptr(GPtrArray) listed =
                store_list_series(opened->site.data, &(series_query){kind, run, tags});
            printed += listed->len;
            if (listed->len)
                printf("  %s\n", kind_label(kind));
            for (size_t i = 0; i < listed->len; i++)
                print_series(opened->site.data, listed->pdata[i]);
        }
    }
    if (tag && !printed) {
        terminal_complain("no run has the tag \"%s\"", tag);
        return EXIT_FAILURE;
    }
    g_autoptr(GPtrArray) findings = session_diagnose(opened);
    return terminal_print_findings(stderr, findings, SEVERITY_WARNING) ? EXIT_FAILURE
                                                                       : EXIT_SUCCESS;
}
