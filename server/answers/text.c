#include "server/answers/text.h"

#include <csv.h>

char *text_write_non_finite(char *at, double value, spelling style)
{
    static const char *const WORDS[][3] = {
        [SPELL_JSON] = {"\"NaN\"", "\"Infinity\"", "\"-Infinity\""},
        [SPELL_CSV] = {"NaN", "Infinity", "-Infinity"},
        [SPELL_PYTHON] = {"nan", "inf", "-inf"},
        [SPELL_PROMETHEUS] = {"NaN", "+Inf", "-Inf"},
    };
    return g_stpcpy(at, WORDS[style][isnan(value) ? 0 : value > 0 ? 1 : 2]);
}

void text_json_string(GString *out, const char *before, const char *text)
{
    text_add(out, before);
    size_t size = strlen(text);
    unsigned char is_plain = 1; /* Without branches, so that the loop is vectorised. */
    for (size_t i = 0; i < size; i++)
        is_plain &= ((unsigned char)text[i] >= ' ') & (text[i] != '"') & (text[i] != '\\');
    char *at = text_reserve(out, size * (is_plain ? 1 : strlen("\\u0000")) + 3);
    *at++ = '"';
    if (is_plain)
        at = mempcpy(at, text, size);
    for (const unsigned char *in = (const unsigned char *)text; !is_plain && *in; in++) {
        if (*in < ' ') {
            at += g_snprintf(at, sizeof "\\u0000", "\\u%04x", *in);
            continue;
        }
        if (*in == '"' || *in == '\\')
            *at++ = '\\';
        *at++ = (char)*in;
    }
    *at++ = '"';
    text_commit(out, at);
}

void text_csv_cell(GString *out, const char *before, const char *text)
{
    text_add(out, before);
    char first = text[strspn(text, " ")];
    g_autofree char *defused =
        first && strchr("=+-@\t\r\n'", first) ? g_strconcat("'", text, NULL) : NULL;
    const char *cell = defused ? defused : text;
    if (!strpbrk(cell, "\",;\t\r\n")) {
        text_add(out, cell);
        return;
    }
    size_t size = strlen(cell), room = 2 * size + 2;
    char *at = text_reserve(out, room);
    text_commit(out, at + csv_write(at, room, cell, size));
}
