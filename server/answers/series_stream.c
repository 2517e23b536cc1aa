#include "server/answers/series_stream.h"

#include "server/answers/text.h"

typedef struct {
    series_stream stream;
    const series_format *format;
    view *snapshot;
    bool wrote_any;
} driver;

static void free_driver(void *state)
{
    driver *unused = state;
    g_clear_pointer(&unused->snapshot, view_free);
    selection_clear(&unused->stream.chosen);
    (unused->format->free_context ? unused->format->free_context : g_free)(unused->stream.context);
    g_free(unused);
}

static bool produce(void *state, GString *out)
{
    driver *drive = state;
    series_stream *stream = &drive->stream;
    if (stream->index == stream->chosen.series->len) {
        text_add(out, drive->format->closing);
        return false;
    }
    if (stream->part == 0) {
        stream->key = selection_key(&stream->chosen, stream->index);
        if (!drive->format->names_only)
            stream->seen = drive->snapshot = selection_view(&stream->chosen, stream->index);
    }
    size_t length = out->len;
    bool has_more = drive->format->write(stream, out);
    drive->wrote_any |= out->len > length;
    stream->part++;
    if (!has_more) {
        g_clear_pointer(&drive->snapshot, view_free);
        stream->written += drive->wrote_any;
        stream->index++;
        stream->part = 0;
        drive->wrote_any = false;
    }
    return true;
}

answer *series_stream_start(selection chosen, const series_format *format, const char *opening,
                            void *context)
{
    driver *drive = g_new(driver, 1);
    *drive = (driver){{.chosen = chosen, .context = context}, format};

    answer *reply = answer_streamed(format->content_type, produce, drive, free_driver);
    reply->version = chosen.version;
    reply->counts_superseded = g_str_equal(format->content_type, TYPE_CSV);
    if (reply->counts_superseded)
        reply->superseded = selection_count_superseded(&chosen);
    text_add(reply->body, opening);
    return reply;
}

answer *series_stream_answer(const request *asked, selection chosen, const series_format *format,
                             const char *opening, void *context)
{
    g_autoptr(answer) reply = series_stream_start(chosen, format, opening, context);
    return asked->error ? answer_error(asked) : g_steal_pointer(&reply);
}

void series_stream_open_object(const series_stream *stream, GString *out)
{
    text_json_string(out, stream->written ? ",{\"run\":" : "{\"run\":", stream->key->run);
    text_json_string(out, ",\"tag\":", stream->key->tag);
}

void series_stream_csv_names(const series_stream *stream, GString *out)
{
    text_csv_cell(out, "", stream->key->run);
    text_csv_cell(out, ",", stream->key->tag);
}

bool series_stream_wants_csv(request *asked)
{
    return request_choice(asked, "format", "json csv");
}
