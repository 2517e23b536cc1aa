/* The routes behind TensorBoard's default tab, which mixes scalars, histograms and images. */
#include "server/answers/blob.h"
#include "server/answers/json.h"
#include "server/answers/markdown.h"
#include "server/answers/tensorboard/answers.h"
#include "server/answers/tensorboard/conventions.h"
#include "store/name.h"

static json_t *list_tags(const site *here, data_kind kind)
{
    json_t *descriptions = json_object(), *tags = json_object();
    g_auto(selection) chosen = tensorboard_select(here, kind, NULL, NULL);
    for (size_t i = 0; i < chosen.series->len; i++) {
        const series *listed = chosen.series->pdata[i];
        const series_key *key = series_key_of(listed);
        if (kind == KIND_IMAGES)
            json_object_set_new(
                json_member(tags, key->tag, json_object), key->run,
                json_pack("{si}", "maxSamplesPerStep", item_most_samples(here->data, listed)));
        else
            json_array_append_new(json_member(tags, key->run, json_array),
                                  json_string_nocheck(key->tag));
        g_autoptr(GRefString) display_name = NULL;
        g_autoptr(GRefString) description = NULL;
        store_describe(here->data, listed, &display_name, &description);
        if (description && !json_object_get(descriptions, key->tag)) {
            g_autofree char *html = markdown_to_html(description, strlen(description));
            json_object_set_new(descriptions, key->tag, json_string(html));
        }
    }
    return json_pack("{so so}", kind == KIND_IMAGES ? "tagRunSampledInfo" : "runTagInfo", tags,
                     "tagDescriptions", descriptions);
}

answer *tensorboard_timeseries_tags(request *asked)
{
    return answer_json(json_pack("{so so so}", "scalars", list_tags(asked->site, KIND_SCALARS),
                                 "histograms", list_tags(asked->site, KIND_HISTOGRAMS), "images",
                                 list_tags(asked->site, KIND_IMAGES)));
}

static void open_datum(GString *out, const char *before, double wall_time, int64_t step)
{
    text_double(g_string_append(out, before), "{\"wallTime\":", wall_time, SPELL_JSON);
    text_integer(out, ",\"step\":", step);
}

static bool write_scalars(series_stream *stream, GString *out)
{
    if (stream->part == stream->seen->pieces->len)
        return false;
    point_block block;
    piece_decode(view_piece(stream->seen, stream->part), COLUMNS_ALL, &block);
    for (size_t i = 0; i < block.count; i++) {
        open_datum(out, i || stream->part ? "," : "", block.wall_time[i], block.step[i]);
        text_double(out, ",\"value\":", block.value[i], SPELL_JSON);
        text_add(out, "}");
    }
    return true;
}

static bool write_item(GString *out, const item *one)
{
    open_datum(out, "", one->where->wall_time, one->where->step);
    if (one->key->kind == KIND_IMAGES) {
        blob_write_key(g_string_append(out, ",\"imageId\":\""), one, one->sample);
        text_add(out, "\"}");
        return true;
    }
    bool valid = item_write_named_buckets(g_string_append(out, ",\"bins\":"), one);
    text_add(out, "}");
    return valid;
}

static bool write_run(series_stream *stream, GString *out)
{
    return tensorboard_write_named(stream, out, stream->key->run,
                                   stream->key->kind == KIND_SCALARS ? write_scalars
                                                                     : item_stream_write_thinned);
}

static const char *find_mistake(data_kind kind, const char *tag, const char *run,
                                const json_t *sample)
{
    if (!tag)
        return "Missing tag";
    if (kind != KIND_SCALARS && kind != KIND_HISTOGRAMS && kind != KIND_IMAGES)
        return "Invalid plugin";
    if (kind != KIND_SCALARS && !run)
        return "Missing run";
    return kind == KIND_IMAGES && !json_is_integer(sample) ? "Missing sample" : NULL;
}

static answer *answer_one(const site *here, const json_t *wanted)
{
    static const series_format POINTS = {TYPE_JSON, write_run, "}}"};
    static const series_format ITEMS = {TYPE_JSON, write_run, "}}", true, item_stream_free};
    static const item_format READ = {true, write_item}, LISTED = {false, write_item};
    const char *plugin = json_string_value(json_object_get(wanted, "plugin"));
    const char *tag = json_string_value(json_object_get(wanted, "tag"));
    const char *run = json_string_value(json_object_get(wanted, "run"));
    json_t *sample = json_object_get(wanted, "sample");
    data_kind kind = kind_of_plugin(plugin ? plugin : "");
    const char *mistake = find_mistake(kind, tag, run, sample);
    g_autoptr(answer) head =
        answer_json(json_pack("{ss? ss? ss* sO* ss*}", "plugin", plugin, "tag", tag, "run", run,
                              "sample", sample, "error", mistake));
    if (mistake)
        return g_steal_pointer(&head);

    text_add(g_string_truncate(head->body, head->body->len - 1), ",\"runToSeries\":{");
    g_autoptr(GPtrArray) runs = name_array(run);
    g_autoptr(GPtrArray) tags = name_array(tag);
    selection chosen = tensorboard_select(here, kind, runs, tags);
    if (kind == KIND_SCALARS)
        return series_stream_start(chosen, &POINTS, head->body->str, NULL);
    item_stream *items = kind == KIND_IMAGES
                             ? item_stream_new(&LISTED, (size_t)json_integer_value(sample))
                             : item_stream_new(&READ, 0);
    return series_stream_start(chosen, &ITEMS, head->body->str, items);
}

typedef struct {
    const site *site;
    json_t *wanted;
    size_t next;
    answer *current;
} batch;

static bool produce(void *state, GString *out)
{
    batch *job = state;
    if (!job->current) {
        bool has_more = job->next < json_array_size(job->wanted);
        text_add(out, !has_more ? "]" : job->next ? "," : "");
        if (!has_more)
            return false;
        job->current = answer_one(job->site, json_array_get(job->wanted, job->next++));
        text_add(out, job->current->body->str);
    }
    if (!job->current->produce || !job->current->produce(job->current->state, out))
        g_clear_pointer(&job->current, answer_free);
    return true;
}

static void free_batch(void *state)
{
    batch *unused = state;
    g_clear_pointer(&unused->current, answer_free);
    json_decref(unused->wanted);

    g_free(unused);
}

answer *tensorboard_timeseries(request *asked)
{
    const char *text = tensorboard_parameter(asked, "requests");
    json_auto_t *wanted = text ? json_loads(text, 0, NULL) : NULL;
    if (!json_is_array(wanted))
        return tensorboard_refuse(400, "Invalid argument: requests must be a JSON list");
    batch *job = g_new(batch, 1);
    *job = (batch){asked->site, json_incref(wanted)};
    answer *reply = answer_streamed(TYPE_JSON, produce, job, free_batch);
    text_add(reply->body, "[");
    return reply;
}
