#include "store/commit.h"

#include "store/model.h"
#include "store/settle.h"

/* Cursors older than this much history get whole series again. */
enum {
    MOST_GROWTH_MARKS = 4096,
};

static void unsettle_run(store *data, run *changed)
{
    changed->changed_at = data->status.version;
    if (!changed->unsettled)
        g_ptr_array_add(data->unsettled_runs, changed);
    changed->unsettled = true;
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
static void account(store *data, series *owner, source *file, const segment *part, int sign)
{
    uint64_t points = (uint64_t)sign * segment_count(part);
    owner->count += points;
    uint64_t bytes = (uint64_t)sign * (part->bytes + SEGMENT_BYTES + 2 * strlen(owner->key.tag));
    file->bytes += bytes;
    data->status.bytes += bytes;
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
        account(data, owner, file, segment_at(owner, index), -1);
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
        target = run_add_series(data, owner, tagged);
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
        account(data, target, file, part, -1);
        segment_absorb(part, added);
    } else {
        part = added;
        part->source = file;
        g_ptr_array_add(target->segments, part);
        g_ptr_array_add(file->series, target);
    }
    account(data, target, file, part, 1);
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

uint64_t store_put_source(store *data, char *run_name, char *path, source_update *update)
{
    run *owner = g_hash_table_lookup(data->run_by_name, run_name);
    if (!owner)
        owner = store_add_run(data, run_name);
    source *file = g_hash_table_lookup(owner->source_by_path, path);
    bool is_new = !file || update->replaces;
    if (!file) {
        file = run_add_source(owner, path);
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
    return file->bytes;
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

void store_begin(store *data)
{
    pthread_rwlock_wrlock(&data->lock);
    data->status.version++;
}

void store_commit(store *data)
{
    store_settle(data);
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
