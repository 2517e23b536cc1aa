#include "server/answers/cursor.h"

#include "server/answers/selection.h"
#include "server/answers/text.h"

#include <inttypes.h>

/* A cursor is "<instance>-<version>". Returns 0 for an empty one, or another process's. */
static uint64_t parse(request *asked, const char *text)
{
    const char *dash = strchr(text, '-');
    guint64 version = 0;
    if (*text && (!dash || !g_ascii_string_to_unsigned(dash + 1, 10, 1, INT64_MAX, &version, NULL)))
        request_fail(asked, 400, "cursor must be empty or come from an earlier answer, not \"%s\"",
                     text);
    return g_str_has_prefix(text, asked->site->instance) ? version : 0;
}

static void write_removals(request *asked, const GArray *removals, uint64_t until, GString *out)
{
    g_auto(name_filter) runs = name_filter_for_runs(asked);
    g_auto(name_filter) tags = name_filter_for_tags(asked);
    for (size_t i = 0, written = 0; i < removals->len; i++) {
        const removal *removed = &g_array_index(removals, removal, i);
        if (removed->version > until || removed->key.kind != KIND_SCALARS ||
            !name_filter_passes(&runs, removed->key.run) ||
            !name_filter_passes(&tags, removed->key.tag))
            continue;
        text_json_string(out, written++ ? ",{\"run\":" : "{\"run\":", removed->key.run);
        text_json_string(out, ",\"tag\":", removed->key.tag);
        text_add(out, "}");
    }
}

cursor_span cursor_open(request *asked, GString *out)
{
    const char *text = request_text(asked, "cursor", NULL);
    if (!text)
        return (cursor_span){0};
    store *data = asked->site->data;
    cursor_span changes = {parse(asked, text), store_take_cursor(data)};
    g_autoptr(GArray) removals = changes.after ? store_removals_since(data, changes.after) : NULL;
    if (!removals)
        changes.after = 0;
    g_string_append_printf(out, "\"cursor\":\"%s-%" PRIu64 "\",\"reset\":%s,\"removed\":[",
                           asked->site->instance, changes.until, removals ? "false" : "true");
    if (removals)
        write_removals(asked, removals, changes.until, out);
    text_add(out, "],");
    return changes;
}
