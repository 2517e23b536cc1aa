#include "ingest/follow/follower.h"

#include "ingest/heap.h"
#include "store/name.h"

enum {
    IDLE_SECONDS = 600,
};

struct follower {
    const ingest_options *options;
    read_queue *reads;
    change_set *pending;
    GHashTable *file_by_path;
    GHashTable *files_by_folder; /* Arrays, which hold a reference to each file. */
    uint64_t listings;
};

follower *follower_new(const ingest_options *options, read_queue *reads, change_set *pending)
{
    follower *files = g_new(follower, 1);
    *files = (follower){
        options, reads, pending, .file_by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .files_by_folder =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    return files;
}

void follower_free(follower *unused)
{
    g_hash_table_unref(unused->files_by_folder);
    g_hash_table_unref(unused->file_by_path);
    g_free(unused);
}

static followed *follow(follower *files, const folder *place, const found_log *log)
{
    g_autoptr(GRefString) run = name_from_path(log->run);
    if (files->options->wants_run && !files->options->wants_run(files->options->filter, run))
        return NULL;
    heap_expect(HEAP_FOR_TINY_FILE);
    followed *file = followed_new(place, log, run);
    g_hash_table_insert(files->file_by_path, file->tail.path, file);
    read_queue_add(files->reads, file);
    return file;
}

static void drop_unlisted(follower *files, const folder *place)
{
    const GPtrArray *before = g_hash_table_lookup(files->files_by_folder, place);
    for (size_t i = 0; before && i < before->len; i++) {
        followed *file = before->pdata[i];
        if (file->last_listed != files->listings) {
            change_set_add(files->pending, file, NULL);
            g_hash_table_remove(files->file_by_path, file->tail.path);
            file->place = NULL;
        }
    }
}

static void on_logs_listed(void *context, const folder *place, const found_log *logs, size_t count)
{
    follower *files = context;
    int64_t newest = 0;
    files->listings++;
    read_queue_note_listing(files->reads);
    g_autoptr(GPtrArray) present = followed_array();
    for (size_t i = 0; i < count; i++) {
        followed *file = g_hash_table_lookup(files->file_by_path, logs[i].path);
        file = file ? followed_acquire(file) : follow(files, place, &logs[i]);
        if (!file)
            continue;
        file->is_link = logs[i].is_link;
        file->last_listed = files->listings;
        newest = MAX(newest, file->found_modified_ns);
        g_ptr_array_add(present, file);
    }

    /* A run is as recent as its newest file. */
    for (size_t i = 0; i < present->len; i++)
        ((followed *)present->pdata[i])->found_modified_ns = newest;

    drop_unlisted(files, place);
    if (present->len)
        g_hash_table_insert(files->files_by_folder, (void *)place, g_steal_pointer(&present));
    else
        g_hash_table_remove(files->files_by_folder, place);
}

static void on_log_touched(void *context, const char *path)
{
    follower *files = context;
    followed *file = g_hash_table_lookup(files->file_by_path, path);
    if (file)
        read_queue_mark(files->reads, file);
}

tree_listener follower_listener(follower *files)
{
    return (tree_listener){on_logs_listed, on_log_touched, files};
}

static bool needs_poll(const followed *file, const watcher *watches)
{
    if (file->tail.facts.read_error || !file->tail.was_read)
        return true;
    /* A folder's watch does not see writes to the target of a link in it. */
    bool watched = !file->is_link && folder_is_watched(file->place, watches);
    return !watched && stamp_age(file->tail.stamp) < IDLE_SECONDS;
}

void follower_poll(follower *files, const watcher *watches, bool thorough)
{
    bool has_room = read_queue_has_room(files->reads);
    GHashTableIter members;
    g_hash_table_iter_init(&members, files->file_by_path);
    for (followed *file; g_hash_table_iter_next(&members, NULL, (void **)&file);)
        if (!file->in_pool &&
            (file->tail.facts.is_starved ? has_room : thorough || needs_poll(file, watches)))
            read_queue_mark(files->reads, file);
}

static int by_file_order(const void *a, const void *b)
{
    const followed *left = *(followed *const *)a, *right = *(followed *const *)b;
    return source_order(left->tail.facts.start, left->name, right->tail.facts.start, right->name);
}

static void check_siblings(follower *files, GPtrArray *siblings)
{
    bool has_assumptions = false;
    for (size_t i = 0; siblings && i < siblings->len; i++) {
        const followed *file = siblings->pdata[i];
        if (file->in_pool)
            return;
        has_assumptions |= file->tail.tags->has_assumptions;
    }
    if (!has_assumptions)
        return;

    g_ptr_array_sort(siblings, by_file_order);
    g_autofree tag_table **tables = g_new(tag_table *, siblings->len);
    g_autofree tag_table **corrected = g_new0(tag_table *, siblings->len);
    for (size_t i = 0; i < siblings->len; i++)
        tables[i] = ((followed *)siblings->pdata[i])->tail.tags;
    tag_tables_check_assumptions(tables, siblings->len, corrected);
    for (size_t i = 0; i < siblings->len; i++) {
        followed *file = siblings->pdata[i];
        if (!corrected[i])
            continue;
        g_clear_pointer(&file->tail.corrected_tags, tag_table_free);
        file->tail.corrected_tags = corrected[i];
        read_queue_redo(files->reads, file);
    }
}

void follower_check_inheritance(follower *files)
{
    GHashTableIter folders;
    g_hash_table_iter_init(&folders, files->pending->folders);
    for (void *place; g_hash_table_iter_next(&folders, &place, NULL);)
        check_siblings(files, g_hash_table_lookup(files->files_by_folder, place));
}

bool follower_is_empty(const follower *files)
{
    return g_hash_table_size(files->file_by_path) == 0;
}
