#include "server/answers/tensorboard/hparams.h"

static const char *type_of(json_t *values)
{
    size_t numbers = 0, flags = 0, count = json_object_size(values);
    JSON_EACH_KEY (text, values) {
        numbers += json_is_number(json_object_get(values, text));
        flags += json_is_boolean(json_object_get(values, text));
    }
    return numbers == count ? "DATA_TYPE_FLOAT64"
           : flags == count ? "DATA_TYPE_BOOL"
                            : "DATA_TYPE_STRING";
}

static json_t *describe_undeclared(const char *name, json_t *values)
{
    const char *type = type_of(values);
    json_t *info = json_pack("{ss ss ss ss sb}", "name", name, "displayName", "", "description", "",
                             "type", type, "differs", json_object_size(values) > 1);
    double low = INFINITY, high = -INFINITY;
    json_t *texts = json_array();
    JSON_EACH_KEY (text, values) {
        json_t *value = json_object_get(values, text);
        low = fmin(low, json_number_value(value));
        high = fmax(high, json_number_value(value));
        json_array_append_new(texts,
                              json_is_string(value) ? json_incref(value) : json_string(text));
    }
    if (g_str_has_suffix(type, "FLOAT64"))
        json_object_set_new(info, "domainInterval",
                            json_pack("{sf sf}", "minValue", low, "maxValue", high));
    else if (g_str_has_suffix(type, "BOOL"))
        json_object_set_new(info, "domainDiscrete", json_pack("[bb]", true, false));
    else
        json_object_set(info, "domainDiscrete", texts);
    json_decref(texts);
    return info;
}

/* Takes the object. */
static json_t *values_by_key(json_t *object)
{
    g_autoptr(GPtrArray) keys = json_sorted_keys(object);
    json_t *values = json_array();
    for (size_t i = 0; i < keys->len; i++)
        json_array_append(values, json_object_get(object, keys->pdata[i]));
    json_decref(object);
    return values;
}

static json_t *list_hparams(json_t *records)
{
    json_auto_t *distinct = hparams_distinct_values(json_object_get(records, "sessions"));
    json_t *infos = json_object();
    json_object_update(infos, json_object_get(records, "hparams"));
    JSON_EACH_KEY (name, distinct) {
        json_t *values = json_object_get(distinct, name), *declared = json_object_get(infos, name);
        json_t *info = declared ? json_copy(declared) : describe_undeclared(name, values);
        /* One run's declaration cannot know that another gave a string. */
        if (g_str_has_suffix(type_of(values), "STRING") &&
            g_str_has_suffix(json_text_at(info, "type"), "FLOAT64"))
            json_object_set_new(info, "type", json_string(type_of(values)));
        json_object_set_new(infos, name, info);
    }
    return values_by_key(infos);
}

/* With no declaration, every scalar in or below a session is a metric. */
static json_t *list_metrics(const site *here, json_t *records)
{
    json_t *declared = json_object_get(records, "metrics"), *infos = json_array();
    JSON_EACH_KEY (name, declared)
        json_array_append(infos, json_object_get(declared, name));
    if (declared)
        return infos;
    json_decref(infos);
    infos = json_object();
    g_autoptr(GPtrArray) listed = store_list_series(here->data, &(series_query){KIND_SCALARS});
    for (size_t i = 0; i < listed->len; i++) {
        const series_key *key = series_key_of(listed->pdata[i]);
        const char *group;
        if (!hparams_nearest(json_object_get(records, "sessions"), key->run, &group))
            continue;
        g_autofree char *name = g_strconcat(key->tag, "\1", group, NULL);
        if (!json_object_get(infos, name))
            json_object_set_new(infos, name,
                                json_pack("{s{ss ss} ss ss ss}", "name", "group", group, "tag",
                                          key->tag, "displayName", "", "description", "",
                                          "datasetType", "DATASET_UNKNOWN"));
    }
    return values_by_key(infos);
}

json_t *hparams_experiment(const site *here, json_t *records, bool with_metrics)
{
    json_t *experiment = json_pack("{ss ss ss sf}", "name", "", "description", "", "user", "",
                                   "timeCreatedSecs", 0.0);
    json_object_update(experiment, json_object_get(records, "experiment"));
    json_object_set_new(experiment, "hparamInfos", list_hparams(records));
    json_object_set_new(experiment, "metricInfos",
                        with_metrics ? list_metrics(here, records) : json_array());
    return experiment;
}
