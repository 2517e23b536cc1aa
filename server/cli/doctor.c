/* `tbserve doctor`: the findings, without a browser. */
#include "server/answers/api.h"
#include "server/cli/commands.h"
#include "server/cli/session.h"
#include "server/cli/terminal.h"

#include <inttypes.h>

int command_doctor(char **arguments)
{
    gboolean json = false;
    const GOptionEntry flags[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print what /api/v1/diagnosis would", NULL},
        {NULL},
    };
    const command_help help = {"tbserve doctor",
                               "Says what is missing or wrong in a logdir. Exits with 1 on errors.",
                               flags};
    g_auto(session) opened = {0};
    if (!session_open(&opened, arguments, &help))
        return EXIT_USAGE;
    session_load(&opened);

    g_autoptr(GPtrArray) findings = session_diagnose(&opened);
    if (json) {
        g_autoptr(request) asked = request_new(&opened.site);
        g_autoptr(answer) reply = api_diagnosis(asked);
        puts(reply->body->str);
    } else {
        store_status status = store_get_status(opened.site.data);
        terminal_print_findings(stdout, findings, SEVERITY_NOTE);
        printf("%sRuns: %" PRIu64 ". Scalar series: %" PRIu64 ". Points: %" PRIu64 ".\n",
               findings->len ? "\n" : "No findings. ", status.runs, status.series, status.points);
    }
    bool has_errors = findings->len && ((finding *)findings->pdata[0])->severity == SEVERITY_ERROR;
    return has_errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
