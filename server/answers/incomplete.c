#include "server/answers/incomplete.h"

#include "server/answers/selection.h"

bool incomplete_concerns(request *asked)
{
    if (!store_get_status(asked->site->data).starved_files)
        return false;
    g_auto(name_filter) filter = name_filter_for_runs(asked);
    g_autoptr(GArray) runs = store_list_runs(asked->site->data);
    for (size_t i = 0; i < runs->len; i++) {
        const run_info *info = &g_array_index(runs, run_info, i);
        if (info->is_incomplete && (asked->error || name_filter_passes(&filter, info->name)))
            return true;
    }
    return false;
}

typedef struct {
    answer *inner;
    bool is_quoted, is_past_header;
} widened_csv;

static bool produce_widened(void *state, GString *out)
{
    widened_csv *csv = state;
    answer_fill(csv->inner, 1);
    for (const char *at = csv->inner->body->str; *at; at++) {
        csv->is_quoted ^= *at == '"';
        if (*at == '\n' && !csv->is_quoted) {
            g_string_append(out, csv->is_past_header ? ",true" : ",incomplete");
            csv->is_past_header = true;
        }
        g_string_append_c(out, *at);
    }
    g_string_truncate(csv->inner->body, 0);
    return csv->inner->produce;
}

static void free_widened(void *state)
{
    answer_free(((widened_csv *)state)->inner);
    g_free(state);
}

answer *incomplete_mark(answer *reply, bool in_body)
{
    reply->is_incomplete = true;
    if (in_body && g_str_equal(reply->content_type, TYPE_JSON))
        g_string_insert(reply->body, 1,
                        reply->body->str[1] == '}' ? "\"incomplete\":true"
                                                   : "\"incomplete\":true,");
    if (!in_body || !g_str_equal(reply->content_type, TYPE_CSV))
        return reply;
    answer *widened = g_memdup2(reply, sizeof *reply);
    widened->body = g_string_new(NULL);
    widened->produce = produce_widened;
    widened->state = g_memdup2(&(widened_csv){reply}, sizeof(widened_csv));
    widened->free_state = free_widened;
    return widened;
}
