/* /api/v1/hparams: a row for each trial, with its hyperparameters and its metrics' last values. */
#include "server/answers/api.h"
#include "server/answers/hparams/trials.h"
#include "server/answers/series_stream.h"

/* The trials that have one of the selected runs. */
static json_t *select_trials(request *asked)
{
    g_autoptr(GArray) runs = selection_list_runs(asked);
    json_auto_t *all = trials_find(asked->site);
    json_t *selected = json_object();
    for (size_t i = 0; i < runs->len; i++) {
        json_t *trial = hparams_nearest(all, g_array_index(runs, run_info, i).name, NULL);
        if (trial)
            json_object_set(selected, json_text_at(trial, "run"), trial);
    }
    return selected;
}

/* Gives each trial its "metrics", and returns an object whose keys are all their names. */
static json_t *add_metrics(request *asked, json_t *trials, bool with_values)
{
    store *data = asked->site->data;
    g_auto(name_filter) filter = name_filter_for_tags(asked);
    g_autoptr(GPtrArray) listed = store_list_series(data, &(series_query){KIND_SCALARS});
    json_t *names = json_object(), *trial = NULL;
    JSON_EACH_KEY (run, trials)
        json_member(json_object_get(trials, run), "metrics", json_object);
    const char *below = "", *run = NULL;
    for (size_t i = 0; i < listed->len; i++) {
        const series_key *key = series_key_of(listed->pdata[i]);
        if (key->run != run) {
            trial = hparams_nearest(trials, run = key->run, &below);
            below = trial_has_record(trial, run) ? "" : below;
        }
        g_autofree char *name = g_strconcat(below, *below ? "/" : "", key->tag, NULL);
        bool may_be_placeholder = g_str_equal(name, "hp_metric");
        point last = {0};
        if (!trial || !name_filter_passes(&filter, name) ||
            ((with_values || may_be_placeholder) &&
             !hparams_last_point(data, listed->pdata[i], &last)) ||
            (may_be_placeholder && last.value == -1))
            continue;
        json_object_set_new(names, name, json_true());
        if (with_values)
            json_object_set_new(json_object_get(trial, "metrics"), name, json_float(last.value));
    }
    return names;
}

static bool differs(json_t *trials, const json_t *distinct, const char *name)
{
    JSON_EACH_KEY (run, trials)
        if (!json_object_get(json_object_get(json_object_get(trials, run), "hparams"), name))
            return true;
    return json_object_size(json_object_get(distinct, name)) > 1;
}

static json_t *list_columns(json_t *trials)
{
    json_auto_t *distinct = hparams_distinct_values(trials);
    g_autoptr(GPtrArray) names = json_sorted_keys(distinct);
    json_t *differing = json_array();
    json_auto_t *alike = json_array();
    for (size_t i = 0; i < names->len; i++) {
        bool varies = differs(trials, distinct, names->pdata[i]);
        json_array_append_new(varies ? differing : alike,
                              json_pack("{ss sb}", "name", names->pdata[i], "differs", varies));
    }
    json_array_extend(differing, alike);
    return differing;
}

/* Hyperparameters and metrics may share a name, with each other or with "run". */
static void write_header(GString *out, json_t *columns, const GPtrArray *metrics)
{
    json_auto_t *taken = json_pack("{sb}", "run", true);
    text_add(out, "run");
    for (size_t i = 0, count = json_array_size(columns); i < count + metrics->len; i++) {
        const char *name = i < count ? json_text_at(json_array_get(columns, i), "name")
                                     : metrics->pdata[i - count];
        g_autofree char *heading = g_strconcat(name,
                                               !json_object_get(taken, name) ? ""
                                               : i < count                   ? " (hparam)"
                                                                             : " (metric)",
                                               NULL);
        json_object_set_new(taken, name, json_true());
        text_csv_cell(out, ",", heading);
    }
    text_add(out, "\n");
}

static answer *answer_csv(json_t *trials, json_t *columns, const GPtrArray *metrics)
{
    answer *reply = answer_new(TYPE_CSV);
    write_header(reply->body, columns, metrics);
    JSON_EACH_KEY (run, trials) {
        json_t *hparams = json_object_get(json_object_get(trials, run), "hparams");
        json_t *values = json_object_get(json_object_get(trials, run), "metrics");
        text_csv_cell(reply->body, "", run);
        JSON_EACH (column, columns)
            json_write_csv_cell(reply->body, ",",
                                json_object_get(hparams, json_text_at(column, "name")));
        for (size_t i = 0; i < metrics->len; i++)
            json_write_csv_cell(reply->body, ",", json_object_get(values, metrics->pdata[i]));
        text_add(reply->body, "\n");
    }
    return reply;
}

answer *api_hparams(request *asked)
{
    bool csv = series_stream_wants_csv(asked);
    bool with_values = !request_list(asked, "metrics") || request_flag(asked, "metrics");
    json_auto_t *trials = select_trials(asked);
    json_auto_t *found = add_metrics(asked, trials, with_values);
    if (asked->error)
        return answer_error(asked);
    g_autoptr(GPtrArray) metrics = json_sorted_keys(found);
    json_auto_t *columns = list_columns(trials);
    if (csv) {
        g_ptr_array_set_size(metrics, with_values ? (gint)metrics->len : 0);
        return answer_csv(trials, columns, metrics);
    }
    json_t *rows = json_array(), *described = json_array();
    JSON_EACH_KEY (run, trials)
        json_array_append(rows, json_object_get(trials, run));
    for (size_t i = 0; i < metrics->len; i++)
        json_array_append_new(described,
                              json_pack("{ss ss}", "name", metrics->pdata[i], "goal",
                                        api_tag_is_minimised(metrics->pdata[i]) ? "min" : "max"));
    return answer_json(
        json_pack("{sO so so}", "hparams", columns, "metrics", described, "trials", rows));
}
