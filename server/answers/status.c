/* /api/v1/status, /api/v1/diagnosis, and the notices of /api/v1/events. */
#include "server/answers/api.h"
#include "server/answers/json.h"
#include "store/findings/diagnose.h"

/* A notice that would name more than this says "all" instead. */
enum {
    MOST_NAMES_IN_NOTICE = 100
};

answer *api_status(request *asked)
{
    const site *here = asked->site;
    store_status status = store_get_status(here->data);
    ingest_progress progress = ingest_get_progress(here->loader);
    uint64_t loaded = status.loading ? progress.bytes_read : progress.bytes_total;
    g_autofree char *host = g_utf8_make_valid(g_get_host_name(), -1);
    json_t *kinds = json_array();
    for (data_kind kind = 0; !kind_is_skipped(kind); kind++)
        if (status.series_of_kind[kind])
            json_array_append_new(kinds, json_string(kind_plugin(kind)));
    if (status.profile_files)
        json_array_append_new(kinds, json_string("profiles"));
    return answer_json(json_pack(
        "{sb sb so sI sI sI sI sI sI ss ss ss ss}", "loading", status.loading, "incomplete",
        status.starved_files > 0, "kinds", kinds, "runs", (json_int_t)status.runs, "series",
        (json_int_t)status.series, "points", (json_int_t)status.points, "bytes_loaded",
        (json_int_t)loaded, "bytes_total", (json_int_t)progress.bytes_total, "memory_bytes",
        (json_int_t)status.bytes, "host", host, "logdir", here->resolved_logdir, "title",
        here->window_title, "version", TBSERVE_VERSION));
}

answer *api_diagnosis(request *asked)
{
    const char *run = request_text(asked, "run", NULL);
    if (run)
        g_array_unref(selection_list_runs(asked));
    if (asked->error)
        return answer_error(asked);
    g_autoptr(GPtrArray) findings = store_diagnose(asked->site->data, run, seconds_now());
    json_t *list = json_array();
    for (size_t i = 0; i < findings->len; i++) {
        const finding *found = findings->pdata[i];
        json_array_append_new(
            list, json_pack("{ss ss ss? ss? ss ss sI so}", "code", found->code, "severity",
                            severity_name(found->severity), "run", found->run, "path", found->path,
                            "message", found->message, "fix", found->fix, "count",
                            (json_int_t)found->count, "runs", json_names(found->runs)));
    }
    return answer_json(json_pack("{so}", "findings", list));
}

/* Changes when a finding comes or goes, but not when only an age in its message does. */
static guint hash_findings(store *data)
{
    g_autoptr(GPtrArray) findings = store_diagnose(data, NULL, seconds_now());
    guint hash = 0;
    for (size_t i = 0; i < findings->len; i++) {
        const finding *found = findings->pdata[i];
        hash = 31 * hash + g_str_hash(found->code) + g_str_hash(found->fix) + found->severity;
        hash = 31 * hash + (guint)found->count + (found->path ? g_str_hash(found->path) : 0);
    }
    return hash;
}

static json_t *names_or_all(const GPtrArray *names)
{
    return names->len > MOST_NAMES_IN_NOTICE ? json_null() : json_names(names);
}

static void add_changes(json_t *notice, store *data, uint64_t since)
{
    series_query query = {KIND_COUNT, .changed_after = since};
    g_autoptr(GPtrArray) changed = store_list_series(data, &query);
    g_autoptr(GPtrArray) tags = selection_distinct_tags(changed);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (size_t i = 0; i < changed->len; i++) {
        char *run = series_key_of(changed->pdata[i])->run;
        if (!runs->len || runs->pdata[runs->len - 1] != run)
            g_ptr_array_add(runs, run);
    }
    json_object_set_new(notice, "runs", names_or_all(runs));
    json_object_set_new(notice, "tags", names_or_all(tags));
}

void api_write_notice(const site *asked, uint64_t *version, GString *out)
{
    store_status status = store_get_status(asked->data);
    json_t *notice = json_pack("{ss sI sI sI sI}", "instance", asked->instance, "version",
                               (json_int_t)status.version, "since", (json_int_t)*version, "listing",
                               (json_int_t)status.listing_version, "findings",
                               (json_int_t)hash_findings(asked->data));
    if (status.loading) {
        ingest_progress progress = ingest_get_progress(asked->loader);
        double share = (double)progress.bytes_read / (double)MAX(progress.bytes_total, 1);
        json_object_set_new(notice, "loaded_percent", json_integer((json_int_t)(100 * share)));
    }
    if (*version)
        add_changes(notice, asked->data, *version);
    *version = status.version;
    g_autoptr(answer) line = answer_json(notice);
    g_string_append(out, line->body->str);
}
