/* TensorBoard's hparams routes. Each takes a JSON `request`, in the URL or as the body. */
#include "server/answers/tensorboard/hparams.h"

#include "server/answers/tensorboard/answers.h"
#include "server/answers/tensorboard/conventions.h"

static json_t *read_json(const request *asked, const char *name, json_type expected)
{
    const char *text = tensorboard_parameter(asked, name);
    json_auto_t *value = text ? json_loads(text, 0, NULL) : NULL;
    return value && json_typeof(value) == expected ? json_incref(value) : NULL;
}

static answer *refuse_malformed(void)
{
    return tensorboard_refuse(400,
                              "Invalid argument: a parameter is missing, or not the JSON expected");
}

static json_t *experiment_for(const request *asked, json_t *records, const json_t *wanted)
{
    return hparams_experiment(asked->site, records,
                              !json_is_false(json_object_get(wanted, "includeMetrics")));
}

answer *tensorboard_hparams_experiment(request *asked)
{
    json_auto_t *wanted = read_json(asked, "request", JSON_OBJECT);
    if (!wanted)
        return refuse_malformed();
    json_auto_t *records = hparams_records(asked->site);
    json_t *experiment = experiment_for(asked, records, wanted);
    json_t *infos = json_object_get(experiment, "hparamInfos");
    size_t limit = (size_t)json_integer_value(json_object_get(wanted, "hparamsLimit"));
    /* Those that differ are the last to go. */
    for (int differing = 0; limit && differing < 2; differing++)
        for (size_t i = json_array_size(infos); i-- && json_array_size(infos) > limit;)
            if (differing || !json_is_true(json_object_get(json_array_get(infos, i), "differs")))
                json_array_remove(infos, i);
    return answer_json(experiment);
}

/* If any column says whether to include it, only the columns that do not say no are kept. */
static void reduce_hparams(json_t *group, const json_t *columns)
{
    json_auto_t *kept = json_object();
    bool is_reduced = false;
    JSON_EACH (column, columns) {
        const json_t *included = json_object_get(column, "includeInResult");
        is_reduced |= json_is_boolean(included);
        if (!json_is_false(included) && json_object_get(column, "hparam"))
            json_object_set(kept, json_text_at(column, "hparam"), hparams_cell(group, column));
    }
    if (is_reduced)
        json_object_set(group, "hparams", kept);
}

/* Returns {"sessionGroups", "totalSize"}, and sets *experiment. */
static json_t *list_groups(request *asked, const json_t *wanted, json_t **experiment)
{
    json_auto_t *records = hparams_records(asked->site);
    *experiment = experiment_for(asked, records, wanted);
    json_auto_t *groups =
        hparams_session_groups(asked, records, json_object_get(*experiment, "metricInfos"), wanted);
    double start = json_number_value(json_object_get(wanted, "startIndex"));
    double end = start + json_number_value(json_object_get(wanted, "sliceSize"));
    json_t *slice = json_array();
    JSON_EACH (group, groups)
        if ((double)group_index >= start && (double)group_index < end) {
            reduce_hparams(group, json_object_get(wanted, "colParams"));
            json_array_append(slice, group);
        }
    return json_pack("{so sI}", "sessionGroups", slice, "totalSize",
                     (json_int_t)json_array_size(groups));
}

answer *tensorboard_hparams_session_groups(request *asked)
{
    json_auto_t *wanted = read_json(asked, "request", JSON_OBJECT), *experiment = NULL;
    if (!wanted)
        return refuse_malformed();
    json_auto_t *listed = list_groups(asked, wanted, &experiment);
    return asked->error ? tensorboard_refuse(400, asked->error) : answer_json(json_incref(listed));
}

answer *tensorboard_hparams_metric_evals(request *asked)
{
    json_auto_t *wanted = read_json(asked, "request", JSON_OBJECT);
    if (!wanted)
        return refuse_malformed();
    const json_t *metric = json_object_get(wanted, "metricName");
    g_autofree char *run = hparams_metric_run(json_text_at(wanted, "sessionName"), metric);
    g_autoptr(request) inner = request_new(asked->site);
    request_add(inner, "run", run, strlen(run));
    request_add(inner, "tag", json_text_at(metric, "tag"), strlen(json_text_at(metric, "tag")));
    return tensorboard_scalars(inner);
}

/* Adds the visible ones of `infos` to the header, and as ColParams to `columns`. */
static void add_columns(json_t *header, json_t *columns, const json_t *infos,
                        const json_t *visibility, size_t first)
{
    JSON_EACH (info, infos) {
        json_t *name = json_object_get(info, "name");
        if (!json_is_true(json_array_get(visibility, first + info_index)))
            continue;
        json_array_append(header, *json_text_at(info, "displayName")
                                      ? json_object_get(info, "displayName")
                                  : json_is_string(name) ? name
                                                         : json_object_get(name, "tag"));
        json_array_append_new(columns,
                              json_pack("{sO}", json_is_string(name) ? "hparam" : "metric", name));
    }
}

answer *tensorboard_hparams_download(request *asked)
{
    json_auto_t *wanted = read_json(asked, "request", JSON_OBJECT), *experiment = NULL;
    json_auto_t *visible = read_json(asked, "columnsVisibility", JSON_ARRAY);
    if (!wanted || !visible)
        return refuse_malformed();
    json_auto_t *listed = list_groups(asked, wanted, &experiment);
    if (asked->error)
        return tensorboard_refuse(400, asked->error);
    json_auto_t *header = json_array(), *columns = json_array(), *rows = json_array();
    add_columns(header, columns, json_object_get(experiment, "hparamInfos"), visible, 0);
    add_columns(header, columns, json_object_get(experiment, "metricInfos"), visible,
                json_array_size(json_object_get(experiment, "hparamInfos")));
    JSON_EACH (group, json_object_get(listed, "sessionGroups")) {
        json_t *row = json_array();
        JSON_EACH (column, columns) {
            json_t *cell = hparams_cell(group, column);
            json_array_append_new(row, json_is_number(cell) ? json_real(json_number_value(cell))
                                       : cell               ? json_incref(cell)
                                       : json_object_get(column, "hparam") ? json_string("")
                                                                           : json_null());
        }
        json_array_append_new(rows, row);
    }
    return tensorboard_table(tensorboard_parameter(asked, "format"), header, rows);
}
