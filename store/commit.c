#include "store/commit.h"

#include "store/model.h"
#include "store/name.h"
#include "store/supersede.h"

/* Cursors older than this much history get whole series again. */
enum {
    MOST_GROWTH_MARKS = 4096,
    MOST_REMOVALS = 16384,
};

static guint hash_key(const void *key)
{
    return g_str_hash(((const series_key *)key)->tag) + ((const series_key *)key)->kind;
}

static gboolean keys_equal(const void *a, const void *b)
{
    const series_key *left = a, *right = b;
    return left->kind == right->kind && g_str_equal(left->tag, right->tag);
}

static void free_source(void *memory)
{
    source *unused = memory;
    g_ref_string_release(unused->path);
    g_clear_pointer(&unused->real_path, g_ref_string_release);
    g_ptr_array_unref(unused->series);
    g_free(unused);
}

static void free_run(run *unused)
{
    g_hash_table_unref(unused->series_by_key);
    g_ptr_array_set_free_func(unused->series, series_unref);
    g_ptr_array_unref(unused->series);
    g_ptr_array_unref(unused->unsettled_series);
    g_ptr_array_unref(unused->sources);
    g_hash_table_unref(unused->source_by_path);
    g_ref_string_release(unused->name);
    g_free(unused);
}

void store_free(store *unused)
{
    for (size_t i = 0; i < unused->runs->len; i++)
        free_run(unused->runs->pdata[i]);
    g_ptr_array_unref(unused->runs);
    g_ptr_array_unref(unused->unsettled_runs);
    g_ptr_array_unref(unused->path_findings);
    g_hash_table_unref(unused->run_by_name);
    g_array_unref(unused->removals);
    g_mutex_clear(&unused->published_lock);
    pthread_rwlock_destroy(&unused->lock);
    g_free(unused);
}

static guint place_of_run(const store *data, const char *name)
{
    guint low = 0, high = data->runs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (name_compare(((run *)data->runs->pdata[middle])->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static run *add_run(store *data, char *name)
{
    run *added = g_new0(run, 1);
    added->name = g_ref_string_acquire(name);
    added->source_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_source);
    added->sources = g_ptr_array_new();
    added->series_by_key = g_hash_table_new(hash_key, keys_equal);
    added->series = g_ptr_array_new();
    added->unsettled_series = g_ptr_array_new();
    added->arrival = data->status.loading ? 0 : data->status.version;
    g_hash_table_insert(data->run_by_name, added->name, added);
    g_ptr_array_insert(data->runs, (gint)place_of_run(data, name), added);
    data->status.listing_version = data->status.version;
    return added;
}

static series *add_series(store *data, run *owner, const tagged_segment *first)
{
    series *added = g_atomic_rc_box_new0(series);
    added->key = (series_key){g_ref_string_acquire(owner->name), g_ref_string_acquire(first->tag),
                              first->kind};
    added->run = owner;
    added->segments = g_ptr_array_new_with_free_func((GDestroyNotify)segment_free);
    added->rewritten_at = data->status.version;
    g_hash_table_add(owner->series_by_key, added);
    g_ptr_array_add(owner->series, added);
    owner->series_moved = true;
    data->status.series_of_kind[first->kind]++;
    return added;
}

static void unsettle_run(store *data, run *changed)
{
    changed->changed_at = data->status.version;
    if (!changed->unsettled)
        g_ptr_array_add(data->unsettled_runs, changed);
    changed->unsettled = true;
}

static void unsettle_series(series *changed)
{
    if (!changed->unsettled)
        g_ptr_array_add(changed->run->unsettled_series, changed);
    changed->unsettled = true;
}

static void mark_rewritten(store *data, series *changed)
{
    changed->changed_at = changed->rewritten_at = data->status.version;
    g_clear_pointer(&changed->growth, g_array_unref);
}

/* Call before the count changes. Only a length that some cursor has seen is worth a mark. */
static void mark_growth(store *data, series *growing)
{
    if (growing->changed_at && growing->changed_at <= data->newest_cursor) {
        if (!growing->growth)
            growing->growth = g_array_new(false, false, sizeof(growth_mark));
        if (growing->growth->len == MOST_GROWTH_MARKS) {
            guint dropped = MOST_GROWTH_MARKS / 2;
            growing->rewritten_at =
                g_array_index(growing->growth, growth_mark, dropped - 1).version;
            g_array_remove_range(growing->growth, 0, dropped);
        }
        growth_mark mark = {data->status.version, growing->count};
        g_array_append_val(growing->growth, mark);
    }
    growing->changed_at = data->status.version;
}

/* `sign` is 1 to add the segment to the totals, -1 to take it out. */
static void account(store *data, series *owner, const segment *part, int sign)
{
    uint64_t points = (uint64_t)sign * segment_count(part);
    owner->count += points;
    data->status.bytes +=
        (uint64_t)sign * (part->bytes + SEGMENT_BYTES + 2 * strlen(owner->key.tag));
    if (owner->key.kind == KIND_SCALARS)
        data->status.points += points;
}

/* Searches from the end, where the files being written are. */
static guint index_of_segment(const series *owner, const source *file)
{
    guint index = owner->segments->len - 1;
    while (segment_at(owner, index)->source != file)
        index--;
    return index;
}

static void drop_segments(store *data, source *file)
{
    for (size_t i = 0; i < file->series->len; i++) {
        series *owner = file->series->pdata[i];
        guint index = index_of_segment(owner, file);
        account(data, owner, segment_at(owner, index), -1);
        g_ptr_array_remove_index(owner->segments, index);
        mark_rewritten(data, owner);
        unsettle_series(owner);
    }
    g_ptr_array_set_size(file->series, 0);
    file->restarted = false;
}

static void apply_restart(store *data, run *owner, source *file, int64_t step)
{
    file->restart_step = file->restarted ? MIN(file->restart_step, step) : step;
    file->restarted = true;
    owner->sources_moved = true;
    for (size_t i = 0; i < file->series->len; i++) {
        series *member = file->series->pdata[i];
        segment *part = segment_at(member, index_of_segment(member, file));
        if (kind_is_supersedable(member->key.kind) && segment_restart(part, step)) {
            part->superseded = SUPERSEDED_UNKNOWN;
            mark_rewritten(data, member);
        }
    }
}

static segment *find_segment(const series *owner, const source *file)
{
    for (size_t i = owner->segments->len; i-- > 0;)
        if (segment_at(owner, i)->source == file)
            return segment_at(owner, i);
    return NULL;
}

static void put_segment(store *data, run *owner, source *file, tagged_segment *tagged, bool is_new)
{
    series *target = run_find_series(owner, tagged->tag, tagged->kind);
    if (!target)
        target = add_series(data, owner, tagged);
    segment *added = g_steal_pointer(&tagged->points);
    if (!data->supersede)
        g_clear_pointer(&added->own_cuts, g_array_unref);
    if (added->own_cuts)
        mark_rewritten(data, target);
    mark_growth(data, target);

    segment *part = is_new ? NULL : find_segment(target, file);
    if (part) {
        if (part != segment_at(target, target->segments->len - 1))
            mark_rewritten(data, target);
        account(data, target, part, -1);
        segment_absorb(part, added);
    } else {
        part = added;
        part->source = file;
        g_ptr_array_add(target->segments, part);
        g_ptr_array_add(file->series, target);
    }
    account(data, target, part, 1);
    bool is_ruled = data->supersede && kind_is_supersedable(tagged->kind);
    part->superseded = is_ruled ? SUPERSEDED_UNKNOWN : 0;
    unsettle_series(target);
}

static void account_source(store *data, const source *file, int sign)
{
    bool is_profile = file->facts.role == ROLE_PROFILE;
    data->status.bytes += (uint64_t)sign * SOURCE_BYTES;
    data->status.profile_files += (uint64_t)sign * is_profile;
    data->status.starved_files += (uint64_t)sign * file->facts.is_starved;
    if (is_profile || file->facts.is_starved)
        data->status.listing_version = data->status.version;
}

void store_put_source(store *data, char *run_name, char *path, source_update *update)
{
    run *owner = g_hash_table_lookup(data->run_by_name, run_name);
    if (!owner)
        owner = add_run(data, run_name);
    source *file = g_hash_table_lookup(owner->source_by_path, path);
    bool is_new = !file || update->replaces;
    if (!file) {
        file = g_new0(source, 1);
        file->path = g_ref_string_acquire(path);
        file->series = g_ptr_array_new();
        g_hash_table_insert(owner->source_by_path, file->path, file);
    } else {
        account_source(data, file, -1);
    }
    if (update->replaces)
        drop_segments(data, file);
    owner->sources_moved |= is_new || file->facts.start != update->facts.start;
    file->facts = update->facts;
    account_source(data, file, 1);
    if (!file->real_path)
        file->real_path = g_steal_pointer(&update->real_path);

    if (update->restarted && data->supersede)
        apply_restart(data, owner, file, update->restart_step);
    for (size_t i = 0; i < update->segments->len; i++)
        put_segment(data, owner, file, &g_array_index(update->segments, tagged_segment, i), is_new);
    unsettle_run(data, owner);
    source_update_free(update);
}

void store_drop_source(store *data, const char *run_name, const char *path)
{
    run *owner = g_hash_table_lookup(data->run_by_name, run_name);
    source *file = owner ? g_hash_table_lookup(owner->source_by_path, path) : NULL;
    if (!file)
        return;
    drop_segments(data, file);
    account_source(data, file, -1);
    g_hash_table_remove(owner->source_by_path, path);
    owner->sources_moved = true;
    unsettle_run(data, owner);
}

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

static void drop_empty_runs(store *data)
{
    guint kept = 0;
    for (size_t i = 0; i < data->runs->len; i++) {
        run *listed = data->runs->pdata[i];
        if (listed->sources->len) {
            data->runs->pdata[kept++] = listed;
        } else {
            g_hash_table_remove(data->run_by_name, listed->name);
            free_run(listed);
        }
    }
    g_ptr_array_set_size(data->runs, (gint)kept);
    data->status.listing_version = data->status.version;
    data->has_empty_runs = false;
}

void store_begin(store *data)
{
    pthread_rwlock_wrlock(&data->lock);
    data->status.version++;
}

void store_commit(store *data)
{
    for (size_t i = 0; i < data->unsettled_runs->len; i++)
        settle_run(data, data->unsettled_runs->pdata[i]);
    g_ptr_array_set_size(data->unsettled_runs, 0);
    if (data->has_empty_runs)
        drop_empty_runs(data);
    data->status.runs = data->runs->len;
    data->status.series = data->status.series_of_kind[KIND_SCALARS];
    g_mutex_lock(&data->published_lock);
    data->published = data->status;
    g_mutex_unlock(&data->published_lock);
    pthread_rwlock_unlock(&data->lock);
}

void store_put_path_findings(store *data, GPtrArray *findings)
{
    g_ptr_array_unref(data->path_findings);
    data->path_findings = findings;
}

void store_finish_loading(store *data)
{
    data->status.loading = false;
}
