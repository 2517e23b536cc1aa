/* /api/v1/runs and /api/v1/tags. */
#include "server/answers/api.h"
#include "server/answers/hparams/trials.h"

static void write_run(GString *out, const run_info *run, const json_t *trials)
{
    text_json_string(out, "{\"run\":", run->name);
    text_count(out, ",\"series\":", run->series);
    text_count(out, ",\"points\":", run->points);
    const json_t *trial =
        json_object_size(trials) ? hparams_nearest(trials, run->name, NULL) : NULL;
    if (trial_has_record(trial, run->name))
        text_json_string(out, ",\"record_of\":", json_text_at(trial, "run"));
    if (run->is_incomplete)
        text_add(out, ",\"incomplete\":true");
    if (isfinite(run->start))
        text_double(out, ",\"start\":", run->start, SPELL_JSON);
    else
        text_add(out, ",\"start\":null");
    text_double(out, ",\"modified\":", run->modified, SPELL_JSON);
    if (run->points)
        text_integer(out, ",\"last_step\":", run->last_step);
    text_add(out, run->points ? "}" : ",\"last_step\":null}");
}

answer *api_runs(request *asked)
{
    uint64_t version = store_get_status(asked->site->data).version;
    g_autoptr(GArray) runs = selection_list_runs(asked);
    if (asked->error)
        return answer_error(asked);
    answer *reply = answer_new(TYPE_JSON);
    reply->version = version;
    json_auto_t *trials = store_get_status(asked->site->data).series_of_kind[KIND_HPARAMS]
                              ? trials_find(asked->site)
                              : NULL;
    text_add(reply->body, "{\"runs\":[");
    for (size_t i = 0; i < runs->len; i++)
        write_run(g_string_append(reply->body, i ? "," : ""), &g_array_index(runs, run_info, i),
                  trials);
    text_add(reply->body, "]}");
    return reply;
}

bool api_tag_is_minimised(const char *tag)
{
    static const char *const PARTS[] = {"loss", "error", "perplexity", "latency"};
    static const char *const WORDS[] = {"err", "ppl", "mse", "rmse", "mae",  "nll",
                                        "wer", "cer", "fid", "bpb",  "cost", NULL};
    g_autofree char *lower = g_ascii_strdown(tag, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        if (strstr(lower, PARTS[i]))
            return true;
    char *rest = lower;
    for (const char *word; (word = strsep(&rest, "/_-. @"));)
        if (g_strv_contains(WORDS, word))
            return true;
    return false;
}

answer *api_tags(request *asked)
{
    uint64_t version = store_get_status(asked->site->data).listing_version;
    g_auto(selection) chosen = selection_make(asked, 0);
    if (asked->error)
        return answer_error(asked);
    g_autoptr(GHashTable) run_counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < chosen.series->len; i++) {
        char *tag = selection_key(&chosen, i)->tag;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(run_counts, tag));
        g_hash_table_insert(run_counts, tag, GSIZE_TO_POINTER(count + 1));
    }

    answer *reply = answer_new(TYPE_JSON);
    reply->version = version;
    g_autoptr(GPtrArray) tags = selection_distinct_tags(chosen.series);
    text_add(reply->body, "{\"tags\":[");
    for (size_t i = 0; i < tags->len; i++) {
        const char *tag = tags->pdata[i];
        text_json_string(reply->body, i ? ",{\"tag\":" : "{\"tag\":", tag);
        text_count(reply->body,
                   ",\"runs\":", GPOINTER_TO_SIZE(g_hash_table_lookup(run_counts, tag)));
        text_add(reply->body,
                 api_tag_is_minimised(tag) ? ",\"goal\":\"min\"}" : ",\"goal\":\"max\"}");
    }
    text_add(reply->body, "]}");
    return reply;
}
