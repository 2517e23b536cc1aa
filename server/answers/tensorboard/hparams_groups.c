/* Sessions with their metrics' last values, gathered into groups by name. */
#include "server/answers/tensorboard/hparams.h"
#include "store/name.h"

static const char *const STATUSES[] = {"STATUS_UNKNOWN", "STATUS_SUCCESS", "STATUS_FAILURE",
                                       "STATUS_RUNNING", NULL};
static const char *const AGGREGATIONS[] = {"AGGREGATION_UNSET",  "AGGREGATION_AVG",
                                           "AGGREGATION_MEDIAN", "AGGREGATION_MIN",
                                           "AGGREGATION_MAX",    NULL};
enum {
    BY_MEDIAN = 2,
    BY_MIN,
    BY_MAX
};

size_t hparams_enum(const json_t *value, const char *const *names)
{
    for (size_t i = 0; json_is_string(value) && names[i]; i++)
        if (g_str_equal(names[i], json_string_value(value)))
            return i;
    return (size_t)json_integer_value(value);
}

char *hparams_metric_run(const char *session_name, const json_t *metric_name)
{
    const char *group = json_text_at(metric_name, "group");
    if (!*group || g_str_equal(group, "."))
        return g_strdup(session_name);
    return g_str_equal(session_name, ".") ? g_strdup(group)
                                          : g_strconcat(session_name, "/", group, NULL);
}

static json_t *metric_value(json_t *name, point last)
{
    return json_pack("{sO so sI so}", "name", name, "value", json_float(last.value), "trainingStep",
                     (json_int_t)last.step, "wallTimeSecs", json_float(last.wall_time));
}

static json_t *read_metrics(store *data, const char *session_name, const json_t *metric_infos)
{
    json_t *values = json_array();
    JSON_EACH (info, metric_infos) {
        json_t *name = json_object_get(info, "name");
        g_autofree char *run = hparams_metric_run(session_name, name);
        g_autoptr(GPtrArray) runs = name_array(run);
        g_autoptr(GPtrArray) tags = name_array(json_text_at(name, "tag"));
        g_autoptr(GPtrArray) listed =
            store_list_series(data, &(series_query){KIND_SCALARS, runs, tags});
        point last;
        if (listed->len && hparams_last_point(data, listed->pdata[0], &last))
            json_array_append_new(values, metric_value(name, last));
    }
    return values;
}

static bool is_allowed(const json_t *status, const json_t *allowed)
{
    JSON_EACH (one, allowed)
        if (hparams_enum(one, STATUSES) == hparams_enum(status, STATUSES))
            return true;
    return false;
}

static json_t *average(const json_t *sessions, const json_t *metric_infos)
{
    json_t *values = json_array();
    JSON_EACH (info, metric_infos) {
        json_t *name = json_object_get(info, "name");
        double count = 0, value = 0, step = 0, time = 0;
        JSON_EACH (one, sessions) {
            const json_t *found = json_find(json_object_get(one, "metricValues"), "name", name);
            if (!found)
                continue;
            count++;
            value += json_float_value(json_object_get(found, "value"));
            step += json_float_value(json_object_get(found, "trainingStep"));
            time += json_float_value(json_object_get(found, "wallTimeSecs"));
        }
        if (count > 0)
            json_array_append_new(values,
                                  metric_value(name, (point){(int64_t)fmin(step / count, 0x1p62),
                                                             time / count, value / count}));
    }
    return values;
}

static int by_cell(const void *a, const void *b, void *column)
{
    double left = json_float_value(hparams_cell(*(json_t *const *)a, column));
    double right = json_float_value(hparams_cell(*(json_t *const *)b, column));
    return (left > right) - (left < right);
}

static json_t *aggregate(json_t *sessions, const json_t *metric_infos, const json_t *wanted)
{
    size_t how = hparams_enum(json_object_get(wanted, "aggregationType"), AGGREGATIONS);
    if (json_array_size(sessions) == 1)
        return json_incref(json_object_get(json_array_get(sessions, 0), "metricValues"));
    if (how < BY_MEDIAN)
        return average(sessions, metric_infos);
    json_auto_t *column =
        json_pack("{sO?}", "metric", json_object_get(wanted, "aggregationMetric"));
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    JSON_EACH (one, sessions)
        if (hparams_cell(one, column))
            g_ptr_array_add(ranked, one);
    if (!ranked->len)
        return json_array();
    g_ptr_array_sort_with_data(ranked, by_cell, column);
    size_t index = how == BY_MIN ? 0 : how == BY_MAX ? ranked->len - 1 : (ranked->len - 1) / 2;
    return json_incref(json_object_get(ranked->pdata[index], "metricValues"));
}

json_t *hparams_session_groups(request *asked, json_t *records, const json_t *metric_infos,
                               const json_t *wanted)
{
    json_auto_t *groups = json_object();
    json_t *starts = json_object_get(records, "sessions");
    JSON_EACH_KEY (run, starts) {
        json_t *start = json_object_get(starts, run);
        json_t *end = json_object_get(json_object_get(records, "ends"), run);
        if (!is_allowed(json_object_get(end, "status"), json_object_get(wanted, "allowedStatuses")))
            continue;
        json_t *one = json_pack("{ss sO sO ss ss sf so}", "name", run, "startTimeSecs",
                                json_object_get(start, "startTimeSecs"), "modelUri",
                                json_object_get(start, "modelUri"), "monitorUrl", "", "status",
                                STATUSES[0], "endTimeSecs", 0.0, "metricValues",
                                read_metrics(asked->site->data, run, metric_infos));
        json_object_update(one, end);
        const char *name =
            *json_text_at(start, "groupName") ? json_text_at(start, "groupName") : run;
        if (!json_object_get(groups, name))
            json_object_set_new(groups, name,
                                json_pack("{ss sO sO s[]}", "name", name, "hparams",
                                          json_object_get(start, "hparams"), "monitorUrl",
                                          json_object_get(start, "monitorUrl"), "sessions"));
        json_array_append_new(json_object_get(json_object_get(groups, name), "sessions"), one);
    }
    JSON_EACH_KEY (name, groups) {
        json_t *group = json_object_get(groups, name);
        json_object_set_new(group, "metricValues",
                            aggregate(json_object_get(group, "sessions"), metric_infos, wanted));
    }
    return hparams_filter_and_sort(asked, groups, json_object_get(wanted, "colParams"));
}
