#include "server/answers/layouts.h"

#include "layout.pb-c.h"
#include "server/answers/json.h"

/* A run's last layout counts. */
static void keep_layout(json_t *by_run, const series_key *key, const stored_value *read)
{
    const Tb__Tensor *tensor = payload_strings(read);
    if (tensor && tensor->n_string_val)
        json_object_set_new(by_run, key->run,
                            json_from_protobuf(&tb__layout__descriptor, tensor->string_val[0]));
}

/* Categories, and charts within one, are the same if their titles are. */
static void merge_category(json_t *categories, json_t *added)
{
    json_t *known = json_find(categories, "title", json_object_get(added, "title"));
    if (!known) {
        json_array_append_new(categories, json_deep_copy(added));
        return;
    }
    json_t *charts = json_object_get(known, "chart");
    JSON_EACH (chart, json_object_get(added, "chart"))
        if (!json_find(charts, "title", json_object_get(chart, "title")))
            json_array_append(charts, chart);
}

answer *layouts_answer(request *asked)
{
    const site *here = asked->site;
    json_auto_t *by_run = digest_get(&here->digests[KIND_CUSTOM_SCALARS], here->data,
                                     KIND_CUSTOM_SCALARS, keep_layout);
    json_t *merged = json_object();
    JSON_EACH_KEY (run, by_run) {
        json_t *layout = json_object_get(by_run, run);
        json_t *categories = json_member(merged, "category", json_array);
        json_object_set(merged, "version", json_object_get(layout, "version"));
        JSON_EACH (category, json_object_get(layout, "category"))
            merge_category(categories, category);
    }
    return answer_json(merged);
}
