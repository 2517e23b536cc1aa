/* /api/v1/aggregate: statistics across the runs of each group, for each tag. */
#include "store/query/aggregate.h"
#include "server/answers/api.h"
#include "server/answers/hparams/trials.h"
#include "server/answers/plot.h"
#include "server/answers/series_stream.h"
#include "server/answers/text.h"
#include "store/name.h"

enum {
    ROWS_PER_PART = 1024,
    /* A group's curves are in memory while its rows are written. */
    MOST_GROUP_POINTS = 5000000,
};

typedef enum {
    FIELD_X,
    FIELD_MEAN,
    FIELD_STD,
    FIELD_MIN,
    FIELD_MAX,
    FIELD_COUNT,
    FIELD_NON_FINITE,
    FIELDS,
} field;

static const char *const FIELD_NAMES[] = {"x", "mean", "std", "min", "max", "count", "non_finite"};

typedef struct {
    char *group;
    const char *tag;
    size_t index; /* In the selection. */
} member;

typedef struct {
    selection chosen;
    plot *layout;
    bool csv, interpolate;
    GArray *members; /* By group, then tag. */

    /* The current group and tag: members [first, end). */
    size_t first, end, next_row;
    field next_field;
    GArray *rows;
    uint64_t most_points; /* In range, in any one of its runs. */
    rounding rule;
} aggregation;

static void free_aggregation(void *state)
{
    aggregation *unused = state;
    for (size_t i = 0; i < unused->members->len; i++)
        g_free(g_array_index(unused->members, member, i).group);
    g_array_unref(unused->members);
    g_clear_pointer(&unused->rows, g_array_unref);
    selection_clear(&unused->chosen);
    g_free(unused->layout);
    g_free(unused);
}

static int by_group_then_tag(const void *a, const void *b)
{
    const member *left = a, *right = b;
    int order = name_compare(left->group, right->group);
    return order ? order : name_compare(left->tag, right->tag);
}

static const member *member_at(const aggregation *job, size_t index)
{
    return &g_array_index(job->members, member, index);
}

static bool is_bucketed(const plot *layout)
{
    return layout->buckets && layout->most_points > layout->exact;
}

static void compute_rows(aggregation *job)
{
    const plot *layout = job->layout;
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    job->most_points = 0;
    for (job->end = job->first;
         job->end < job->members->len &&
         !by_group_then_tag(member_at(job, job->first), member_at(job, job->end));
         job->end++) {
        size_t index = member_at(job, job->end)->index;
        g_autoptr(view) seen = selection_view(&job->chosen, index);
        axis along = plot_axis(layout, &job->chosen, index, seen);
        g_ptr_array_add(curves, is_bucketed(layout)
                                    ? aggregate_curve(seen, &along, layout->range, layout->buckets)
                                    : aggregate_curve(seen, &along, layout->asked_range, 0));
        uint64_t points = buckets_measure(seen, &along, layout->asked_range).inside;
        job->most_points = MAX(job->most_points, points);
        axis_clear(&along);
    }
    job->rows = aggregate_curves(curves, job->interpolate, layout->asked_range);

    g_autoptr(GArray) means = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; layout->digits && i < job->rows->len; i++) {
        double mean = value_stats_mean(&g_array_index(job->rows, aggregate_row, i).values);
        g_array_append_val(means, mean);
    }
    job->rule = rounding_for(layout, means);
}

static void write_field(GString *out, const char *before, const aggregation *job, size_t index,
                        field which)
{
    const aggregate_row *row = &g_array_index(job->rows, aggregate_row, index);
    uint64_t finite = value_stats_finite(&row->values);
    const double values[] = {row->x, value_stats_mean(&row->values), row->std,
                             value_stats_min(&row->values), value_stats_max(&row->values)};
    double (*const directions[])(double) = {NULL, round, round, floor, ceil};
    spelling style = job->csv ? SPELL_CSV : SPELL_JSON;
    if (which >= FIELD_COUNT)
        text_count(out, before, which == FIELD_COUNT ? finite : row->values.count - finite);
    else if (which != FIELD_X)
        text_double(out, before, rounding_apply(job->rule, values[which], directions[which]),
                    style);
    else if (job->layout->axis == AXIS_STEP && !is_bucketed(job->layout) && row->x < 0x1p63)
        text_integer(out, before, (int64_t)row->x);
    else
        text_double(out, before, row->x, style);
}

/* These two write some rows, and return whether the current group and tag are finished. */

static bool write_csv_part(aggregation *job, GString *out)
{
    size_t stop = MIN(job->next_row + ROWS_PER_PART, job->rows->len);
    for (; job->next_row < stop; job->next_row++) {
        text_csv_cell(out, "", member_at(job, job->first)->group);
        text_csv_cell(out, ",", member_at(job, job->first)->tag);
        for (field which = 0; which < FIELDS; which++)
            write_field(out, ",", job, job->next_row, which);
        text_add(out, "\n");
    }
    return stop == job->rows->len;
}

static bool write_json_part(aggregation *job, GString *out)
{
    if (!job->next_row && !job->next_field) {
        const member *first = member_at(job, job->first);
        text_json_string(out, job->first ? ",{\"group\":" : "{\"group\":", first->group);
        text_json_string(out, ",\"tag\":", first->tag);
        text_count(out, ",\"runs\":", job->end - job->first);
        text_count(out, ",\"points\":", job->most_points);
        text_add(out, is_bucketed(job->layout) ? ",\"exact\":false" : ",\"exact\":true");
    }
    if (!job->next_row)
        g_string_append_printf(out, ",\"%s\":[", FIELD_NAMES[job->next_field]);
    size_t stop = MIN(job->next_row + ROWS_PER_PART, job->rows->len);
    for (; job->next_row < stop; job->next_row++)
        write_field(out, job->next_row ? "," : "", job, job->next_row, job->next_field);
    if (stop < job->rows->len)
        return false;
    job->next_row = 0;
    bool finished = ++job->next_field == FIELDS;
    text_add(out, finished ? "]}" : "]");
    return finished;
}

/* Which runs went into which group, apart from the series so that those stay rectangular. */
static void write_groups(const aggregation *job, GString *out)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    text_add(out, "],\"groups\":{");
    for (size_t i = 0; i < job->members->len; i++) {
        const member *one = member_at(job, i);
        char *run = selection_key(&job->chosen, one->index)->run;
        bool opens_group = !i || !g_str_equal(one->group, member_at(job, i - 1)->group);
        if (opens_group)
            text_json_string(out, i ? "]," : "", one->group);
        if (g_hash_table_add(listed, run))
            text_json_string(out, opens_group ? ":[" : ",", run);
    }
    text_add(out, job->members->len ? "]}}" : "}}");
}

static bool produce(void *state, GString *out)
{
    aggregation *job = state;
    if (job->first == job->members->len) {
        if (!job->csv)
            write_groups(job, out);
        return false;
    }
    if (!job->rows)
        compute_rows(job);
    if (job->csv ? write_csv_part(job, out) : write_json_part(job, out)) {
        g_clear_pointer(&job->rows, g_array_unref);
        job->first = job->end;
        job->next_row = job->next_field = 0;
    }
    return true;
}

/* NULL for a run in no group. The caller frees it. */
static char *group_of(const char *run, pattern *grouping, const json_t *trials,
                      const GPtrArray *hparams)
{
    if (hparams)
        return trials_label(trials, run, hparams);
    if (!grouping)
        return g_strdup("all");
    return pattern_matches(grouping, run) ? pattern_captured(grouping, run) : NULL;
}

/* Drops the series of runs that are in no group from the selection. */
static GArray *group_series(request *asked, selection *chosen)
{
    g_autoptr(pattern) grouping = pattern_from(asked, "group_by");
    const GPtrArray *hparams = request_list(asked, "group_by_hparam");
    if (grouping && hparams)
        request_fail(asked, 400, "group_by and group_by_hparam exclude each other");
    json_auto_t *trials = hparams ? trials_find(asked->site) : NULL;
    GArray *members = g_array_new(false, false, sizeof(member));
    GPtrArray *kept = g_ptr_array_new_with_free_func(series_unref);
    for (size_t i = 0; i < chosen->series->len; i++) {
        const series_key *key = selection_key(chosen, i);
        member added = {group_of(key->run, grouping, trials, hparams), key->tag, kept->len};
        if (!added.group)
            continue;
        g_array_append_val(members, added);
        g_ptr_array_add(kept, series_ref(chosen->series->pdata[i]));
    }
    g_ptr_array_unref(chosen->series);
    chosen->series = kept;
    g_array_sort(members, by_group_then_tag);
    return members;
}

static void check_size(request *asked, const aggregation *job)
{
    uint64_t points = 0;
    for (size_t i = 0; i < job->members->len; i++) {
        const member *one = member_at(job, i);
        if (i && by_group_then_tag(one - 1, one))
            points = 0;
        g_autoptr(view) seen = selection_view(&job->chosen, one->index);
        points += MIN(seen->count,
                      is_bucketed(job->layout) ? job->layout->buckets : job->layout->most_points);
        if (points > MOST_GROUP_POINTS)
            request_fail(asked, 400,
                         "Group \"%s\" has over %d points of \"%s\"; use buckets, or fewer steps.",
                         one->group, MOST_GROUP_POINTS, one->tag);
    }
}

answer *api_aggregate(request *asked)
{
    aggregation *job = g_new0(aggregation, 1);
    job->csv = series_stream_wants_csv(asked);
    job->interpolate = !request_choice(asked, "align", "interpolate exact");
    job->chosen = selection_make(asked, 0);
    job->members = group_series(asked, &job->chosen);
    job->layout = plot_make(asked, &job->chosen, 0);
    check_size(asked, job);
    if (asked->error) {
        free_aggregation(job);
        return answer_error(asked);
    }
    answer *reply =
        answer_streamed(job->csv ? TYPE_CSV : TYPE_JSON, produce, job, free_aggregation);
    reply->version = job->chosen.version;
    reply->counts_superseded = true;
    reply->superseded = selection_count_superseded(&job->chosen);
    text_add(reply->body,
             job->csv ? "group,tag,x,mean,std,min,max,count,non_finite\n" : "{\"series\":[");
    return reply;
}
