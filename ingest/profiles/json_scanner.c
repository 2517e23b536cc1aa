#include "ingest/profiles/json_scanner.h"

#include <jansson.h>

static bool fail(json_scanner *in, scan_problem problem)
{
    in->problem = in->problem ? in->problem : problem;
    return false;
}

uint8_t scan_peek(json_scanner *in)
{
    const uint8_t *at = in->text.at;
    while (at < in->text.end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    in->text.at = at;
    if (at == in->text.end || !*at)
        fail(in, at == in->text.end ? SCAN_STARVED : SCAN_MALFORMED);
    return in->problem ? 0 : *at;
}

bool scan_expect(json_scanner *in, uint8_t wanted)
{
    if (scan_peek(in) != wanted)
        return fail(in, SCAN_MALFORMED);
    in->text.at++;
    return true;
}

/* From the opening quote. */
static bool scan_string(json_scanner *in, span *value)
{
    const uint8_t *start = in->text.at + 1;
    for (const uint8_t *at = start; (at = memchr(at, '"', (size_t)(in->text.end - at))); at++) {
        const uint8_t *escapes = at;
        while (escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0) {
            *value = (span){start, at};
            in->text.at = at + 1;
            return true;
        }
    }
    return fail(in, SCAN_STARVED);
}

static bool skip_container(json_scanner *in)
{
    for (size_t depth = 0; in->text.at < in->text.end;) {
        uint8_t next = *in->text.at;
        span ignored;
        if (next == '"') {
            if (!scan_string(in, &ignored))
                return false;
            continue;
        }
        if (!next)
            return fail(in, SCAN_MALFORMED);
        in->text.at++;
        if ((next == '[' || next == '{') && ++depth > SCAN_DEEPEST)
            return fail(in, SCAN_TOO_DEEP);
        if ((next == ']' || next == '}') && !--depth)
            return true;
    }
    return fail(in, SCAN_STARVED);
}

static bool skip_word(json_scanner *in)
{
    const uint8_t *at = in->text.at;
    while (at < in->text.end && (g_ascii_isalnum(*at) || (*at >= '-' && *at <= '/') || *at == '+'))
        at++;
    if (at == in->text.at || at == in->text.end)
        return fail(in, at == in->text.end ? SCAN_STARVED : SCAN_MALFORMED);
    in->text.at = at;
    return true;
}

bool scan_value(json_scanner *in, span *value)
{
    uint8_t first = scan_peek(in);
    if (first == '"')
        return scan_string(in, value);
    value->at = in->text.at;
    bool scanned = first && (first == '[' || first == '{' ? skip_container(in) : skip_word(in));
    value->end = in->text.at;
    return scanned;
}

bool scan_element(json_scanner *in, bool is_first, uint8_t closing)
{
    if (!is_first && scan_peek(in) != closing && !scan_expect(in, ','))
        return false;
    if (scan_peek(in) != closing)
        return !in->problem;
    in->text.at++;
    return false;
}

bool scan_member(json_scanner *in, bool is_first, span *name)
{
    return scan_element(in, is_first, '}') && (*in->text.at == '"' || fail(in, SCAN_MALFORMED)) &&
           scan_string(in, name) && scan_expect(in, ':');
}

void scan_append_text(GString *out, span value)
{
    size_t size = span_size(value);
    json_auto_t *text =
        size && memchr(value.at, '\\', size) && value.at[-1] == '"'
            ? json_loadb((const char *)value.at - 1, size + 2, JSON_DECODE_ANY, NULL)
            : NULL;
    if (json_is_string(text))
        g_string_append(out, json_string_value(text));
    else if (size)
        g_string_append_len(out, (const char *)value.at, (gssize)size);
}
