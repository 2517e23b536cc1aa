#include "server/cli/terminal.h"

#include <stdbool.h>

char *terminal_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(printable, g_unichar_iscntrl(character) ? '?' : character);
    }
    return g_string_free(printable, false);
}

size_t terminal_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

void terminal_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = terminal_printable(message);
    fprintf(stderr, "tbserve: %s\n", line);
}

size_t terminal_print_findings(FILE *out, const GPtrArray *findings, severity mildest)
{
    size_t errors = 0;
    for (size_t i = 0; i < findings->len; i++) {
        const finding *found = findings->pdata[i];
        if (found->severity > mildest)
            continue;
        errors += found->severity == SEVERITY_ERROR;
        g_autofree char *message = terminal_printable(found->message);
        g_autofree char *fix = terminal_printable(found->fix);
        fprintf(out, "%s [%s]: %s\n  Fix: %s\n", severity_name(found->severity), found->code,
                message, fix);
    }
    return errors;
}
