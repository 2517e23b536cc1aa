/* /api/v1/graphs and /api/v1/graph. */
#include "server/answers/api.h"
#include "server/answers/graph/nodes.h"
#include "server/answers/series_stream.h"

static void add_run_metadata(json_t *nodes, const Tb__RunMetadata *trace)
{
    for (size_t i = 0; i < trace->n_function_graphs; i++) {
        g_autofree char *scope = g_strdup_printf("function_%zu/", i + 1);
        graph_add_graph_def(nodes, trace->n_function_graphs > 1 ? scope : "",
                            trace->function_graphs[i]->pre_optimization_graph);
    }
    for (size_t i = 0; !trace->n_function_graphs && i < trace->n_partition_graphs; i++)
        graph_add_graph_def(nodes, "", trace->partition_graphs[i]);
}

static void add_message(json_t *nodes, const ProtobufCMessageDescriptor *type,
                        ProtobufCBinaryData bytes)
{
    void *message = protobuf_c_message_unpack(type, NULL, bytes.len, bytes.data);
    if (!message)
        return;
    if (type == &tb__run_metadata__descriptor)
        add_run_metadata(nodes, message);
    else
        graph_add_graph_def(nodes, "",
                            type == &tb__graph__descriptor ? message
                                                           : ((Tb__MetaGraph *)message)->graph);
    protobuf_c_message_free_unpacked(message, NULL);
}

static void add_nodes(json_t *nodes, const stored_value *read)
{
    const Tb__Tensor *tensor = payload_strings(read);
    if (tensor && tensor->n_string_val) {
        ProtobufCBinaryData bytes = tensor->string_val[0];
        json_auto_t *model = json_loadb((const char *)bytes.data, bytes.len, 0, NULL);
        if (model)
            graph_add_keras_model(nodes, model);
        else
            add_message(nodes, &tb__run_metadata__descriptor, bytes);
    } else if (read->event && read->event->what_case == TB__EVENT__WHAT_GRAPH_DEF) {
        add_message(nodes, &tb__graph__descriptor, read->event->graph_def);
    } else if (read->event && read->event->what_case == TB__EVENT__WHAT_META_GRAPH_DEF) {
        add_message(nodes, &tb__meta_graph__descriptor, read->event->meta_graph_def);
    }
}

static bool write_name(series_stream *stream, GString *out)
{
    series_stream_open_object(stream, out);
    text_add(out, "}");
    return false;
}

answer *api_graphs(request *asked)
{
    static const series_format JSON = {TYPE_JSON, write_name, "]}", .names_only = true};

    return series_stream_answer(asked, selection_make(asked, 0), &JSON, "{\"graphs\":[", NULL);
}

answer *api_graph(request *asked)
{

    g_auto(selection) chosen = selection_make(asked, 0);
    if (chosen.series->len != 1)
        request_fail(asked, chosen.series->len ? 400 : 404,
                     "%u graphs match; name one by run and tag, as /api/v1/graphs lists them.",
                     chosen.series->len);
    if (asked->error)
        return answer_error(asked);
    const series_key *key = selection_key(&chosen, 0);
    g_autoptr(GArray) locations =
        store_locate(chosen.data, chosen.series->pdata[0], &chosen.filter);
    json_t *nodes = json_array();
    for (size_t i = locations->len; i-- && !json_array_size(nodes);) {
        g_auto(stored_value) read =
            payload_read(&g_array_index(locations, location, i), key->tag, KIND_GRAPHS);
        add_nodes(nodes, &read);
    }
    answer *reply =
        answer_json(json_pack("{ss ss so}", "run", key->run, "tag", key->tag, "nodes", nodes));
    reply->version = chosen.version;
    return reply;
}
