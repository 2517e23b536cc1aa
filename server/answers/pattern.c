#include "server/answers/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MOST_STEPS_PER_NAME = 1000000,
    MOST_SECONDS = 2,
};

struct pattern {
    request *asked;
    const char *parameter;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    gint64 spent_us;
};

pattern *pattern_from(request *asked, const char *parameter)
{
    return pattern_new(asked, parameter, request_text(asked, parameter, NULL));
}

pattern *pattern_new(request *asked, const char *parameter, const char *text)
{
    if (!text)
        return NULL;
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &error, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[128];
        pcre2_get_error_message(error, reason, sizeof reason);
        request_fail(asked, 400, "%s \"%s\" is not a regular expression: %s at offset %zu",
                     parameter, text, (char *)reason, offset);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pattern *made = g_new(pattern, 1);
    *made = (pattern){asked, parameter, code, pcre2_match_data_create_from_pattern(code, NULL),
                      pcre2_match_context_create(NULL)};
    pcre2_set_match_limit(made->limits, MOST_STEPS_PER_NAME);
    return made;
}

void pattern_free(pattern *unused)
{
    pcre2_match_context_free(unused->limits);
    pcre2_match_data_free(unused->match);
    pcre2_code_free(unused->code);
    g_free(unused);
}

bool pattern_matches(pattern *compiled, const char *text)
{
    if (!compiled)
        return true;
    if (compiled->asked->error)
        return false;
    gint64 started = g_get_monotonic_time();
    int result = pcre2_match(compiled->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                             PCRE2_NO_UTF_CHECK, compiled->match, compiled->limits);
    compiled->spent_us += g_get_monotonic_time() - started;
    if (result < PCRE2_ERROR_NOMATCH || compiled->spent_us > MOST_SECONDS * G_USEC_PER_SEC)
        request_fail(compiled->asked, 400,
                     "%s takes too long to match (on \"%s\"); avoid nested repeats such as (a+)+",
                     compiled->parameter, text);
    return result > 0;
}

char *pattern_captured(const pattern *compiled, const char *text)
{
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(compiled->match);
    size_t groups = pcre2_get_ovector_count(compiled->match);
    GString *joined = g_string_new(NULL);
    for (size_t first = groups > 1, i = first; i < groups; i++) {
        if (i > first)
            g_string_append_c(joined, '/');
        if (offsets[2 * i] < offsets[2 * i + 1])
            g_string_append_len(joined, text + offsets[2 * i],
                                (gssize)(offsets[2 * i + 1] - offsets[2 * i]));
    }
    return g_string_free(joined, false);
}
