/* /api/v1/media: the values that are not scalars, at as many steps as are asked for. */
#include "server/answers/api.h"
#include "server/answers/blob.h"
#include "server/answers/text.h"

enum {
    EVEN_BINS = 30
};

/* Writers' buckets are many and uneven, so their counts cannot be drawn as they are. */
static bool write_even_bins(GString *out, const item *one)
{
    g_autoptr(GArray) all = payload_histogram(one->read);
    if (!all)
        return false;
    const histogram_bucket *buckets = (const histogram_bucket *)(void *)all->data;
    double counts[EVEN_BINS] = {0};
    double low = all->len ? buckets[0].left : 0,
           width = all->len ? (buckets[all->len - 1].right - low) / EVEN_BINS : 0;
    for (size_t i = 0; i < all->len; i++) {
        double from = (buckets[i].left - low) / width, to = (buckets[i].right - low) / width;
        size_t first = (size_t)fmin(fmax(from, 0), EVEN_BINS - 1);
        if (!(to > from))
            counts[first] += buckets[i].count;
        for (size_t bin = first; to > from && bin < EVEN_BINS && (double)bin < to; bin++)
            counts[bin] += buckets[i].count *
                           (fmin(to, (double)bin + 1) - fmax(from, (double)bin)) / (to - from);
    }
    for (size_t bin = 0; bin < EVEN_BINS; bin++)
        text_double(out, bin ? "," : ",\"bins\":[", round(counts[bin] * 100) / 100, SPELL_JSON);
    text_add(out, "],\"percentiles\":");
    histogram_write_percentiles(out, all);
    return true;
}

static bool write_item(GString *out, const item *one)
{
    data_kind kind = one->key->kind;
    bool valid = true;
    text_integer(out, "{\"step\":", one->where->step);
    text_double(out, ",\"wall_time\":", one->where->wall_time, SPELL_JSON);
    if (kind == KIND_HISTOGRAMS) {
        valid = write_even_bins(out, one);
    } else if (kind == KIND_PR_CURVES) {
        valid = item_write_pr_curve(out, one);
    } else if (kind == KIND_TEXT) {
        valid = item_write_html(g_string_append(out, ",\"html\":"), one);
    } else {
        for (size_t sample = 0; sample < one->where->samples; sample++)
            blob_write_key(g_string_append(out, sample ? "\",\"" : ",\"blob_keys\":[\""), one,
                           sample);
        text_add(out, "\"]");
    }
    text_add(out, "}");
    return valid;
}

typedef struct {
    item_stream items; /* First, so that this is an item_stream too. */
    int64_t limit, index, step;
    bool by_step;
} media_stream;

/* The last of the items with the greatest step up to this one, or -1. Steps may go back. */
static int64_t index_at_step(const GArray *locations, int64_t step)
{
    int64_t found = -1, found_step = INT64_MIN;
    for (guint i = 0; i < locations->len; i++) {
        int64_t candidate = g_array_index(locations, location, i).step;
        if (candidate <= step && candidate >= found_step) {
            found = i;
            found_step = candidate;
        }
    }
    return found;
}

static bool write_series(series_stream *stream, GString *out)
{
    media_stream *media = stream->context;
    if (stream->part == 0) {
        GArray *locations =
            store_locate(stream->chosen.data, stream->chosen.series->pdata[stream->index],
                         &stream->chosen.filter);
        series_stream_open_object(stream, out);
        text_count(out, ",\"count\":", locations->len);
        if (media->by_step || media->index >= 0) {
            int64_t index = media->by_step ? index_at_step(locations, media->step)
                                           : MIN(media->index, (int64_t)locations->len - 1);
            text_integer(out, ",\"index\":", index);
            locations_thin(g_array_set_size(locations, (guint)(index + 1)), 1);
        }
        locations_thin(locations, (uint64_t)media->limit);
        text_add(out, ",\"items\":[");
        media->items.locations = locations;
    }
    if (item_stream_write(stream, out))
        return true;
    text_add(out, "]}");
    return false;
}

answer *api_media(request *asked)
{
    static const series_format JSON = {TYPE_JSON, write_series, "]}", true, item_stream_free};
    static const item_format READ = {true, write_item}, LISTED = {false, write_item};
    const char *kind = request_text(asked, "kind", "scalars");
    if (g_str_equal(kind, "scalars"))
        request_fail(asked, 400, "kind must be one of: histograms images audio text pr_curves");
    media_stream *media = g_new0(media_stream, 1);
    media->items.format =
        g_str_equal(kind, "images") || g_str_equal(kind, "audio") ? &LISTED : &READ;
    media->limit = request_integer(asked, "limit", 0, INT64_MAX, INT64_MAX);
    media->index = request_integer(asked, "index", 0, INT64_MAX, -1);
    media->step = request_integer(asked, "step", INT64_MIN, INT64_MAX, 0);
    media->by_step = request_list(asked, "step") != NULL;
    return series_stream_answer(asked, selection_make(asked, 0), &JSON, "{\"series\":[", media);
}
