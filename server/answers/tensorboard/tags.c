/* Each plugin's /tags: {run: {tag: what is known of it}}, or for text {run: [tag]}. */
#include "server/answers/items.h"
#include "server/answers/markdown.h"
#include "server/answers/series_stream.h"
#include "server/answers/tensorboard/answers.h"
#include "server/answers/tensorboard/conventions.h"
#include "server/answers/text.h"

enum {
    PREFETCHED_SERIES = 128
};

static void write_description(GString *out, store *data, const series *listed)
{
    g_autoptr(GRefString) display_name = NULL;
    g_autoptr(GRefString) description = NULL;
    store_describe(data, listed, &display_name, &description);
    g_autofree char *html = description ? markdown_to_html(description, strlen(description)) : NULL;
    text_json_string(out, ":{\"displayName\":", display_name ? display_name : "");
    text_json_string(out, ",\"description\":", html ? html : "");
    data_kind kind = series_key_of(listed)->kind;
    if (kind == KIND_IMAGES || kind == KIND_AUDIO)
        text_count(out, ",\"samples\":", item_most_samples(data, listed));
    text_add(out, "}");
}

static bool write_tag(series_stream *stream, GString *out)
{
    const selection *chosen = &stream->chosen;
    size_t index = stream->index;
    if (index % PREFETCHED_SERIES == 0)
        store_prefetch_descriptions(chosen->data, (const series **)chosen->series->pdata + index,
                                    MIN(PREFETCHED_SERIES, chosen->series->len - index));
    bool is_list = stream->key->kind == KIND_TEXT;
    bool opens_run = !index || selection_key(chosen, index - 1)->run != stream->key->run;
    if (opens_run)
        text_json_string(out, index ? "," : "", stream->key->run);
    text_json_string(out, !opens_run ? "," : is_list ? ":[" : ":{", stream->key->tag);
    if (!is_list)
        write_description(out, chosen->data, chosen->series->pdata[index]);
    if (index + 1 == chosen->series->len ||
        selection_key(chosen, index + 1)->run != stream->key->run)
        text_add(out, is_list ? "]" : "}");
    return false;
}

answer *tensorboard_tags(request *asked)
{
    static const series_format FORMAT = {TYPE_JSON, write_tag, "}", .names_only = true};
    return series_stream_answer(asked, tensorboard_select(asked->site, asked->kind, NULL, NULL),
                                &FORMAT, "{", NULL);
}
