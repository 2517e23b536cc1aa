#include "server/answers/request.h"

#include "store/name.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

request *request_new(const site *asked)
{
    request *made = g_new0(request, 1);
    made->site = asked;
    made->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return made;
}

void request_free(request *unused)
{
    g_hash_table_unref(unused->values);
    g_free(unused->error);
    g_free(unused);
}

void request_add(request *asked, const char *name, const char *value, size_t size)
{
    GPtrArray *values = g_hash_table_lookup(asked->values, name);
    if (!values) {
        values = g_ptr_array_new_with_free_func((GDestroyNotify)g_ref_string_release);
        g_hash_table_insert(asked->values, g_strdup(name), values);
    }
    /* A listed name is taken as it is; raw bytes are escaped as the store escapes them. */
    g_ptr_array_add(values, size && g_utf8_validate_len(value, size, NULL)
                                ? g_ref_string_new_len(value, (gssize)size)
                                : name_from_bytes(value, size));
}

static void add_json_value(request *asked, const char *name, const json_t *value)
{
    if (json_is_string(value)) {
        request_add(asked, name, json_string_value(value), json_string_length(value));
    } else if (json_is_number(value) || json_is_boolean(value)) {
        char text[32];
        request_add(asked, name, text, json_dumpb(value, text, sizeof text, JSON_ENCODE_ANY));
    } else if (!json_is_null(value)) {
        request_fail(asked, 400, "%s must be a string, number or boolean, or a list of them", name);
    }
}

void request_add_json(request *asked, const char *json, size_t size)
{
    json_error_t problem;
    json_auto_t *object = json_loadb(json, size, JSON_REJECT_DUPLICATES, &problem);
    if (!json_is_object(object)) {
        request_fail(asked, 400, "the body is not a JSON object%s%s", object ? "" : ": ",
                     object ? "" : problem.text);
        return;
    }
    for (void *member = json_object_iter(object); member;
         member = json_object_iter_next(object, member)) {
        const char *name = json_object_iter_key(member);
        const json_t *value = json_object_iter_value(member);
        if (!json_is_array(value))
            add_json_value(asked, name, value);
        for (size_t i = 0; i < json_array_size(value); i++)
            add_json_value(asked, name, json_array_get(value, i));
    }
}

void request_fail(request *asked, unsigned status, const char *format, ...)
{
    if (asked->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    asked->error = g_utf8_make_valid(message, -1);
    asked->error_status = status;
}

char *request_suggest(const char *given, const GPtrArray *known)
{
    enum {
        MOST = 5
    };
    g_autoptr(GPtrArray) near = name_near_misses(given, known, MOST);
    g_autofree char *list = name_list(near, MOST);
    return near->len ? g_strdup_printf(" Did you mean %s?", list) : g_strdup("");
}

/* The index of `word` among words separated by spaces, or -1. */
static int index_of_word(const char *words, const char *word)
{
    for (int index = 0; *words; index++) {
        size_t size = strcspn(words, " ");
        if (size == strlen(word) && memcmp(words, word, size) == 0)
            return index;
        words += size + (words[size] == ' ');
    }
    return -1;
}

void request_allow_only(request *asked, const char *known)
{
    GHashTableIter names;
    g_hash_table_iter_init(&names, asked->values);
    for (char *name; !asked->error && g_hash_table_iter_next(&names, (void **)&name, NULL);) {
        if (!*name || index_of_word(known, name) >= 0)
            continue;
        char **words = g_strsplit(known, " ", -1);
        g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
        for (char **word = words; *word; word++)
            g_ptr_array_add(candidates, *word);
        g_free(words);
        g_autofree char *suggestion = request_suggest(name, candidates);
        request_fail(asked, 400, "Unknown parameter \"%s\".%s This route takes: %s.", name,
                     suggestion, *known ? known : "none");
    }
}

const GPtrArray *request_list(const request *asked, const char *name)
{
    return g_hash_table_lookup(asked->values, name);
}

char *request_take(request *asked, const char *name)
{
    const GPtrArray *values = request_list(asked, name);
    char *first = values ? g_strdup(values->pdata[0]) : NULL;
    g_hash_table_remove(asked->values, name);
    return first;
}

const char *request_text(request *asked, const char *name, const char *fallback)
{
    const GPtrArray *values = request_list(asked, name);
    if (values && values->len > 1)
        request_fail(asked, 400, "%s may be given only once", name);
    return values ? values->pdata[0] : fallback;
}

int64_t request_integer(request *asked, const char *name, int64_t low, int64_t high,
                        int64_t fallback)
{
    const char *text = request_text(asked, name, NULL);
    gint64 value = fallback;
    if (!text || g_ascii_string_to_signed(text, 10, low, high, &value, NULL))
        return value;
    /* Steps that have been through pandas are often floats: 100.0, 1e5. */
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (end != text && !*end && fabs(number) <= 0x1p53 && number == trunc(number) &&
        (int64_t)number >= low && (int64_t)number <= high)
        return (int64_t)number;
    if (low == INT64_MIN)
        request_fail(asked, 400, "%s must be a whole number, not \"%s\"", name, text);
    else
        request_fail(asked, 400,
                     "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", name,
                     low, high, text);
    return fallback;
}

double request_number(request *asked, const char *name, double fallback)
{
    const char *text = request_text(asked, name, NULL);
    if (!text)
        return fallback;
    char *end;
    double value = g_ascii_strtod(text, &end);
    if (end != text && !*end && isfinite(value))
        return value;
    request_fail(asked, 400, "%s must be a finite number, not \"%s\"", name, text);
    return fallback;
}

bool request_flag(request *asked, const char *name)
{
    return request_choice(asked, name, "0 1 false true False True") % 2;
}

unsigned request_choice(request *asked, const char *name, const char *choices)
{
    const char *text = request_text(asked, name, NULL);
    int index = text ? index_of_word(choices, text) : 0;
    if (index < 0)
        request_fail(asked, 400, "%s must be one of: %s; not \"%s\"", name, choices, text);
    return (unsigned)MAX(index, 0);
}
