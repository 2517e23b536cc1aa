#include "store/name.h"

#include <stdbool.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

enum {
    REPLACEMENT_BYTES = sizeof REPLACEMENT - 1,
    LONGEST_COMPARED = 256,
};

static bool looks_like_an_escape(const char *at, const char *end)
{
    return end - at >= REPLACEMENT_BYTES + 2 && memcmp(at, REPLACEMENT, REPLACEMENT_BYTES) == 0 &&
           g_ascii_isxdigit(at[REPLACEMENT_BYTES]) && g_ascii_isxdigit(at[REPLACEMENT_BYTES + 1]);
}

char *name_from_bytes(const void *bytes, size_t size)
{
    if (!size)
        return g_ref_string_new("");
    const char *at = bytes, *end = at + size;
    if (g_utf8_validate_len(at, size, NULL) && !memmem(at, size, REPLACEMENT, REPLACEMENT_BYTES))
        return g_ref_string_new_len(at, (gssize)size);

    g_autoptr(GString) name = g_string_new(NULL);
    while (at < end) {
        gunichar character = g_utf8_get_char_validated(at, end - at);
        if (!character || !g_unichar_validate(character) || looks_like_an_escape(at, end)) {
            g_string_append_printf(name, REPLACEMENT "%02X", (unsigned char)*at++);
        } else {
            g_string_append_unichar(name, character);
            at = g_utf8_next_char(at);
        }
    }
    return g_ref_string_new(name->str);
}

char *name_from_path(const char *path)
{
    return name_from_bytes(path, strlen(path));
}

int name_compare(const char *a, const char *b)
{
    return strverscmp(a, b);
}

static int by_name(const void *a, const void *b)
{
    return name_compare(*(char *const *)a, *(char *const *)b);
}

void name_sort(GPtrArray *names)
{
    g_ptr_array_sort(names, by_name);
}

GPtrArray *name_array(const char *name)
{
    GPtrArray *names = g_ptr_array_new();
    if (name)
        g_ptr_array_add(names, (char *)name);
    return names;
}

/* Levenshtein's distance, ignoring ASCII case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_size = strnlen(a, LONGEST_COMPARED), b_size = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_size; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            size_t shifted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, shifted);
        }
    }
    return row[b_size];
}

typedef struct {
    char *name;
    size_t distance;
} near_miss;

static int nearest_first(const void *a, const void *b)
{
    const near_miss *left = a, *right = b;
    if (left->distance != right->distance)
        return left->distance < right->distance ? -1 : 1;
    return name_compare(left->name, right->name);
}

GPtrArray *name_near_misses(const char *wanted, const GPtrArray *candidates, size_t most)
{
    g_autoptr(GArray) misses = g_array_new(false, false, sizeof(near_miss));
    size_t size = strlen(wanted), tolerated = size < 4 ? 1 : 2 + size / 8;
    for (size_t i = 0; i < candidates->len; i++) {
        near_miss miss = {candidates->pdata[i], edit_distance(wanted, candidates->pdata[i])};
        if (miss.distance <= tolerated || (size >= 3 && strcasestr(miss.name, wanted)))
            g_array_append_val(misses, miss);
    }
    g_array_sort(misses, nearest_first);
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < MIN(most, misses->len); i++)
        g_ptr_array_add(names, g_array_index(misses, near_miss, i).name);
    return names;
}

char *name_list(const GPtrArray *names, size_t most)
{
    GString *list = g_string_new(NULL);
    size_t shown = MIN(most, names->len);
    for (size_t i = 0; i < shown; i++)
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", (const char *)names->pdata[i]);
    if (shown < names->len)
        g_string_append_printf(list, " and %zu more", names->len - shown);
    return g_string_free(list, false);
}
