/* /metrics, in Prometheus's text format. */
#include "server/answers/api.h"
#include "server/answers/text.h"
#include "store/findings/diagnose.h"
#include "store/name.h"

#include <sys/resource.h>

/* Every label value is a time series for Prometheus to keep, so their number is bounded. */
enum {
    MOST_RUNS = 100,
    MOST_TAGS_PER_RUN = 20,
    DEFAULT_ACTIVE_SECONDS = 24 * 3600,
};

static void write_help(GString *out, const char *name, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void write_label(GString *out, const char *opening, const char *value)
{
    text_add(out, opening);
    for (; *value; value++) {
        if (strchr("\\\"\n", *value))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *value == '\n' ? 'n' : *value);
    }
    text_add(out, "\"");
}

static void write_sample(GString *out, const char *name, const char *run, const char *tag,
                         double value)
{
    text_add(out, name);
    if (run)
        write_label(out, "{run=\"", run);
    if (tag)
        write_label(out, ",tag=\"", tag);
    text_double(out, run ? "} " : " ", value, SPELL_PROMETHEUS);
    text_add(out, "\n");
}

static void write_single(GString *out, const char *name, const char *help, double value)
{
    write_help(out, name, help);
    write_sample(out, name, NULL, NULL, value);
}

static void write_health(GString *out, store *data, double now)
{
    store_status status = store_get_status(data);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    write_single(out, "tbserve_loading", "1 during the first load.", status.loading);
    write_single(out, "tbserve_runs", "Runs held.", (double)status.runs);
    write_single(out, "tbserve_series", "Scalar series held.", (double)status.series);
    write_single(out, "tbserve_points", "Scalar points held.", (double)status.points);
    write_single(out, "tbserve_store_bytes", "Memory that holds points.", (double)status.bytes);
    write_single(out, "process_cpu_seconds_total", "User and system CPU time.",
                 (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC);

    g_autoptr(GPtrArray) findings = store_diagnose(data, NULL, now);
    size_t counts[SEVERITY_NOTE + 1] = {0};
    for (size_t i = 0; i < findings->len; i++)
        counts[((finding *)findings->pdata[i])->severity]++;
    write_help(out, "tbserve_findings", "Findings in /api/v1/diagnosis.");
    for (severity level = 0; level <= SEVERITY_NOTE; level++)
        g_string_append_printf(out, "tbserve_findings{severity=\"%s\"} %zu\n", severity_name(level),
                               counts[level]);
}

static int most_recent_first(const void *a, const void *b)
{
    double left = (*(run_info *const *)a)->modified, right = (*(run_info *const *)b)->modified;
    return (left < right) - (left > right);
}

/* Returns how many series were left out. */
static size_t write_last_values(GString *out, request *asked, const GPtrArray *active)
{
    const GPtrArray *tags = request_list(asked, "tag");
    g_autoptr(pattern) regex =
        pattern_new(asked, "tag_regex", request_text(asked, "tag_regex", tags ? NULL : "(?i)loss"));
    size_t omitted = 0;
    write_help(out, "tbserve_scalar_last_value", "The last value of a selected tag.");
    for (size_t r = 0; r < active->len; r++) {
        g_autoptr(GPtrArray) one_run = name_array(((run_info *)active->pdata[r])->name);
        g_autoptr(GPtrArray) listed =
            store_list_series(asked->site->data, &(series_query){KIND_SCALARS, one_run, tags});
        for (size_t i = 0, matched = 0; i < listed->len; i++) {
            const series_key *key = series_key_of(listed->pdata[i]);
            if (!pattern_matches(regex, key->tag))
                continue;
            if (++matched > MOST_TAGS_PER_RUN) {
                omitted++;
                continue;
            }
            g_autoptr(view) seen = store_view(asked->site->data, listed->pdata[i], &ALL_STEPS);
            if (seen->count)
                write_sample(out, "tbserve_scalar_last_value", key->run, key->tag,
                             view_stats(seen).last.value);
        }
    }
    return omitted;
}

static void write_runs(GString *out, const GPtrArray *active)
{
    write_help(out, "tbserve_run_last_step", "The step of a run's most recent scalar.");
    for (size_t i = 0; i < active->len; i++) {
        const run_info *run = active->pdata[i];
        write_sample(out, "tbserve_run_last_step", run->name, NULL, (double)run->last_step);
    }
    write_help(out, "tbserve_run_last_event_timestamp_seconds", "The wall time of that scalar.");
    for (size_t i = 0; i < active->len; i++) {
        const run_info *run = active->pdata[i];
        write_sample(out, "tbserve_run_last_event_timestamp_seconds", run->name, NULL,
                     run->last_wall_time);
    }
}

answer *api_metrics(request *asked)
{
    double now = seconds_now();
    double window = request_number(asked, "active_within", DEFAULT_ACTIVE_SECONDS);
    g_autoptr(GArray) runs = selection_list_runs(asked);
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    for (size_t i = 0; i < runs->len; i++) {
        run_info *run = &g_array_index(runs, run_info, i);
        if (run->points && now - run->modified <= window)
            g_ptr_array_add(active, run);
    }
    g_ptr_array_sort(active, most_recent_first);
    guint omitted_runs = active->len - MIN(active->len, MOST_RUNS);
    g_ptr_array_set_size(active, (gint)(active->len - omitted_runs));

    g_autoptr(answer) reply = answer_new("text/plain; version=0.0.4; charset=utf-8");
    write_health(reply->body, asked->site->data, now);
    write_runs(reply->body, active);
    size_t omitted_series = write_last_values(reply->body, asked, active);
    write_single(reply->body, "tbserve_omitted_runs", "Active runs over the limit.", omitted_runs);
    write_single(reply->body, "tbserve_omitted_series", "Selected series over the limit.",
                 (double)omitted_series);
    return asked->error ? answer_error(asked) : g_steal_pointer(&reply);
}
