#include "server/answers/items.h"

#include "server/answers/markdown.h"
#include "server/answers/text.h"

item_stream *item_stream_new(const item_format *format, size_t sample)
{
    return g_memdup2(&(item_stream){format, sample}, sizeof(item_stream));
}

void item_stream_free(void *unused)
{
    g_clear_pointer(&((item_stream *)unused)->locations, g_array_unref);
    g_free(unused);
}

bool item_stream_write(const series_stream *stream, GString *out)
{
    item_stream *items = stream->context;
    if (stream->part == items->locations->len) {
        g_clear_pointer(&items->locations, g_array_unref);
        items->written = 0;
        return false;
    }
    const location *where = &g_array_index(items->locations, location, stream->part);
    if (items->sample >= where->samples)
        return true;
    g_auto(stored_value) read = items->format->reads
                                    ? payload_read(where, stream->key->tag, stream->key->kind)
                                    : (stored_value){0};
    size_t length = out->len;
    text_add(out, items->written ? "," : "");
    if (items->format->write(out, &(item){stream->key, where, &read, items->sample}))
        items->written++;
    else
        g_string_truncate(out, length);
    return true;
}

static bool write_buckets(GString *out, const item *one, bool named)
{
    g_autoptr(GArray) buckets = payload_histogram(one->read);
    text_add(out, "[");
    for (size_t i = 0; buckets && i < buckets->len; i++) {
        const histogram_bucket *next = &g_array_index(buckets, histogram_bucket, i);
        text_add(out, i ? "," : "");
        text_double(out, named ? "{\"min\":" : "[", next->left, SPELL_JSON);
        text_double(out, named ? ",\"max\":" : ",", next->right, SPELL_JSON);
        text_double(out, named ? ",\"count\":" : ",", next->count, SPELL_JSON);
        text_add(out, named ? "}" : "]");
    }
    text_add(out, "]");
    return buckets;
}

bool item_write_buckets(GString *out, const item *one)
{
    return write_buckets(out, one, false);
}

bool item_write_named_buckets(GString *out, const item *one)
{
    return write_buckets(out, one, true);
}

/* The value below which `share` of the total lies, taking each bucket to be evenly filled. */
static double quantile(const GArray *all, double total, double share)
{
    const histogram_bucket *buckets = (const histogram_bucket *)(void *)all->data;
    if (!all->len)
        return 0;
    double below = 0, least = buckets[0].left, most = buckets[all->len - 1].right;

    for (size_t i = 0; i < all->len; below += buckets[i++].count) {
        if (!(below + buckets[i].count > share * total))
            continue;
        double left = below > 0 ? fmax(buckets[i - 1].right, least) : least;
        return left +
               (fmin(buckets[i].right, most) - left) * (share * total - below) / buckets[i].count;
    }
    return most;
}

void histogram_write_percentiles(GString *out, const GArray *buckets)
{
    /* In hundredths of a percent: the ends, the median, and 0.5, 1 and 1.5 deviations around it. */
    static const int BASIS_POINTS[] = {0, 668, 1587, 3085, 5000, 6915, 8413, 9332, 10000};
    double total = 0;
    for (size_t i = 0; i < buckets->len; i++)
        total += g_array_index(buckets, histogram_bucket, i).count;
    for (size_t i = 0; i < G_N_ELEMENTS(BASIS_POINTS); i++) {
        text_integer(out, i ? "],[" : "[[", BASIS_POINTS[i]);
        text_double(out, ",", quantile(buckets, total, BASIS_POINTS[i] / 1e4), SPELL_JSON);
    }
    text_add(out, "]]");
}

bool item_write_percentiles(GString *out, const item *one)
{
    g_autoptr(GArray) buckets = payload_histogram(one->read);
    if (buckets)
        histogram_write_percentiles(out, buckets);
    return buckets;
}

/* A list of texts is a column, and a tensor of higher rank has a row for each last-axis slice. */
bool item_write_html(GString *out, const item *one)
{
    const Tb__Tensor *tensor = payload_strings(one->read);
    if (!tensor)
        return false;
    size_t rank = tensor_rank(tensor);
    size_t columns = rank > 1 ? (size_t)tensor->tensor_shape->dim[rank - 1]->size : 1;
    g_autoptr(GString) html = g_string_new(rank ? "<table>\n<tbody>\n" : "");
    for (size_t i = 0; i < tensor->n_string_val; i++) {
        g_autofree char *cell =
            markdown_to_html((char *)tensor->string_val[i].data, tensor->string_val[i].len);
        if (rank)
            g_string_append_printf(html, "%s<td>%s</td>\n%s", i % columns ? "" : "<tr>\n", cell,
                                   (i + 1) % columns ? "" : "</tr>\n");
        else
            g_string_append(html, cell);
    }
    text_json_string(out, "", g_string_append(html, rank ? "</tbody>\n</table>" : "")->str);
    return true;
}

bool item_write_pr_curve(GString *out, const item *one)
{
    static const char *const ROWS[] = {"true_positives",  "false_positives", "true_negatives",
                                       "false_negatives", "precision",       "recall",
                                       "thresholds"};
    enum {
        COUNT_ROWS = 4,
        STORED_ROWS = 6
    };
    g_autoptr(GArray) matrix = payload_matrix(one->read, 0, STORED_ROWS);
    if (!matrix)
        return false;
    const double *cells = (const double *)(void *)matrix->data;
    size_t thresholds = matrix->len / STORED_ROWS, shown = thresholds;
    /* Where nothing is predicted positive, precision means nothing. */
    while (shown > 1 && trunc(cells[shown - 1]) + trunc(cells[thresholds + shown - 1]) == 0)
        shown--;
    for (size_t row = 0; row < G_N_ELEMENTS(ROWS); row++) {
        g_string_append_printf(out, ",\"%s\":[", ROWS[row]);
        for (size_t i = 0; i < shown; i++) {
            double value = row < STORED_ROWS ? cells[row * thresholds + i]
                           : i               ? (double)i / (double)(thresholds - 1)
                                             : 0;
            if (row < COUNT_ROWS && fabs(value) < 0x1p63)
                text_integer(out, i ? "," : "", (int64_t)value);
            else
                text_double(out, i ? "," : "", value, SPELL_JSON);
        }
        text_add(out, "]");
    }
    return true;
}

unsigned item_most_samples(store *data, const series *listed)
{
    g_autoptr(view) seen = store_view(data, listed, &ALL_STEPS);
    return locations_most_samples(seen);
}

bool item_stream_write_thinned(series_stream *stream, GString *out)
{
    item_stream *items = stream->context;
    const selection *chosen = &stream->chosen;
    if (stream->part == 0) {
        items->locations =
            store_locate(chosen->data, chosen->series->pdata[stream->index], &chosen->filter);
        locations_thin(items->locations, chosen->most_points ? chosen->most_points : UINT64_MAX);
    }
    return item_stream_write(stream, out);
}
