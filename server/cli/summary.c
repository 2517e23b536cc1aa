/* `tbserve summary`: a table for each tag, with a row for each run. */
#include "server/answers/api.h"
#include "server/cli/commands.h"
#include "server/cli/query.h"
#include "server/cli/terminal.h"
#include "store/name.h"
#include "store/query/buckets.h"

#include <inttypes.h>
#include <math.h>

enum {
    SPARKLINE_CELLS = 24
};

typedef enum {
    SORT_NAME,
    SORT_LAST,
    SORT_BEST,
} sort_order;

typedef struct {
    const series_key *key;
    char *run; /* Printable. */
    size_t index;
    point_stats stats;
    bool minimised;
    double rank; /* Lower is better. */
} row;

static double best_value(const row *of)
{
    return of->minimised ? value_stats_min(&of->stats.values) : value_stats_max(&of->stats.values);
}

static int by_tag_then_rank(const void *a, const void *b)
{
    const row *left = a, *right = b;
    int order = name_compare(left->key->tag, right->key->tag);
    return order ? order : (left->rank > right->rank) - (left->rank < right->rank);
}

static void clear_row(void *unused)
{
    g_free(((row *)unused)->run);
}

static GArray *make_rows(const selection *chosen, sort_order order, unsigned goal)
{
    GArray *rows = g_array_new(false, false, sizeof(row));
    g_array_set_clear_func(rows, clear_row);
    for (size_t i = 0; i < chosen->series->len; i++) {
        g_autoptr(view) seen = selection_view(chosen, i);
        if (!seen->count)
            continue;
        const series_key *key = selection_key(chosen, i);
        row added = {key, terminal_printable(key->run), i, view_stats(seen),
                     goal ? goal == 1 : api_tag_is_minimised(key->tag)};
        double value = order == SORT_BEST ? best_value(&added) : added.stats.last.value;
        if (order != SORT_NAME)
            added.rank = !isfinite(value) ? INFINITY : added.minimised ? value : -value;
        g_array_append_val(rows, added);
    }
    g_array_sort(rows, by_tag_then_rank);
    return rows;
}

/* A cell that holds a NaN or an infinity is a '!'. */
static void write_sparkline(GString *out, const view *seen)
{
    static const char *const BARS[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    axis along = axis_make(AXIS_ORDER, seen, NULL);
    g_autoptr(GArray) cells = buckets_fill(seen, &along, (x_range){0, (double)seen->count - 1},
                                           MIN(seen->count, SPARKLINE_CELLS), false);
    double means[SPARKLINE_CELLS];
    for (size_t i = 0; i < cells->len; i++)
        means[i] = value_stats_mean(&g_array_index(cells, bucket, i).values);
    value_stats range = value_stats_of(means, cells->len);
    for (size_t i = 0; i < cells->len; i++) {
        const value_stats *values = &g_array_index(cells, bucket, i).values;
        double height = (means[i] - range.min) / (range.max - range.min);
        size_t bar = height > 0 ? (size_t)lround(height * (G_N_ELEMENTS(BARS) - 1)) : 0;
        g_string_append(out, value_stats_finite(values) < values->count ? "!" : BARS[bar]);
    }
}

static void write_padded(GString *out, const char *text, size_t width)
{
    g_string_append_printf(out, "  %s%*s", text, (int)(width - terminal_width(text)), "");
}

static void write_heading(GString *out, const row *first, size_t run_width)
{
    g_autofree char *tag = terminal_printable(first->key->tag);
    g_string_append_printf(out, "%s%s\n", out->len ? "\n" : "", tag);
    write_padded(out, "run", run_width);
    g_string_append_printf(out, " %12s %10s %12s %10s %10s  trend\n", "last", "at step",
                           first->minimised ? "best (min)" : "best (max)", "at step", "points");
}

static void write_row(GString *out, const selection *chosen, const row *shown, size_t run_width)
{
    const point_stats *stats = &shown->stats;
    write_padded(out, shown->run, run_width);
    g_string_append_printf(out, " %12.6g %10" PRId64,
                           isnan(stats->last.value) ? NAN : stats->last.value, stats->last.step);
    if (value_stats_finite(&stats->values))
        g_string_append_printf(out, " %12.6g %10" PRId64, best_value(shown),
                               shown->minimised ? stats->min_step : stats->max_step);
    else
        g_string_append_printf(out, " %12s %10s", "-", "-");
    g_string_append_printf(out, " %10" PRIu64 "  ", stats->values.count);
    g_autoptr(view) seen = selection_view(chosen, shown->index);
    write_sparkline(out, seen);
    g_string_append_c(out, '\n');
}

static answer *make_tables(request *asked, sort_order order, unsigned goal)
{
    g_auto(selection) chosen = selection_make(asked, 0);
    g_autoptr(GArray) rows = make_rows(&chosen, order, goal);
    size_t run_width = strlen("run");
    for (size_t i = 0; i < rows->len; i++) {
        size_t width = terminal_width(g_array_index(rows, row, i).run);
        run_width = MAX(run_width, width);
    }
    if (!rows->len)
        request_fail(asked, 404, "no points lie in the selected steps");
    answer *reply = answer_new(TYPE_TEXT);
    for (size_t i = 0; i < rows->len; i++) {
        const row *shown = &g_array_index(rows, row, i);
        if (!i || !g_str_equal(shown->key->tag, shown[-1].key->tag))
            write_heading(reply->body, shown, run_width);
        write_row(reply->body, &chosen, shown, run_width);
    }
    return reply;
}

int command_summary(char **arguments)
{
    static const query_flag FLAGS[] = {
        {"sort", "The order of each tag's runs, best first (name)", "name|last|best"},
        {"goal", "Which values are best; auto goes by the tag's name (auto)", "auto|min|max"},
        {"format", "csv and json are /api/v1/summary's (table)", "table|csv|json"},
        {NULL},
    };
    g_auto(query) made = {0};
    if (!query_open(&made, arguments,
                    &(query_command){"tbserve summary",
                                     "Prints the last and best value of every selected series.",
                                     FLAGS, .selects_scalars = true}))
        return EXIT_USAGE;
    sort_order order = request_choice(made.asked, "sort", "name last best");
    unsigned goal = request_choice(made.asked, "goal", "auto min max");
    bool as_table = request_choice(made.asked, "format", "table csv json") == 0;
    if (!as_table && order != SORT_NAME)
        request_fail(made.asked, 400, "--sort applies only to --format table");
    if (!query_load(&made))
        return query_failure(&made);
    return query_write(
        &made, as_table ? make_tables(made.asked, order, goal) : api_summary(made.asked), NULL);
}
