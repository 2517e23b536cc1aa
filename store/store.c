/* The reading side of the store. */
#include "store/model.h"
#include "store/name.h"

#include <math.h>

static void clear_removal(void *element)
{
    removal *removed = element;
    g_ref_string_release(removed->key.run);
    g_ref_string_release(removed->key.tag);
}

static GArray *new_removals(void)
{
    GArray *removals = g_array_new(false, false, sizeof(removal));
    g_array_set_clear_func(removals, clear_removal);
    return removals;
}

store *store_new(bool supersede)
{
    store *data = g_new0(store, 1);
    /* By default a stream of readers could hold up ingest for ever. */
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&data->lock, &attributes);
    data->supersede = supersede;
    data->run_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    data->runs = g_ptr_array_new();
    data->unsettled_runs = g_ptr_array_new();
    data->path_findings = g_ptr_array_new();
    data->removals = new_removals();
    data->status = (store_status){.version = 1, .listing_version = 1, .loading = true};
    data->published = data->status;
    g_mutex_init(&data->published_lock);
    return data;
}

store_status store_get_status(store *data)
{
    g_mutex_lock(&data->published_lock);
    store_status status = data->published;
    g_mutex_unlock(&data->published_lock);
    return status;
}

/* Its wall time is minus infinity if every point is superseded. */
static point last_served(const series *member)
{
    for (size_t i = member->segments->len; i-- > 0;) {
        const segment *part = segment_at(member, i);
        if (!part->superseded)
            return part->stats.last;
        g_autoptr(view) served = view_of_segment(part);
        if (served->count)
            return view_stats(served).last;
    }
    return (point){.wall_time = -INFINITY};
}

static run_info describe_run(const run *described)
{
    run_info info = {
        .name = g_ref_string_acquire(described->name),
        .arrival = described->arrival,
        .start_at_arrival = described->start_at_arrival,
        .start = source_at(described, 0)->facts.start,
        .changed_at = described->changed_at,
        .last_wall_time = -INFINITY,
    };
    for (size_t i = 0; i < described->sources->len; i++) {
        info.modified = MAX(info.modified, source_at(described, i)->facts.modified);
        info.is_incomplete |= source_at(described, i)->facts.is_starved;
    }
    for (size_t i = 0; i < described->series->len; i++) {
        const series *member = described->series->pdata[i];
        if (member->key.kind != KIND_SCALARS)
            continue;
        point last = last_served(member);
        info.series++;
        info.points += member->count;
        if (last.wall_time > info.last_wall_time ||
            (last.wall_time == info.last_wall_time && last.step > info.last_step)) {
            info.last_wall_time = last.wall_time;
            info.last_step = last.step;
        }
    }
    return info;
}

static void clear_run_info(void *info)
{
    g_ref_string_release(((run_info *)info)->name);
}

GArray *store_list_runs(store *data)
{
    GArray *runs = g_array_new(false, false, sizeof(run_info));
    g_array_set_clear_func(runs, clear_run_info);
    pthread_rwlock_rdlock(&data->lock);
    for (size_t i = 0; i < data->runs->len; i++) {
        run_info info = describe_run(data->runs->pdata[i]);
        g_array_append_val(runs, info);
    }
    pthread_rwlock_unlock(&data->lock);
    return runs;
}

bool store_has_run(store *data, const char *name)
{
    pthread_rwlock_rdlock(&data->lock);
    bool found = g_hash_table_contains(data->run_by_name, name);
    pthread_rwlock_unlock(&data->lock);
    return found;
}

series *run_find_series(const run *owner, const char *tag, data_kind kind)
{
    series_key key = {.tag = (char *)tag, .kind = kind};
    return g_hash_table_lookup(owner->series_by_key, &key);
}

series *series_ref(series *shared)
{
    return g_atomic_rc_box_acquire(shared);
}

static void clear_profile_file(void *unused)
{
    g_ref_string_release(((profile_file *)unused)->run);
    g_ref_string_release(((profile_file *)unused)->path);
}

GArray *store_list_profile_files(store *data)
{
    GArray *files = g_array_new(false, false, sizeof(profile_file));
    g_array_set_clear_func(files, clear_profile_file);
    pthread_rwlock_rdlock(&data->lock);
    for (size_t r = 0; r < data->runs->len; r++) {
        const run *owner = data->runs->pdata[r];
        for (size_t i = 0; i < owner->sources->len; i++) {
            const source *file = source_at(owner, i);
            if (file->facts.role != ROLE_PROFILE || !file->real_path)
                continue;
            profile_file added = {g_ref_string_acquire(owner->name),
                                  g_ref_string_acquire(file->real_path), file->facts.size,
                                  file->facts.modified, file->facts.profile_is_empty};
            g_array_append_val(files, added);
        }
    }
    pthread_rwlock_unlock(&data->lock);
    return files;
}

static void clear_series(void *memory)
{
    series *unused = memory;
    g_ref_string_release(unused->key.run);
    g_ref_string_release(unused->key.tag);
    g_ptr_array_unref(unused->segments);
    g_clear_pointer(&unused->growth, g_array_unref);
}

void series_unref(void *shared)
{
    g_atomic_rc_box_release_full(shared, clear_series);
}

/* Sorted and without repeats; NULL for "all". */
static GPtrArray *ordered_names(const GPtrArray *names)
{
    if (!names || !names->len)
        return NULL;
    GPtrArray *ordered = g_ptr_array_sized_new(names->len);
    g_ptr_array_extend(ordered, (GPtrArray *)names, NULL, NULL);
    name_sort(ordered);
    guint kept = 1;
    for (size_t i = 1; i < ordered->len; i++)
        if (!g_str_equal(ordered->pdata[i], ordered->pdata[kept - 1]))
            ordered->pdata[kept++] = ordered->pdata[i];
    g_ptr_array_set_size(ordered, (gint)kept);
    return ordered;
}

GPtrArray *store_list_series(store *data, const series_query *query)
{
    g_autoptr(GPtrArray) runs = ordered_names(query->runs);
    g_autoptr(GPtrArray) tags = ordered_names(query->tags);
    GPtrArray *listed = g_ptr_array_new_with_free_func(series_unref);

    pthread_rwlock_rdlock(&data->lock);
    for (size_t r = 0; r < (runs ? runs : data->runs)->len; r++) {
        const run *owner =
            runs ? g_hash_table_lookup(data->run_by_name, runs->pdata[r]) : data->runs->pdata[r];
        if (!owner || owner->changed_at <= query->changed_after)
            continue;
        for (size_t t = 0; t < (tags ? tags : owner->series)->len; t++) {
            series *member = tags ? run_find_series(owner, tags->pdata[t], query->kind)
                                  : owner->series->pdata[t];
            if (member && (member->key.kind == query->kind || query->kind == KIND_COUNT) &&
                member->changed_at > query->changed_after)
                g_ptr_array_add(listed, series_ref(member));
        }
    }
    pthread_rwlock_unlock(&data->lock);
    return listed;
}

uint64_t store_version_of(store *data, const GPtrArray *listed, store_status before)
{
    uint64_t latest = before.listing_version;
    pthread_rwlock_rdlock(&data->lock);
    for (size_t i = 0; i < listed->len; i++)
        latest = MAX(latest, ((const series *)listed->pdata[i])->changed_at);
    pthread_rwlock_unlock(&data->lock);
    return MIN(latest, before.version);
}

static char *acquire_if_set(char *text)
{
    return text ? g_ref_string_acquire(text) : NULL;
}

void store_prefetch_descriptions(store *data, const series *const *listed, size_t count)
{
    pthread_rwlock_rdlock(&data->lock);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(listed[i]->key.tag);
        if (listed[i]->segments->len)
            __builtin_prefetch(segment_at(listed[i], 0)->display_name);
    }
    pthread_rwlock_unlock(&data->lock);
}

void store_describe(store *data, const series *listed, char **display_name, char **description)
{
    pthread_rwlock_rdlock(&data->lock);
    const segment *first = listed->segments->len ? segment_at(listed, 0) : NULL;
    *display_name = first ? acquire_if_set(first->display_name) : NULL;
    *description = first ? acquire_if_set(first->description) : NULL;
    pthread_rwlock_unlock(&data->lock);
}

/* The cursor must not be older than the series' last rewrite. */
static uint64_t count_at_cursor(const series *listed, uint64_t cursor)
{
    uint64_t count = listed->count;
    for (size_t i = listed->growth ? listed->growth->len : 0; i-- > 0;) {
        const growth_mark *mark = &g_array_index(listed->growth, growth_mark, i);
        if (mark->version <= cursor)
            break;
        count = mark->count;
    }
    return count;
}

view *store_view(store *data, const series *listed, const point_filter *filter)
{
    view *seen = view_new();
    view_window window = {filter->step_min, filter->step_max, 0, UINT64_MAX,
                          filter->with_superseded};

    pthread_rwlock_rdlock(&data->lock);
    seen->rewritten = listed->rewritten_at > filter->after;
    if (!seen->rewritten)
        window.from = count_at_cursor(listed, filter->after);
    if (filter->until >= listed->rewritten_at)
        window.to = count_at_cursor(listed, filter->until);
    for (size_t i = 0; i < listed->segments->len; i++) {
        const segment *part = segment_at(listed, i);
        view_add_segment(seen, part, &window);
        window.from -= MIN(window.from, segment_count(part));
        window.to -= MIN(window.to, segment_count(part));
    }
    pthread_rwlock_unlock(&data->lock);
    return seen;
}

GArray *store_locate(store *data, const series *listed, const point_filter *filter)
{
    GArray *locations = locations_new();
    const view_window window = {filter->step_min, filter->step_max, 0, UINT64_MAX,
                                filter->with_superseded};
    pthread_rwlock_rdlock(&data->lock);
    for (size_t i = 0; i < listed->segments->len; i++) {
        g_autoptr(view) seen = view_new();
        view_add_segment(seen, segment_at(listed, i), &window);
        locations_append(locations, seen, segment_at(listed, i)->source->real_path);
    }
    pthread_rwlock_unlock(&data->lock);
    return locations;
}

uint64_t store_take_cursor(store *data)
{
    pthread_rwlock_rdlock(&data->lock);
    uint64_t cursor = data->status.version;
    data->newest_cursor = cursor;
    pthread_rwlock_unlock(&data->lock);
    return cursor;
}

GArray *store_removals_since(store *data, uint64_t cursor)
{
    GArray *removals = NULL;
    pthread_rwlock_rdlock(&data->lock);
    if (cursor >= data->oldest_cursor && cursor <= data->newest_cursor)
        removals = new_removals();
    for (size_t i = 0; removals && i < data->removals->len; i++) {
        removal *removed = &g_array_index(data->removals, removal, i);
        if (removed->version <= cursor)
            continue;
        g_ref_string_acquire(removed->key.run);
        g_ref_string_acquire(removed->key.tag);
        g_array_append_vals(removals, removed, 1);
    }
    pthread_rwlock_unlock(&data->lock);
    return removals;
}
