/* The kinds of data that a tag can hold. A series is one kind under one tag in one run. */
#pragma once

#include <stdbool.h>

/* The value of a scalar point is the scalar. That of any other is in store/location.h. */
typedef enum {
    KIND_SCALARS,
    KIND_HISTOGRAMS,
    KIND_IMAGES,
    KIND_AUDIO,
    KIND_TEXT,
    KIND_PR_CURVES,
    KIND_HPARAMS,
    KIND_CUSTOM_SCALARS,
    KIND_GRAPHS,
    KIND_MESH,
    /* Values that are skipped, by cause. */
    KIND_UNKNOWN_PLUGIN,
    KIND_NO_METADATA,
    KIND_WRONG_SHAPE,
    KIND_COUNT,
} data_kind;

/* A plural noun phrase for messages. */
const char *kind_label(data_kind kind);

/* The name of TensorBoard's plugin for it; NULL for skipped values. */
const char *kind_plugin(data_kind kind);
data_kind kind_of_plugin(const char *plugin_name);

static inline bool kind_is_skipped(data_kind kind)
{
    return kind >= KIND_UNKNOWN_PLUGIN;
}

static inline bool kind_is_supersedable(data_kind kind)
{
    return kind == KIND_SCALARS || kind == KIND_HISTOGRAMS;
}
