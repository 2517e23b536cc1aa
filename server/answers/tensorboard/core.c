#include "server/answers/tensorboard/answers.h"
#include "server/answers/text.h"

/* Clients rely on runs keeping their places, so later arrivals go last whatever their start. */
static int by_arrival_then_start(const void *a, const void *b)
{
    const run_info *left = a, *right = b;
    if (left->arrival != right->arrival)
        return left->arrival < right->arrival ? -1 : 1;
    return source_order(left->start_at_arrival, left->name, right->start_at_arrival, right->name);
}

answer *tensorboard_runs(request *asked)
{
    g_autoptr(GArray) runs = store_list_runs(asked->site->data);
    g_array_sort(runs, by_arrival_then_start);
    answer *reply = answer_new(TYPE_JSON);
    text_add(reply->body, "[");
    for (size_t i = 0; i < runs->len; i++)
        text_json_string(reply->body, i ? "," : "", g_array_index(runs, run_info, i).name);
    text_add(reply->body, "]");
    return reply;
}

answer *tensorboard_environment(request *asked)
{
    return answer_json(json_pack("{ss ss ss ss ss si}", "version", "tbserve " TBSERVE_VERSION,
                                 "data_location", asked->site->logdir, "window_title",
                                 asked->site->window_title, "experiment_name", "",
                                 "experiment_description", "", "creation_time", 0));
}

answer *tensorboard_window_properties(request *asked)
{
    return answer_json(json_pack("{ss}", "window_title", asked->site->window_title));
}

/* Only TensorBoard's former database mode had experiments. */
answer *tensorboard_experiments(request *asked G_GNUC_UNUSED)
{
    return answer_json(json_array());
}

answer *tensorboard_logdir(request *asked)
{
    return answer_json(json_pack("{ss}", "logdir", asked->site->logdir));
}

answer *tensorboard_plugins_listing(request *asked)
{
    static const struct {
        data_kind kind;
        const char *name, *tab, *element;
    } PLUGINS[] = {
        {KIND_SCALARS, "scalars", "scalars", "tf-scalar-dashboard"},
        {KIND_CUSTOM_SCALARS, "custom_scalars", "Custom Scalars", "tf-custom-scalar-dashboard"},
        {KIND_IMAGES, "images", "images", "tf-image-dashboard"},
        {KIND_AUDIO, "audio", "audio", "tf-audio-dashboard"},
        {KIND_HISTOGRAMS, "distributions", "distributions", "tf-distribution-dashboard"},
        {KIND_HISTOGRAMS, "histograms", "histograms", "tf-histogram-dashboard"},
        {KIND_TEXT, "text", "text", "tf-text-dashboard"},
        {KIND_PR_CURVES, "pr_curves", "PR Curves", "tf-pr-curve-dashboard"},
        {KIND_HPARAMS, "hparams", "hparams", "tf-hparams-dashboard"},
    };
    store_status status = store_get_status(asked->site->data);
    bool has_time_series = status.series || status.series_of_kind[KIND_HISTOGRAMS] ||
                           status.series_of_kind[KIND_IMAGES];
    json_t *plugins = json_pack("{s{sb sb sb ss s{ss}}}", "timeseries", "disable_reload", false,
                                "enabled", has_time_series, "remove_dom", false, "tab_name",
                                "Time Series", "loading_mechanism", "type", "NG_COMPONENT");
    for (size_t i = 0; i < G_N_ELEMENTS(PLUGINS); i++)
        json_object_set_new(plugins, PLUGINS[i].name,
                            json_pack("{sb sb sb ss s{ss ss}}", "disable_reload", false, "enabled",
                                      status.series_of_kind[PLUGINS[i].kind] > 0, "remove_dom",
                                      false, "tab_name", PLUGINS[i].tab, "loading_mechanism",
                                      "type", "CUSTOM_ELEMENT", "element_name",
                                      PLUGINS[i].element));
    return answer_json(plugins);
}
