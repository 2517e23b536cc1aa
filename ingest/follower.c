#include "ingest/follower.h"

#include "ingest/files/tail.h"
#include "ingest/machine.h"
#include "store/commit.h"
#include "store/name.h"

#include <sys/eventfd.h>

enum {
    MOST_THREADS = 4,
    SHORT_APPEND_BYTES = 256 << 10,
    IDLE_SECONDS = 600,
    EAGER_QUEUE_LENGTH = 128,
    TINY_FILE_BYTES = 16 << 10,
    /* Files read before the sort may be old ones, so they must take little of the memory. */
    EAGER_SHARE = 64,
    LEAST_EAGER_MEMORY_BYTES = 1 << 30,
    HEAP_HEADROOM_BYTES = 768 << 10,
};

typedef struct {
    file_tail tail;        /* The pool's while `in_pool`. */
    source_update *update; /* Likewise. */
    char *run, *name;      /* As the store knows them. */
    const folder *place;   /* NULL once the file has gone. */
    uint64_t last_listed;
    int64_t found_modified_ns;
    bool is_link, is_tiny, marked, in_pool, in_first_load;
} followed;

typedef struct {
    char *run, *name;
    source_update *update; /* NULL drops the file. */
} pending_change;

struct follower {
    const ingest_options *options;
    /* Apart, so that live appends do not pass for progress of the first load. */
    tail_context first_load, later;
    memory_budget memory;
    uint64_t collected_charges; /* Of the reads that have finished since the last commit. */
    GHashTable *file_by_path;
    GHashTable *files_by_folder; /* Arrays, which hold a reference to each file. */
    GPtrArray *marked;           /* Holds references. */
    GHashTable *changed_folders; /* Where metadata may now be inherited differently. */
    GArray *changes;
    GThreadPool *pool;
    GAsyncQueue *finished;    /* A reference goes with each file, through the pool and back. */
    atomic_bool has_finished; /* And `wake` has been written to since they were last collected. */
    int wake;
    uint64_t listings;
    size_t first_load_left;
    bool first_walk_done;
    atomic_uint_fast64_t bytes_total, first_load_steps;
};

static void clear_followed(void *memory)
{
    followed *file = memory;
    tail_clear(&file->tail);
    g_clear_pointer(&file->update, source_update_free);
    g_ref_string_release(file->run);
    g_ref_string_release(file->name);
}

static void release(void *file)
{
    g_rc_box_release_full(file, clear_followed);
}

static void clear_change(void *element)
{
    pending_change *change = element;
    g_ref_string_release(change->run);
    g_ref_string_release(change->name);
    g_clear_pointer(&change->update, source_update_free);
}

static bool read_file(follower *files, followed *file, uint64_t budget)
{
    tail_context *context = file->in_first_load ? &files->first_load : &files->later;
    return context->cancelled || tail_read(&file->tail, context, budget, &file->update);
}

static void read_in_pool(void *item, void *context)
{
    followed *file = item;
    follower *files = context;
    /* glibc extends a thread's heap with one system call for each page. This makes it one for each
     * file, which is a tenth of the time to load a sweep. */
    if (!file->is_tiny)
        g_free(g_malloc(HEAP_HEADROOM_BYTES));
    read_file(files, file, UINT64_MAX);
    g_async_queue_push(files->finished, file);
    if (!atomic_exchange(&files->has_finished, true))
        eventfd_write(files->wake, 1);
}

follower *follower_new(const ingest_options *options, int wake)
{
    follower *files = g_new0(follower, 1);
    files->options = options;
    files->first_load.is_first_load = true;
    files->memory.limit = options->most_bytes;
    files->first_load.memory = files->later.memory = &files->memory;
    files->first_load.largest_record = files->later.largest_record = options->largest_record;
    files->file_by_path = g_hash_table_new(g_str_hash, g_str_equal);
    files->files_by_folder =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    files->marked = g_ptr_array_new_with_free_func(release);
    files->changed_folders = g_hash_table_new(NULL, NULL);
    files->changes = g_array_new(false, false, sizeof(pending_change));
    g_array_set_clear_func(files->changes, clear_change);
    files->finished = g_async_queue_new_full(release);
    files->wake = wake;
    files->pool = g_thread_pool_new(read_in_pool, files, machine_threads(MOST_THREADS), true, NULL);
    return files;
}

void follower_cancel(follower *files)
{
    files->first_load.cancelled = true;
    files->later.cancelled = true;
}

void follower_free(follower *unused)
{
    g_thread_pool_free(unused->pool, false, true);
    g_async_queue_unref(unused->finished);
    g_array_unref(unused->changes);
    g_hash_table_unref(unused->changed_folders);
    g_ptr_array_unref(unused->marked);
    g_hash_table_unref(unused->files_by_folder);
    g_hash_table_unref(unused->file_by_path);
    g_free(unused);
}

static void mark(follower *files, followed *file)
{
    if (!file->marked)
        g_ptr_array_add(files->marked, g_rc_box_acquire(file));
    file->marked = true;
}

static void queue_change(follower *files, const followed *file, source_update *update)
{
    pending_change change = {g_ref_string_acquire(file->run), g_ref_string_acquire(file->name),
                             update};
    g_array_append_val(files->changes, change);
    g_hash_table_add(files->changed_folders, (void *)file->place);
}

static void send_to_pool(follower *files, followed *file)
{
    file->in_pool = true;
    g_thread_pool_push(files->pool, g_rc_box_acquire(file), NULL);
}

/* The pool need not idle until the walk has found every file to sort. */
static void start_early(follower *files, const followed *found)
{
    GPtrArray *waiting = files->marked;
    /* Waking a thread costs more than reading a tiny file, so those go in batches. */
    if (files->memory.limit < LEAST_EAGER_MEMORY_BYTES ||
        files->bytes_total > files->memory.limit / EAGER_SHARE ||
        (found->is_tiny && waiting->len < EAGER_QUEUE_LENGTH) ||
        g_thread_pool_unprocessed(files->pool) >= EAGER_QUEUE_LENGTH)
        return;
    for (size_t sent = 0; sent < EAGER_QUEUE_LENGTH && waiting->len; sent++) {
        followed *file = waiting->pdata[waiting->len - 1];
        if (file->in_pool)
            break;
        file->marked = false;
        send_to_pool(files, file);
        g_ptr_array_remove_index(waiting, waiting->len - 1);
    }
}

static followed *follow(follower *files, const folder *place, const found_log *log)
{
    char *run = name_from_path(log->run);
    if (files->options->wants_run && !files->options->wants_run(files->options->filter, run)) {
        g_ref_string_release(run);
        return NULL;
    }
    followed *file = g_rc_box_new0(followed);
    tail_init(&file->tail, log->path, log->role);
    file->run = run;
    file->name = name_from_path(log->path);
    file->place = place;
    g_hash_table_insert(files->file_by_path, file->tail.path, file);

    /* The size is for the progress bar, and the time so that the newest runs load first. */
    struct stat status;
    file->in_first_load = !files->first_walk_done;
    files->first_load_left += file->in_first_load;
    if (file->in_first_load && log->role <= ROLE_MARKER && stat(log->path, &status) == 0) {
        file->found_modified_ns = stamp_of(&status).modified_ns;
        files->bytes_total += (uint64_t)status.st_size;
        file->is_tiny = status.st_size < TINY_FILE_BYTES;
    }
    mark(files, file);
    if (file->in_first_load)
        start_early(files, file);
    return file;
}

static void on_logs_listed(void *context, const folder *place, const found_log *logs, size_t count)
{
    follower *files = context;
    int64_t newest = 0;
    files->listings++;
    files->first_load_steps += !files->first_walk_done;
    g_autoptr(GPtrArray) present = g_ptr_array_new_with_free_func(release);
    for (size_t i = 0; i < count; i++) {
        followed *file = g_hash_table_lookup(files->file_by_path, logs[i].path);
        file = file ? g_rc_box_acquire(file) : follow(files, place, &logs[i]);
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

    const GPtrArray *before = g_hash_table_lookup(files->files_by_folder, place);
    for (size_t i = 0; before && i < before->len; i++) {
        followed *file = before->pdata[i];
        if (file->last_listed != files->listings) {
            queue_change(files, file, NULL);
            g_hash_table_remove(files->file_by_path, file->tail.path);
            file->place = NULL;
        }
    }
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
        mark(files, file);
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
    bool has_room = allowance_has_room((allowance){&files->memory, BUDGET_RESUME_PERCENT});
    GHashTableIter members;
    g_hash_table_iter_init(&members, files->file_by_path);
    for (followed *file; g_hash_table_iter_next(&members, NULL, (void **)&file);)
        if (!file->in_pool &&
            (file->tail.facts.is_starved ? has_room : thorough || needs_poll(file, watches)))
            mark(files, file);
}

static void finish_read(follower *files, followed *file)
{
    files->first_load_left -= file->in_first_load;
    files->first_load_steps += file->in_first_load;
    file->in_first_load = file->in_pool = false;
    files->collected_charges += file->update ? file->update->charged : 0;
    if (file->update && file->place)
        queue_change(files, file, g_steal_pointer(&file->update));
    g_clear_pointer(&file->update, source_update_free);
}

static void start_read(follower *files, followed *file)
{
    file->marked = false;
    if (!file->place || (file->tail.was_read && read_file(files, file, SHORT_APPEND_BYTES))) {
        finish_read(files, file);
        return;
    }
    send_to_pool(files, file);
}

static int by_file_order(const void *a, const void *b)
{
    const followed *left = *(followed *const *)a, *right = *(followed *const *)b;
    return source_order(left->tail.facts.start, left->name, right->tail.facts.start, right->name);
}

/* Rereads the files of a run that guessed wrongly at inherited metadata. */
static void check_inheritance(follower *files, const folder *place)
{
    GPtrArray *siblings = g_hash_table_lookup(files->files_by_folder, place);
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
        /* Counted even after the first load, which is then already over. */
        files->first_load_left += !file->in_first_load;
        file->in_first_load = true;
        mark(files, file);
        eventfd_write(files->wake, 1);
    }
}

static int newest_first(const void *a, const void *b)
{
    int64_t left = (*(followed *const *)a)->found_modified_ns;
    int64_t right = (*(followed *const *)b)->found_modified_ns;
    return (left < right) - (left > right);
}

void follower_read(follower *files)
{
    files->has_finished = false;
    for (followed *file; (file = g_async_queue_try_pop(files->finished)); release(file))
        finish_read(files, file);

    g_ptr_array_sort(files->marked, newest_first);
    files->first_walk_done = true;
    g_autoptr(GPtrArray) marked = files->marked;
    files->marked = g_ptr_array_new_with_free_func(release);
    for (size_t i = 0; i < marked->len; i++) {
        followed *file = marked->pdata[i];
        if (file->in_pool)
            g_ptr_array_add(files->marked, g_rc_box_acquire(file));
        else
            start_read(files, file);
    }

    GHashTableIter folders;
    g_hash_table_iter_init(&folders, files->changed_folders);
    for (void *place; g_hash_table_iter_next(&folders, &place, NULL);)
        check_inheritance(files, place);
    g_hash_table_remove_all(files->changed_folders);
}

bool follower_has_backlog(const follower *files)
{
    return g_thread_pool_unprocessed(files->pool) > 0;
}

bool follower_is_empty(const follower *files)
{
    return g_hash_table_size(files->file_by_path) == 0;
}

bool follower_has_changes(const follower *files)
{
    return files->changes->len > 0;
}

bool follower_publish(follower *files, store *data)
{
    bool dropped = false;
    for (size_t i = 0; i < files->changes->len; i++) {
        pending_change *change = &g_array_index(files->changes, pending_change, i);
        dropped |= !change->update || change->update->replaces;
        if (change->update)
            store_put_source(data, change->run, change->name, g_steal_pointer(&change->update));
        else
            store_drop_source(data, change->run, change->name);
    }
    g_array_set_size(files->changes, 0);
    return dropped;
}

void follower_note_commit(follower *files, uint64_t bytes_held)
{
    files->memory.held = bytes_held;
    files->memory.reading -= files->collected_charges;
    files->collected_charges = 0;
}

bool follower_has_loaded(const follower *files)
{
    return files->first_walk_done && !files->first_load_left;
}

ingest_progress follower_progress(follower *files)
{
    uint64_t bytes_read = files->first_load.bytes_read, total = files->bytes_total;
    return (ingest_progress){MIN(bytes_read, total), total, bytes_read + files->first_load_steps};
}
