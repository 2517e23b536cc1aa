/* A line with a route, then `name=value` lines or a JSON body, asked of the seeds' own logs. */
#include "tests/fuzz/harness.h"

static const site *sample_site(void)
{
    static const char *const NAMES[] = {"sample.tfevents", "sample.trace.json"};
    static fuzzed_site target;
    for (size_t i = 0, count = target.site.data ? 0 : G_N_ELEMENTS(NAMES); i < count; i++) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), NAMES[i], NULL), *bytes = NULL;
        gsize size;
        g_assert(g_file_get_contents(path, &bytes, &size, NULL));
        if (!i)
            fuzzed_site_init(&target);
        fuzzed_site_load(&target, NAMES[i], bytes, size);
    }
    return &target.site;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const route *chosen = lines[0] ? routes_find(lines[0]) : NULL;
    /* These need a running loader. */
    if (!chosen || !chosen->answer || g_str_has_suffix(chosen->path, "/status"))
        return -1;
    g_autoptr(request) asked = request_new(sample_site());
    for (char **line = lines + 1; *line; line++) {
        char *value = *line, *name = **line == '{' ? NULL : strsep(&value, "=");
        if (!name)
            request_add_json(asked, value, strlen(value));
        else if (value)
            request_add(asked, name, value, strlen(value));
    }
    if (chosen->parameters)
        request_allow_only(asked, chosen->parameters);
    fuzzed_site_answer(chosen, asked);
    return 0;
}
