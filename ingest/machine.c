#include "ingest/machine.h"

#include <glib.h>
#include <sched.h>
#include <unistd.h>

int machine_threads(int most)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? MIN(CPU_COUNT(&allowed), most)
                                                               : most;
}

/* In a container the group's own path may not exist: the mount's root is the group. */
static uint64_t tightest_limit(const char *root, const char *mount, const char *group,
                               const char *file)
{
    uint64_t tightest = UINT64_MAX;
    g_autofree char *above = g_strconcat(group, "/", NULL);
    for (char *slash; (slash = strrchr(above, '/'));) {
        *slash = '\0';
        g_autofree char *path = g_build_filename(root, mount, above, file, NULL), *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
            tightest = MIN(tightest, g_ascii_strtoull(text, NULL, 10));
    }
    return tightest;
}

uint64_t machine_memory(const char *root)
{
    static const struct {
        const char *controllers, *mount, *file;
    } LIMITS[] = {
        {"", "sys/fs/cgroup", "memory.max"},
        {"", "sys/fs/cgroup", "memory.high"},
        {"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes"},
    };
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL), *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        for (size_t i = 0; i < G_N_ELEMENTS(LIMITS) && g_strv_length(fields) == 3; i++) {
            if (*LIMITS[i].controllers ? !strstr(fields[1], LIMITS[i].controllers) : *fields[1])
                continue;
            uint64_t limit = tightest_limit(root, LIMITS[i].mount, fields[2], LIMITS[i].file);
            bytes = MIN(bytes, limit);
        }
    }
    return bytes;
}
