#include "server/cli/commands.h"
#include "server/cli/terminal.h"

#include <locale.h>
#include <malloc.h>
#include <nss.h>

static const struct {
    const char *name;
    int (*run)(char **arguments);
} COMMANDS[] = {

    {"doctor", command_doctor},   {"export", command_export}, {"profile", command_profile},
    {"summary", command_summary}, {"token", command_token},
};

/* glibc would raise these limits after one huge record, and then keep such memory for good. */
static void tune_allocator(void)
{
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
    mallopt(M_TOP_PAD, 1 << 20);
}

/* A static binary would crash in the host's own name-service modules, such as LDAP's. */
static void avoid_loading_modules(void)
{
#ifdef TBSERVE_STATIC
    __nss_configure_lookup("passwd", "files");
    __nss_configure_lookup("hosts", "files dns");
    g_setenv("CHARSET", "UTF-8", TRUE);
#endif
}

int main(int count, char **arguments)
{
    (void)setlocale(LC_CTYPE, "");
    avoid_loading_modules();
    tune_allocator();
    if (count < 2 || arguments[1][0] == '-' || g_str_equal(arguments[1], "serve"))
        return command_serve(arguments);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_equal(arguments[1], COMMANDS[i].name))
            return COMMANDS[i].run(arguments + 1);
    terminal_complain("unknown command \"%s\"; use serve, doctor, export, profile, summary or "
                      "token, and give the "
                      "folder as --logdir DIR",
                      arguments[1]);
    return EXIT_USAGE;
}
