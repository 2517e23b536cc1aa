#include "store/kind.h"

#include <glib.h>

static const struct {
    const char *label, *plugins[5];
} KINDS[KIND_COUNT] = {
    [KIND_SCALARS] = {"scalars", {"scalars"}},
    [KIND_HISTOGRAMS] = {"histograms", {"histograms"}},
    [KIND_IMAGES] = {"images", {"images"}},
    [KIND_AUDIO] = {"audio", {"audio"}},
    [KIND_TEXT] = {"text", {"text"}},
    [KIND_PR_CURVES] = {"PR curves", {"pr_curves"}},
    [KIND_HPARAMS] = {"hyperparameters", {"hparams"}},
    [KIND_CUSTOM_SCALARS] = {"chart layouts", {"custom_scalars"}},
    [KIND_GRAPHS] = {"graphs",
                     {"graphs", "graph_keras_model", "graph_run_metadata",
                      "graph_run_metadata_graph"}},
    [KIND_MESH] = {"meshes", {"mesh"}},
    [KIND_UNKNOWN_PLUGIN] = {"values of an unknown plugin", {NULL}},
    [KIND_NO_METADATA] = {"tensors that name no plugin", {NULL}},
    [KIND_WRONG_SHAPE] = {"scalars that are not one number", {NULL}},
};

const char *kind_label(data_kind kind)
{
    return KINDS[kind].label;
}

const char *kind_plugin(data_kind kind)
{
    return KINDS[kind].plugins[0];
}

data_kind kind_of_plugin(const char *plugin_name)
{
    for (data_kind kind = 0; kind < KIND_COUNT; kind++)
        if (g_strv_contains(KINDS[kind].plugins, plugin_name))
            return kind;
    return KIND_UNKNOWN_PLUGIN;
}
