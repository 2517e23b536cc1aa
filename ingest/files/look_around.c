#include "ingest/files/look_around.h"

#include "store/name.h"

#include <dirent.h>
#include <stdbool.h>

enum {
    SEARCH_MICROSECONDS = 100000,
    SEARCH_DEPTH = 4,
    MOST_SUGGESTIONS = 3,
};

/* Returns the sorted names of the subfolders seen before the deadline. */
static GPtrArray *subfolders(const char *path, gint64 deadline, bool *has_logs)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (struct dirent *entry; g_get_monotonic_time() < deadline && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        if (entry->d_type == DT_DIR || entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
            g_ptr_array_add(names, g_strdup(entry->d_name));
        *has_logs |= entry->d_type != DT_DIR && strstr(entry->d_name, "tfevents");
    }
    closedir(folder);
    name_sort(names);
    return names;
}

typedef struct {
    char *path;
    const char *sibling; /* The one that it lies in. */
    int depth;
} place;

GPtrArray *look_around_for_logs(const char *path)
{
    gint64 deadline = g_get_monotonic_time() + SEARCH_MICROSECONDS;
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(place));
    place parent = {.path = g_path_get_dirname(path)};
    g_ptr_array_add(paths, parent.path);
    g_array_append_val(queue, parent);

    /* Breadth first, so that one huge sibling cannot use up the time. */
    for (size_t i = 0; i < queue->len && g_get_monotonic_time() < deadline; i++) {
        place here = g_array_index(queue, place, i);
        const char *suggestion = here.sibling ? here.sibling : here.path;
        if (g_ptr_array_find_with_equal_func(found, suggestion, g_str_equal, NULL))
            continue;
        bool has_logs = false;
        g_autoptr(GPtrArray) names = subfolders(here.path, deadline, &has_logs);
        if (has_logs)
            g_ptr_array_add(found, g_strdup(suggestion));
        for (size_t n = 0; n < names->len && here.depth < SEARCH_DEPTH; n++) {
            char *child = g_build_filename(here.path, names->pdata[n], NULL);
            place below = {child, here.sibling ? here.sibling : child, here.depth + 1};
            g_ptr_array_add(paths, child);
            if (!g_str_equal(child, path))
                g_array_append_val(queue, below);
        }
    }
    return found;
}

static void suggest_if_present(GPtrArray *suggestions, char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_ptr_array_find_with_equal_func(suggestions, path, g_str_equal, NULL))
        g_ptr_array_add(suggestions, path);
    else
        g_free(path);
}

static void suggest_typos(GPtrArray *suggestions, const char *present, const char *missing)
{
    g_auto(GStrv) parts = g_strsplit(missing, "/", 2);
    bool has_logs = false;
    g_autoptr(GPtrArray) names =
        subfolders(present, g_get_monotonic_time() + SEARCH_MICROSECONDS, &has_logs);
    g_autoptr(GPtrArray) near = name_near_misses(parts[0], names, MOST_SUGGESTIONS);
    for (size_t i = 0; i < near->len; i++)
        suggest_if_present(suggestions, g_build_filename(present, near->pdata[i], parts[1], NULL));
}

static char *explain_mounting(const char *url)
{
    g_autofree char *scheme = g_strndup(url, strcspn(url, ":"));
    const char *rest = url + strlen(scheme) + strlen("://");
    g_autofree char *bucket = g_strndup(rest, strcspn(rest, "/"));
    g_autofree char *mount =
        g_str_equal(scheme, "gs")   ? g_strdup_printf("gcsfuse --implicit-dirs %s ~/mnt", bucket)
        : g_str_equal(scheme, "s3") ? g_strdup_printf("rclone mount --daemon --dir-cache-time 5s "
                                                      ":s3,env_auth:%s ~/mnt",
                                                      bucket)
                                    : g_strdup_printf("rclone mount --daemon --dir-cache-time 5s "
                                                      "REMOTE:%s ~/mnt",
                                                      bucket);
    return g_strdup_printf("tbserve reads folders, not URLs. Mount it first: `mkdir -p ~/mnt && "
                           "%s`, then use `--logdir ~/mnt%s`.",
                           mount, rest + strlen(bucket));
}

char *look_around_missing(const char *path)
{
    if (!g_path_is_absolute(path))
        return explain_mounting(path);
    g_autofree char *present = g_path_get_dirname(path);
    while (!g_file_test(present, G_FILE_TEST_IS_DIR) && !g_str_equal(present, "/")) {
        g_autofree char *below = present;
        present = g_path_get_dirname(below);
    }
    const char *missing = path + strlen(present) + !g_str_equal(present, "/");
    if (strpbrk(missing, "*?["))
        return g_strdup_printf("The pattern was not expanded, and need not be: pass the folder "
                               "above your runs, `--logdir %s`.",
                               present);
    if (strchr(missing, ','))
        return g_strdup("--logdir takes one folder, not a comma list. Pass the folder above "
                        "them all, or a folder of links to them.");

    g_autoptr(GPtrArray) suggestions = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *working = g_get_current_dir();
    g_autofree char *unquoted = g_strstrip(g_strdelimit(g_strdup(missing), "='\"", ' '));
    suggest_if_present(suggestions, g_build_filename(working, path, NULL)); /* A stray '/'. */
    suggest_if_present(suggestions, g_build_filename("/", missing, NULL));  /* A lost one. */
    suggest_if_present(suggestions, g_canonicalize_filename(unquoted, present));
    if (*missing)
        suggest_typos(suggestions, present, missing);
    if (!suggestions->len)
        return g_strdup_printf("Check the path: nothing like \"%s\" is in %s. If training has yet "
                               "to create it, a running tbserve will pick it up.",
                               missing, present);
    g_autofree char *list = name_list(suggestions, MOST_SUGGESTIONS);
    return g_strdup_printf("Did you mean %s?", list);
}
