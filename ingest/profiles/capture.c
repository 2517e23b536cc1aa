#include "ingest/profiles/capture.h"

#include "store/name.h"

#include <fnmatch.h>

#define PLUGIN_FOLDER "/plugins/profile"

/* A capture with no operations holds only a few kilobytes of names and settings. */
enum {
    LARGEST_EMPTY_CAPTURE = 32 << 10,
    MOST_BYTES_OF_EMPTY = 64 << 20,
};

static const struct {
    const char *folder, *name;
    file_role role;
} CAPTURES[] = {
    {"*", "*.xplane.pb", ROLE_PROFILE},
    {"*", "*trace.json", ROLE_PROFILE},
    {"*", "*trace.json.gz", ROLE_PROFILE},
    {"*", "trace[-_]*.json", ROLE_PROFILE},
    {"*", "trace[-_]*.json.gz", ROLE_PROFILE},
    {"*", "timeline*.json", ROLE_PROFILE},
    {"*", "op_summary*.csv", ROLE_PROFILE},
    {"*", "op_statistic*.csv", ROLE_PROFILE},
    {"*", "step_trace*.csv", ROLE_PROFILE},
    {"*", "kernel_details.csv", ROLE_PROFILE},
    {"*" PLUGIN_FOLDER "/*", "local.trace", ROLE_UNSUPPORTED_PROFILE},
    {"*" PLUGIN_FOLDER "/*", "*.overview_page.pb", ROLE_UNSUPPORTED_PROFILE},
    {"*", "*.xplane.riegeli", ROLE_UNSUPPORTED_PROFILE},
};

bool capture_role(const char *folder_path, const char *name, file_role *role)
{
    /* This runs on every file of a data set, so most names must fail at once. */
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(CAPTURES); i++) {
        if (g_str_has_suffix(CAPTURES[i].name, extension) && !fnmatch(CAPTURES[i].name, name, 0) &&
            !fnmatch(CAPTURES[i].folder, folder_path, 0)) {
            *role = CAPTURES[i].role;
            return true;
        }
    }
    return false;
}

size_t capture_run_length(const char *folder_path)
{
    static const char *const OUTPUT_FOLDERS[] = {"/ASCEND_PROFILER_OUTPUT",
                                                 "/mindstudio_profiler_output", PLUGIN_FOLDER};
    const char *plugin = g_strrstr(folder_path, PLUGIN_FOLDER "/");
    if (plugin)
        return (size_t)(plugin - folder_path);
    for (size_t i = 0; i < G_N_ELEMENTS(OUTPUT_FOLDERS); i++)
        if (g_str_has_suffix(folder_path, OUTPUT_FOLDERS[i]))
            return strlen(folder_path) - strlen(OUTPUT_FOLDERS[i]);
    return strlen(folder_path);
}

capture_format capture_format_of(const char *path)
{
    if (g_str_has_suffix(path, ".json") || g_str_has_suffix(path, ".json.gz"))
        return FORMAT_CHROME;
    return g_str_has_suffix(path, ".pb")    ? FORMAT_XPLANE
           : g_str_has_suffix(path, ".csv") ? FORMAT_ASCEND
                                            : FORMAT_NONE;
}

capture_result capture_read(const GPtrArray *paths, reading_control *control)
{
    g_autoptr(profile) made = profile_new();
    reading job = {made, control, .path = paths->pdata[0]};
    capture_format format = capture_format_of(job.path);
    if (format == FORMAT_ASCEND)
        ascend_read(&job, paths);
    else if (reading_open(&job, job.path))
        (format == FORMAT_XPLANE ? xplane_read : chrome_read)(&job);
    reading_open(&job, NULL);
    if (!reading_is_within_limits(&job))
        return (capture_result){NULL, job.error, job.is_cut_off};
    profile_finish(made);
    return (capture_result){g_steal_pointer(&made)};
}

bool capture_is_empty(const char *path, uint64_t size)
{
    if (!size || size >= LARGEST_EMPTY_CAPTURE)
        return !size;
    g_autoptr(GPtrArray) paths = name_array(path);
    capture_result result =
        capture_read(paths, &(reading_control){.most_bytes = MOST_BYTES_OF_EMPTY});
    g_autoptr(profile) made = result.made;
    g_free(result.error);
    return made && !made->has_operations &&
           !(made->steps->len && step_at(made->steps, 0)->has_parts);
}
