#include "server/answers/selection.h"

#include "store/name.h"

static name_filter make_filter(request *asked, const char *exact, const char *regex)
{
    const GPtrArray *names = request_list(asked, exact);
    name_filter filter = {names ? g_hash_table_new(g_str_hash, g_str_equal) : NULL,
                          pattern_from(asked, regex)};
    for (size_t i = 0; names && i < names->len; i++)
        g_hash_table_add(filter.exact, names->pdata[i]);
    return filter;
}

name_filter name_filter_for_runs(request *asked)
{
    return make_filter(asked, "run", "run_regex");
}

name_filter name_filter_for_tags(request *asked)
{
    return make_filter(asked, "tag", "tag_regex");
}

bool name_filter_passes(const name_filter *filter, const char *name)
{
    return (!filter->exact || g_hash_table_contains(filter->exact, name)) &&
           pattern_matches(filter->regex, name);
}

void name_filter_clear(name_filter *unused)
{
    g_clear_pointer(&unused->exact, g_hash_table_unref);
    g_clear_pointer(&unused->regex, pattern_free);
}

static void require_runs(request *asked)
{
    const GPtrArray *names = request_list(asked, "run");
    for (size_t i = 0; names && i < names->len && !asked->error; i++) {
        if (store_has_run(asked->site->data, names->pdata[i]))
            continue;
        g_autoptr(GArray) runs = store_list_runs(asked->site->data);
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        for (size_t r = 0; r < runs->len; r++)
            g_ptr_array_add(known, g_array_index(runs, run_info, r).name);
        g_autofree char *suggestion = request_suggest(names->pdata[i], known);
        request_fail(asked, 404, "No run is named \"%s\".%s", (char *)names->pdata[i], suggestion);
    }
}

static GHashTable *tags_of(const GPtrArray *listed)
{
    GHashTable *tags = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < listed->len; i++)
        g_hash_table_add(tags, series_key_of(listed->pdata[i])->tag);
    return tags;
}

GPtrArray *selection_distinct_tags(const GPtrArray *listed)
{
    g_autoptr(GHashTable) tags = tags_of(listed);
    GPtrArray *distinct = g_ptr_array_sized_new(g_hash_table_size(tags));
    GHashTableIter names;
    g_hash_table_iter_init(&names, tags);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        g_ptr_array_add(distinct, name);
    name_sort(distinct);
    return distinct;
}

/* The choices are in the order of data_kind. */
static data_kind kind_asked_for(request *asked)
{
    return asked->kind
               ? asked->kind
               : request_choice(asked, "kind", "scalars histograms images audio text pr_curves");
}

void selection_require_tag(request *asked, const char *tag)
{
    series_query query = {kind_asked_for(asked), request_list(asked, "run")};
    g_autoptr(GPtrArray) listed = store_list_series(asked->site->data, &query);
    g_autoptr(GPtrArray) known = selection_distinct_tags(listed);
    if (g_ptr_array_find_with_equal_func(known, tag, g_str_equal, NULL))
        return;
    g_autofree char *suggestion = request_suggest(tag, known);
    request_fail(asked, 404, "No %srun has %s under the tag \"%s\".%s",
                 query.runs ? "selected " : "", kind_label(query.kind), tag, suggestion);
}

static void require_tags(request *asked, const GPtrArray *listed)
{
    const GPtrArray *names = request_list(asked, "tag");
    g_autoptr(GHashTable) found = names ? tags_of(listed) : NULL;
    for (size_t i = 0; names && i < names->len && !asked->error; i++)
        if (!g_hash_table_contains(found, names->pdata[i]))
            selection_require_tag(asked, names->pdata[i]);
}

static void apply_regexes(request *asked, GPtrArray *listed)
{
    g_autoptr(pattern) runs = pattern_from(asked, "run_regex");
    g_autoptr(pattern) tags = pattern_from(asked, "tag_regex");
    guint kept = 0;
    for (size_t i = 0; i < listed->len; i++) {
        void *member = listed->pdata[i];
        const series_key *key = series_key_of(member);
        if (pattern_matches(runs, key->run) && pattern_matches(tags, key->tag)) {
            listed->pdata[i] = listed->pdata[kept];
            listed->pdata[kept++] = member;
        }
    }
    g_ptr_array_set_size(listed, (gint)kept);
}

selection selection_make(request *asked, uint64_t changed_after)
{
    store *data = asked->site->data;
    store_status before = store_get_status(data);
    selection chosen = {.data = data, .store_version = before.version};
    chosen.filter = (point_filter){
        .step_min = request_integer(asked, "step_min", INT64_MIN, INT64_MAX, INT64_MIN),
        .step_max = request_integer(asked, "step_max", INT64_MIN, INT64_MAX, INT64_MAX),
        .with_superseded = request_flag(asked, "superseded"),
        .after = changed_after,
    };
    series_query query = {kind_asked_for(asked), request_list(asked, "run"),
                          request_list(asked, "tag"), changed_after};
    chosen.series = store_list_series(data, &query);
    if (!request_flag(asked, "partial") && !changed_after) {
        require_runs(asked);
        require_tags(asked, chosen.series);
    }
    apply_regexes(asked, chosen.series);
    chosen.version = store_version_of(data, chosen.series, before);
    return chosen;
}

void selection_clear(selection *unused)
{
    g_clear_pointer(&unused->series, g_ptr_array_unref);
}

GArray *selection_list_runs(request *asked)
{
    if (!request_flag(asked, "partial"))
        require_runs(asked);
    g_auto(name_filter) filter = name_filter_for_runs(asked);
    GArray *runs = store_list_runs(asked->site->data);
    run_info *infos = (run_info *)(void *)runs->data;
    guint kept = 0;
    for (size_t i = 0; i < runs->len; i++) {
        run_info info = infos[i];
        if (name_filter_passes(&filter, info.name)) {
            infos[i] = infos[kept];
            infos[kept++] = info;
        }
    }
    return g_array_set_size(runs, kept);
}

view *selection_view(const selection *chosen, size_t index)
{
    g_autoptr(view) seen = store_view(chosen->data, chosen->series->pdata[index], &chosen->filter);
    if (!chosen->most_points || seen->count <= chosen->most_points)
        return g_steal_pointer(&seen);
    view *thinned = view_thin(seen, chosen->most_points);
    thinned->superseded = seen->superseded;
    return thinned;
}

uint64_t selection_count_superseded(const selection *chosen)
{
    uint64_t total = 0;
    for (size_t i = 0; i < chosen->series->len; i++) {
        g_autoptr(view) seen = selection_view(chosen, i);
        total += seen->superseded;
    }
    return total;
}
