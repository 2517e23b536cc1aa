#include "server/answers/hparams/records.h"

#include "hparams.pb-c.h"

static void declare(json_t *declared, const json_t *infos)
{
    JSON_EACH (info, infos) {
        g_autofree char *name = json_to_plain(json_object_get(info, "name"));
        if (!json_object_get(declared, name))
            json_object_set(declared, name, info);
    }
}

static void add_record(json_t *records, const series_key *key, const stored_value *read)
{
    const Tb__Metadata *metadata = read->value->metadata;
    json_auto_t *record =
        metadata && metadata->plugin_data
            ? json_from_protobuf(&tb__hparams_record__descriptor, metadata->plugin_data->content)
            : NULL;
    json_t *start = json_object_get(record, "start"), *end = json_object_get(record, "end");
    json_t *experiment = json_object_get(record, "experiment");
    if (start)
        json_object_update_recursive(
            json_member(json_member(records, "sessions", json_object), key->run, json_object),
            start);
    if (end)
        json_object_set(json_member(records, "ends", json_object), key->run, end);
    if (!experiment)
        return;
    if (!json_object_get(records, "experiment"))
        json_object_set(records, "experiment", experiment);
    declare(json_member(records, "hparams", json_object),
            json_object_get(experiment, "hparamInfos"));
    declare(json_member(records, "metrics", json_object),
            json_object_get(experiment, "metricInfos"));
}

json_t *hparams_records(const site *here)
{
    return digest_get(&here->digests[KIND_HPARAMS], here->data, KIND_HPARAMS, add_record);
}

json_t *hparams_nearest(const json_t *by_run, const char *run, const char **below)
{
    const char *rest = "";
    json_t *found = json_object_get(by_run, run);
    for (size_t length = strlen(run); !found && length;) {
        const char *slash = memrchr(run, '/', length);
        length = slash ? (size_t)(slash - run) : 0;
        rest = slash ? slash + 1 : run;
        found = json_object_getn(by_run, run, length);
        /* A root's own run is ".", or "NAME/.". */
        g_autofree char *root = found ? NULL : g_strdup_printf("%.*s.", (int)(rest - run), run);
        found = found ? found : json_object_get(by_run, root);
    }
    if (below)
        *below = rest;
    return found;
}

json_t *hparams_distinct_values(json_t *owners)
{
    json_t *distinct = json_object();
    g_autoptr(GString) text = g_string_new(NULL);
    JSON_EACH_KEY (owner, owners) {
        json_t *hparams = json_object_get(json_object_get(owners, owner), "hparams");
        JSON_EACH_KEY (name, hparams) {
            json_t *value = json_object_get(hparams, name);
            json_write(g_string_truncate(text, 0), "", value);
            json_object_set(json_member(distinct, name, json_object), text->str, value);
        }
    }
    return distinct;
}

bool hparams_last_point(store *data, const series *listed, point *last)
{
    g_autoptr(view) seen = store_view(data, listed, &ALL_STEPS);
    *last = view_stats(seen).last;
    return seen->count;
}
