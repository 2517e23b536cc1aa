#include "store/settle.h"

#include "store/name.h"
#include "store/supersede.h"

/* Cursors older than this much history get everything again. */
enum {
    MOST_REMOVALS = 16384
};

static int by_start_then_path(const void *a, const void *b)
{
    const source *left = *(source *const *)a, *right = *(source *const *)b;
    return source_order(left->facts.start, left->path, right->facts.start, right->path);
}

static void order_sources(run *owner)
{
    g_ptr_array_set_size(owner->sources, 0);
    GHashTableIter sources;
    g_hash_table_iter_init(&sources, owner->source_by_path);
    for (void *file; g_hash_table_iter_next(&sources, NULL, &file);)
        g_ptr_array_add(owner->sources, file);
    g_ptr_array_sort(owner->sources, by_start_then_path);

    const source *lowest = NULL;
    for (size_t i = owner->sources->len; i-- > 0;) {
        source *file = source_at(owner, i);
        if (file->restarted && (!lowest || file->restart_step <= lowest->restart_step))
            lowest = file;
        file->order = i;
        file->lowest_restart = lowest;
    }
}

static int by_source_order(const void *a, const void *b)
{
    size_t left = (*(segment *const *)a)->source->order;
    size_t right = (*(segment *const *)b)->source->order;
    return (left > right) - (left < right);
}

static void retire_series(store *data, series *gone)
{
    if (data->newest_cursor) {
        if (data->removals->len == MOST_REMOVALS) {
            data->oldest_cursor = data->status.version;
            g_array_set_size(data->removals, 0);
        }
        removal removed = {gone->key, data->status.version};
        g_ref_string_acquire(gone->key.run);
        g_ref_string_acquire(gone->key.tag);
        g_array_append_val(data->removals, removed);
    }
    data->status.series_of_kind[gone->key.kind]--;
    g_hash_table_remove(gone->run->series_by_key, gone);
    gone->run->series_moved = true;
    gone->run = NULL;
}

static void settle_series(store *data, series *changed)
{
    changed->unsettled = false;
    if (!changed->segments->len) {
        retire_series(data, changed);
        return;
    }
    for (size_t i = 1; i < changed->segments->len; i++) {
        if (by_source_order(&changed->segments->pdata[i - 1], &changed->segments->pdata[i]) > 0) {
            g_ptr_array_sort(changed->segments, by_source_order);
            mark_rewritten(data, changed);
        }
    }
    if (data->supersede && kind_is_supersedable(changed->key.kind) && supersede_series(changed))
        mark_rewritten(data, changed);
}

static int by_tag_then_kind(const void *a, const void *b)
{
    const series_key *left = *(series_key *const *)a, *right = *(series_key *const *)b;
    int order = name_compare(left->tag, right->tag);
    return order ? order : (int)left->kind - (int)right->kind;
}

static void order_series(run *owner)
{
    for (guint i = owner->series->len; i-- > 0;)
        if (!((series *)owner->series->pdata[i])->run)
            series_unref(g_ptr_array_steal_index_fast(owner->series, i));
    g_ptr_array_sort(owner->series, by_tag_then_kind);
}

static void settle_run(store *data, run *changed)
{
    if (changed->sources_moved) {
        order_sources(changed);
        for (size_t i = 0; i < changed->series->len; i++)
            unsettle_series(changed->series->pdata[i]);
    }
    for (size_t i = 0; i < changed->unsettled_series->len; i++)
        settle_series(data, changed->unsettled_series->pdata[i]);
    g_ptr_array_set_size(changed->unsettled_series, 0);
    if (changed->series_moved) {
        order_series(changed);
        data->status.listing_version = data->status.version;
    }
    if (changed->sources->len &&
        (data->published.loading || changed->arrival == data->status.version))
        changed->start_at_arrival = source_at(changed, 0)->facts.start;
    data->has_empty_runs |= !changed->sources->len;
    changed->unsettled = changed->sources_moved = changed->series_moved = false;
}

static int by_name(const void *a, const void *b)
{
    return name_compare((*(run *const *)a)->name, (*(run *const *)b)->name);
}

/* Merges from the end, so that each earlier run is moved once. */
static void place_new_runs(store *data)
{
    void **runs = data->runs->pdata;
    size_t placed = data->runs->len - data->new_runs;
    g_autofree void **added = g_memdup2(runs + placed, data->new_runs * sizeof *runs);
    qsort(added, data->new_runs, sizeof *added, by_name);
    for (; data->new_runs; data->new_runs--) {
        size_t low = 0, high = placed;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (by_name(&runs[middle], &added[data->new_runs - 1]) < 0)
                low = middle + 1;
            else
                high = middle;
        }
        memmove(runs + low + data->new_runs, runs + low, (placed - low) * sizeof *runs);
        runs[low + data->new_runs - 1] = added[data->new_runs - 1];
        placed = low;
    }
}

static void drop_empty_runs(store *data)
{
    guint kept = 0;
    for (size_t i = 0; i < data->runs->len; i++) {
        run *listed = data->runs->pdata[i];
        if (listed->sources->len) {
            data->runs->pdata[kept++] = listed;
        } else {
            g_hash_table_remove(data->run_by_name, listed->name);
            run_free(listed);
        }
    }
    g_ptr_array_set_size(data->runs, (gint)kept);
    data->status.listing_version = data->status.version;
    data->has_empty_runs = false;
}

void store_settle(store *data)
{
    for (size_t i = 0; i < data->unsettled_runs->len; i++)
        settle_run(data, data->unsettled_runs->pdata[i]);
    g_ptr_array_set_size(data->unsettled_runs, 0);
    if (data->new_runs)
        place_new_runs(data);
    if (data->has_empty_runs)
        drop_empty_runs(data);
}
