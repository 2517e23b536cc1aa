#include "ingest/profiles/capture.h"

#include "xspace.pb-c.h"

#include <fnmatch.h>
#include <jansson.h>
#include <zlib.h>

#define PLUGIN_FOLDER "/plugins/profile"

/* A capture with no operations holds only a few kilobytes of names and settings. */
enum {
    LARGEST_EMPTY_CAPTURE = 64 << 10
};

static const struct {
    const char *folder, *name;
    file_role role;
} CAPTURES[] = {
    {"*", "*.xplane.pb", ROLE_PROFILE},
    {"*", "*.trace.json", ROLE_PROFILE},
    {"*", "*.trace.json.gz", ROLE_PROFILE},
    {"*", "op_summary_*.csv", ROLE_PROFILE},
    {"*", "op_statistic*.csv", ROLE_PROFILE},
    {"*", "step_trace_*.csv", ROLE_PROFILE},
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
                                                 "/mindstudio_profiler_output"};
    const char *plugin = g_strrstr(folder_path, PLUGIN_FOLDER "/");
    if (plugin)
        return (size_t)(plugin - folder_path);
    for (size_t i = 0; i < G_N_ELEMENTS(OUTPUT_FOLDERS); i++)
        if (g_str_has_suffix(folder_path, OUTPUT_FOLDERS[i]))
            return strlen(folder_path) - strlen(OUTPUT_FOLDERS[i]);
    return strlen(folder_path);
}

static bool xspace_is_empty(const char *bytes, size_t size)
{
    Tb__Xspace *space = tb__xspace__unpack(NULL, size, (const uint8_t *)bytes);
    if (!space)
        return false;
    size_t events = 0;
    for (size_t p = 0; p < space->n_planes; p++)
        for (size_t l = 0; l < space->planes[p]->n_lines; l++)
            events += space->planes[p]->lines[l]->n_events;
    tb__xspace__free_unpacked(space, NULL);
    return events == 0;
}

static bool trace_is_empty(const char *bytes, size_t size)
{
    json_auto_t *trace = json_loadb(bytes, size, 0, NULL);
    const json_t *events = json_is_array(trace) ? trace : json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *phase = json_string_value(json_object_get(event, "ph"));
        const char *category = json_string_value(json_object_get(event, "cat"));
        /* Kineto adds a "Trace" span for the profiler's own lifetime. */
        if ((!g_strcmp0(phase, "X") || !g_strcmp0(phase, "B")) && g_strcmp0(category, "Trace"))
            return false;
    }
    return events != NULL;
}

static bool table_is_empty(const char *bytes)
{
    const char *after_header = bytes + strcspn(bytes, "\n");
    return !after_header[strspn(after_header, "\r\n\t ,;")];
}

bool capture_is_empty(const char *path, uint64_t size)
{
    gzFile file = size < LARGEST_EMPTY_CAPTURE ? gzopen(path, "rbe") : NULL;
    if (!file)
        return false;
    g_autofree char *bytes = g_malloc0(LARGEST_EMPTY_CAPTURE + 1);
    int got = gzread(file, bytes, LARGEST_EMPTY_CAPTURE);
    gzclose(file);
    if (got <= 0 || got == LARGEST_EMPTY_CAPTURE)
        return got == 0;
    if (g_str_has_suffix(path, ".pb"))
        return xspace_is_empty(bytes, (size_t)got);
    return g_str_has_suffix(path, ".csv") ? table_is_empty(bytes)
                                          : trace_is_empty(bytes, (size_t)got);
}
