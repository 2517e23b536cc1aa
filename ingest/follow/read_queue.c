#include "ingest/follow/read_queue.h"

#include "ingest/heap.h"
#include "ingest/machine.h"

#include <sys/eventfd.h>

enum {
    MOST_THREADS = 4,
    SHORT_APPEND_BYTES = 256 << 10,
    EAGER_QUEUE_LENGTH = 128,
    TINY_FILE_BYTES = 16 << 10,
    /* Files read before the sort may be old ones, so they must take little of the memory. */
    EAGER_SHARE = 64,
    LEAST_EAGER_MEMORY_BYTES = 1 << 30,
};

struct read_queue {
    change_set *results;
    /* Apart, so that live appends do not pass for progress of the first load. */
    tail_context first_load, later;
    memory_budget memory;
    uint64_t collected_charges; /* Of the reads that have finished since the last commit. */
    uint64_t rewrite_bytes;     /* The sum over the files in the pool. */
    GPtrArray *marked;
    GPtrArray *postponed; /* First reads that stopped when memory was no longer ample. */
    GThreadPool *pool;
    GAsyncQueue *finished;    /* A reference goes with each file, through the pool and back. */
    atomic_bool has_finished; /* And `wake` has been written to since they were last collected. */
    int wake;
    size_t first_load_left;
    bool first_walk_done, takes_turns;
    atomic_uint_fast64_t bytes_total, first_load_steps;
};

static bool is_below(read_queue *reads, unsigned percent)
{
    return allowance_has_room((allowance){&reads->memory, percent});
}

static bool read_file(read_queue *reads, followed *file, uint64_t budget)
{
    tail_context *context = file->in_first_load ? &reads->first_load : &reads->later;
    return context->cancelled || tail_read(&file->tail, context, budget, &file->update);
}

static void read_in_pool(void *item, void *context)
{
    followed *file = item;
    read_queue *reads = context;
    heap_expect(file->is_tiny ? HEAP_FOR_TINY_FILE : HEAP_STEP);
    read_file(reads, file, UINT64_MAX);
    g_async_queue_push(reads->finished, file);
    if (!atomic_exchange(&reads->has_finished, true))
        eventfd_write(reads->wake, 1);
}

read_queue *read_queue_new(const ingest_options *options, change_set *results, int wake)
{
    read_queue *reads = g_new0(read_queue, 1);
    reads->results = results;
    reads->first_load.is_first_load = true;
    reads->first_load.backlog_percent = BUDGET_AMPLE_PERCENT;
    reads->later.backlog_percent = BUDGET_BACKLOG_PERCENT;
    reads->memory.limit = options->most_bytes;
    reads->first_load.memory = reads->later.memory = &reads->memory;
    reads->first_load.largest_record = reads->later.largest_record = options->largest_record;
    reads->marked = followed_array();
    reads->postponed = followed_array();
    reads->finished = g_async_queue_new_full(followed_release);
    reads->wake = wake;
    reads->pool = g_thread_pool_new(read_in_pool, reads, machine_threads(MOST_THREADS), true, NULL);
    return reads;
}

void read_queue_cancel(read_queue *reads)
{
    reads->first_load.cancelled = true;
    reads->later.cancelled = true;
}

void read_queue_free(read_queue *unused)
{
    g_thread_pool_free(unused->pool, false, true);
    g_async_queue_unref(unused->finished);
    g_ptr_array_unref(unused->postponed);
    g_ptr_array_unref(unused->marked);
    g_free(unused);
}

void read_queue_mark(read_queue *reads, followed *file)
{
    if (!file->marked)
        g_ptr_array_add(reads->marked, followed_acquire(file));
    file->marked = true;
}

static void join_first_load(read_queue *reads, followed *file)
{
    reads->first_load_left += !file->in_first_load;
    file->in_first_load = true;
}

void read_queue_redo(read_queue *reads, followed *file)
{
    join_first_load(reads, file);
    read_queue_mark(reads, file);
    eventfd_write(reads->wake, 1);
}

static void send_to_pool(read_queue *reads, followed *file)
{
    file->in_pool = true;
    g_thread_pool_push(reads->pool, followed_acquire(file), NULL);
}

/* The pool need not idle until the walk has found every file to sort. */
static void start_early(read_queue *reads, const followed *found)
{
    GPtrArray *waiting = reads->marked;
    /* Waking a thread costs more than reading a tiny file, so those go in batches. */
    if (reads->memory.limit < LEAST_EAGER_MEMORY_BYTES ||
        reads->bytes_total > reads->memory.limit / EAGER_SHARE ||
        (found->is_tiny && waiting->len < EAGER_QUEUE_LENGTH) ||
        g_thread_pool_unprocessed(reads->pool) >= EAGER_QUEUE_LENGTH)
        return;
    for (size_t sent = 0; sent < EAGER_QUEUE_LENGTH && waiting->len; sent++) {
        followed *file = waiting->pdata[waiting->len - 1];
        if (file->in_pool)
            break;
        file->marked = false;
        send_to_pool(reads, file);
        g_ptr_array_remove_index(waiting, waiting->len - 1);
    }
}

void read_queue_add(read_queue *reads, followed *file)
{
    read_queue_mark(reads, file);
    if (reads->first_walk_done)
        return;
    join_first_load(reads, file);
    /* The size is for the progress bar, and the time so that the newest runs load first. */
    struct stat status;
    if (file->tail.facts.role <= ROLE_MARKER && stat(file->tail.path, &status) == 0) {
        file->found_modified_ns = stamp_of(&status).modified_ns;
        reads->bytes_total += (uint64_t)status.st_size;
        file->is_tiny = status.st_size < TINY_FILE_BYTES;
    }
    start_early(reads, file);
}

static void finish_read(read_queue *reads, followed *file)
{
    reads->first_load_steps += file->in_first_load;
    reads->rewrite_bytes -= file->rewrite_bytes;
    file->rewrite_bytes = 0;
    if (file->in_first_load && !reads->takes_turns && file->update &&
        file->update->facts.is_starved) {
        file->update->facts.is_starved = false; /* Its turn will tell. */
        file->in_pool = true;
        g_ptr_array_add(reads->postponed, followed_acquire(file));
    } else {
        reads->first_load_left -= file->in_first_load;
        file->in_first_load = file->in_pool = false;
    }
    reads->collected_charges += file->update ? file->update->charged : 0;
    if (file->update && file->place)
        change_set_add(reads->results, file, g_steal_pointer(&file->update));
    g_clear_pointer(&file->update, source_update_free);
}

/* A rewritten file is held twice until its commit, and a sync may rewrite them all. */
static bool must_wait_to_rewrite(read_queue *reads, const followed *file)
{
    return file->tail.bytes_held &&
           reads->rewrite_bytes > reads->memory.limit / 100 * BUDGET_REWRITES_PERCENT &&
           !is_below(reads, BUDGET_AMPLE_PERCENT);
}

static void start_read(read_queue *reads, followed *file)
{
    file->marked = false;
    if (!file->place || (file->tail.was_read && read_file(reads, file, SHORT_APPEND_BYTES))) {
        finish_read(reads, file);
    } else if (must_wait_to_rewrite(reads, file)) {
        read_queue_mark(reads, file);
    } else {
        file->rewrite_bytes = file->tail.bytes_held;
        reads->rewrite_bytes += file->rewrite_bytes;
        send_to_pool(reads, file);
    }
}

static int newest_first(const void *a, const void *b)
{
    int64_t left = (*(followed *const *)a)->found_modified_ns;
    int64_t right = (*(followed *const *)b)->found_modified_ns;
    return (left < right) - (left > right);
}

static int oldest_first(const void *a, const void *b)
{
    return -newest_first(a, b);
}

/* Once only postponed files are left of the first load, goes on with the newest of them. When the
 * memory is used up, the rest go together, only to be reported as starved. */
static void give_turn(read_queue *reads)
{
    GPtrArray *line = reads->postponed;
    if (reads->first_load_left != line->len)
        return;
    if (!reads->takes_turns)
        g_ptr_array_sort(line, oldest_first);
    reads->takes_turns = true;
    reads->first_load.backlog_percent = BUDGET_BACKLOG_PERCENT;
    size_t count = is_below(reads, BUDGET_BACKLOG_PERCENT) ? MIN(line->len, 1) : line->len;
    for (; count; count--) {
        send_to_pool(reads, line->pdata[line->len - 1]);
        g_ptr_array_remove_index(line, line->len - 1);
    }
}

void read_queue_run(read_queue *reads)
{
    reads->has_finished = false;
    for (followed *file; (file = g_async_queue_try_pop(reads->finished)); followed_release(file))
        finish_read(reads, file);

    g_ptr_array_sort(reads->marked, newest_first);
    reads->first_walk_done = true;
    g_autoptr(GPtrArray) marked = reads->marked;
    reads->marked = followed_array();
    for (size_t i = 0; i < marked->len; i++) {
        followed *file = marked->pdata[i];
        if (file->in_pool)
            g_ptr_array_add(reads->marked, followed_acquire(file));
        else
            start_read(reads, file);
    }
    give_turn(reads);
}

void read_queue_note_listing(read_queue *reads)
{
    reads->first_load_steps += !reads->first_walk_done;
}

void read_queue_note_commit(read_queue *reads, uint64_t bytes_held)
{
    reads->memory.reading -= reads->collected_charges;
    reads->memory.held = bytes_held;
    reads->collected_charges = 0;
}

bool read_queue_has_room(read_queue *reads)
{
    return is_below(reads, BUDGET_RESUME_PERCENT);
}

bool read_queue_has_backlog(const read_queue *reads)
{
    return g_thread_pool_unprocessed(reads->pool) > 0;
}

bool read_queue_has_loaded(const read_queue *reads)
{
    return reads->first_walk_done && !reads->first_load_left;
}

ingest_progress read_queue_progress(read_queue *reads)
{
    uint64_t bytes_read = reads->first_load.bytes_read, total = reads->bytes_total;
    return (ingest_progress){MIN(bytes_read, total), total, bytes_read + reads->first_load_steps};
}
