/* `tbserve export`: /api/v1/scalars without a server. */
#include "server/answers/api.h"
#include "server/cli/commands.h"
#include "server/cli/query.h"

int command_export(char **arguments)
{
    static const query_flag FLAGS[] = {
        {"format", "The default is csv, or json for an --output that ends in .json", "csv|json"},
        {"layout", "wide gives a CSV column to each tag (long)", "long|wide"},
        {"output", "Write to this file instead of standard output", "FILE"},
        {NULL},
    };
    g_auto(query) made = {0};
    if (!query_open(&made, arguments,
                    &(query_command){"tbserve export", "Writes every selected scalar, exactly.",
                                     FLAGS, .selects_scalars = true}))
        return EXIT_USAGE;
    const char *path = request_text(made.asked, "output", NULL);
    if (!request_list(made.asked, "format") && !(path && g_str_has_suffix(path, ".json")))
        request_add(made.asked, "format", "csv", strlen("csv"));
    if (!query_load(&made))
        return query_failure(&made);
    return query_write(&made, api_scalars(made.asked), path);
}
