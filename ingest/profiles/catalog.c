#include "ingest/profiles/catalog.h"

#include "store/name.h"

#include <math.h>

enum {
    /* Ranks write their captures within moments of each other. */
    LONGEST_RECORDING_SECONDS = 120,
    DATE_DIGITS = 14,
};

static void clear_capture(void *memory)
{
    capture *unused = memory;
    g_free(unused->id);
    g_free(unused->run);
    g_ptr_array_unref(unused->paths);
}

/* The path without its export's date, or its format's ending. The caller frees it. */
static char *stem_of(const char *path)
{
    static const char *const ENDINGS[] = {".xplane.pb", ".trace.json.gz", ".trace.json", ".csv"};
    size_t length = strlen(path);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        length -= g_str_has_suffix(path, ENDINGS[i]) ? strlen(ENDINGS[i]) : 0;
    if (g_str_has_suffix(path, ".csv") && length > DATE_DIGITS &&
        strspn(path + length - DATE_DIGITS, "0123456789") == DATE_DIGITS)
        length -= DATE_DIGITS + 1;
    return g_strndup(path, length);
}

/* Exporters write one capture in several forms. Of each, the XSpace or else the latest is kept. */
static GHashTable *choose_files(const GArray *files)
{
    GHashTable *by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < files->len; i++) {
        profile_file *file = &g_array_index(files, profile_file, i);
        char *stem = stem_of(file->path);
        const profile_file *rival = g_hash_table_lookup(by_stem, stem);
        g_hash_table_insert(by_stem, stem,
                            rival && strcmp(rival->path, file->path) > 0 ? (void *)rival : file);
    }
    return by_stem;
}

/* torch_npu keeps msprof's export, and a trace, beside its own tables. */
static bool repeats_torch_npu(const char *path, GHashTable *stems)
{
    const char *end = strstr(path, "_ascend_pt/");
    if (!end || (strstr(end, "/ASCEND_PROFILER_OUTPUT/") && g_str_has_suffix(path, ".csv")))
        return false;
    g_autofree char *tasks = g_strdup_printf("%.*s_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details",
                                             (int)(end - path), path);
    return g_hash_table_contains(stems, tasks);
}

static char *id_of(const profile_file *file, capture_format format)
{
    g_autofree char *above = g_path_get_dirname(file->path);
    const char *below_run = file->path + capture_run_length(above) + 1;
    if (g_str_has_prefix(below_run, "plugins/profile/"))
        below_run += strlen("plugins/profile/");
    g_autoptr(GRefString) name = name_from_path(format == FORMAT_ASCEND ? "ascend" : below_run);
    return g_str_equal(file->run, ".") ? g_strdup(name) : g_strconcat(file->run, "/", name, NULL);
}

static int by_id(const void *a, const void *b)
{
    return name_compare(((const capture *)a)->id, ((const capture *)b)->id);
}

/* Where a capture was made, and by whom. */
typedef struct {
    capture *made;
    char *place, *worker;
} origin;

/* From the last long number in the name: a date, or a time since 1970 in any unit. */
static double take_time(char *name)
{
    double time = 0;
    for (char *at = name; *(at += strcspn(at, "0123456789"));) {
        size_t digits = strspn(at, "0123456789");
        g_autofree char *date = g_strdup_printf("%.8sT%.6sZ", at, at + MIN(digits, 8));
        g_autoptr(GDateTime) parsed =
            digits >= DATE_DIGITS && *at == '2' ? g_date_time_new_from_iso8601(date, NULL) : NULL;
        if (digits >= 10) {
            time = parsed ? (double)g_date_time_to_unix(parsed)
                          : g_ascii_strtod(at, NULL) / pow(10, (double)digits - 10);
            memset(at, '#', digits);
        }
        at += digits;
    }
    return time;
}

static origin origin_of(capture *made)
{
    char *place = g_strdup(made->paths->pdata[0]);
    const char *rank_folder = strstr(place, "_ascend_pt/");
    rank_folder = rank_folder ? rank_folder : strstr(place, "/PROF_");
    bool has_ranks = rank_folder || made->format == FORMAT_XPLANE || strstr(place, ".trace.json");
    char *slash =
        rank_folder ? memrchr(place, '/', (size_t)(rank_folder - place) + 1) : strrchr(place, '/');
    char *worker = rank_folder ? g_path_get_dirname(slash) : g_strdup(slash);
    if (has_ranks)
        *slash = '\0';
    made->named_time = take_time(worker);
    return (origin){made, place, worker};
}

int capture_order_by_time(const capture *left, const capture *right)
{
    return (left->named_time > right->named_time) - (left->named_time < right->named_time);
}

static int by_place_then_time(const void *a, const void *b)
{
    const origin *left = a, *right = b;
    int order = strcmp(left->place, right->place);
    return order ? order : capture_order_by_time(left->made, right->made);
}

static void find_recordings(GArray *captures)
{
    g_autofree origin *origins = g_new(origin, captures->len + 1);
    for (size_t i = 0; i < captures->len; i++)
        origins[i] = origin_of(&g_array_index(captures, capture, i));
    qsort(origins, captures->len, sizeof *origins, by_place_then_time);
    g_autoptr(GHashTable) workers = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0, first = 0; i < captures->len; i++) {
        if (!g_str_equal(origins[i].place, origins[first].place) ||
            origins[i].made->named_time - origins[first].made->named_time >
                LONGEST_RECORDING_SECONDS ||
            g_hash_table_contains(workers, origins[i].worker)) {
            first = i;
            g_hash_table_remove_all(workers);
        }
        g_hash_table_add(workers, origins[i].worker);
        origins[i].made->recording = first;
    }
    for (size_t i = 0; i < captures->len; i++) {
        g_free(origins[i].place);
        g_free(origins[i].worker);
    }
}

GArray *catalog_list(store *data)
{
    g_autoptr(GArray) files = store_list_profile_files(data);
    g_autoptr(GHashTable) chosen = choose_files(files);
    g_autoptr(GHashTable) index_by_id = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *captures = g_array_new(false, false, sizeof(capture));
    g_array_set_clear_func(captures, clear_capture);
    for (size_t i = 0; i < files->len; i++) {
        const profile_file *file = &g_array_index(files, profile_file, i);
        g_autofree char *stem = stem_of(file->path);
        if (g_hash_table_lookup(chosen, stem) != file || repeats_torch_npu(file->path, chosen))
            continue;
        capture_format format = capture_format_of(file->path);
        g_autofree char *id = id_of(file, format);
        void *index;
        if (!g_hash_table_lookup_extended(index_by_id, id, NULL, &index)) {
            index = GUINT_TO_POINTER(captures->len);
            capture added = {g_strdup(id), g_strdup(file->run), format,
                             g_ptr_array_new_with_free_func(g_free), .is_empty = true};
            g_hash_table_insert(index_by_id, added.id, index);
            g_array_append_val(captures, added);
        }
        capture *owner = &g_array_index(captures, capture, GPOINTER_TO_UINT(index));
        g_ptr_array_add(owner->paths, g_strdup(file->path));
        owner->bytes += file->size;
        owner->modified = fmax(owner->modified, file->modified);
        owner->is_empty &= file->is_empty;
    }
    g_array_sort(captures, by_id);
    find_recordings(captures);
    return captures;
}

/* A capture cut short by the end of training is often the newest, and holds nothing. */
const char *catalog_newest(const GArray *captures)
{
    if (!captures->len)
        return NULL;
    const capture *newest = &g_array_index(captures, capture, 0);
    for (size_t i = 1; i < captures->len; i++) {
        const capture *next = &g_array_index(captures, capture, i);
        if (next->is_empty != newest->is_empty ? newest->is_empty
                                               : next->modified > newest->modified)
            newest = next;
    }
    return newest->id;
}
