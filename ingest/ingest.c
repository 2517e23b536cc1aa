/* The ingest thread's loop: wait, look, read, commit. */
#include "ingest/ingest.h"

#include "ingest/follow/follower.h"
#include "store/commit.h"
#include "store/findings/finding.h"

#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    THOROUGH_POLL_US = 30 * G_USEC_PER_SEC,
    /* A rest between turns gathers a busy writer's events into one read and one commit. */
    REST_US = 5000,
    LOADING_REST_US = 2000,
    LONGEST_REST_US = 250000,
    TRIM_DELAY_US = 200000,
};

struct ingest {
    store *data;
    ingest_options options;
    watcher *watches;
    change_set pending;
    read_queue *reads;
    follower *files;
    tree *folders;
    int wake;
    pthread_t thread;
    atomic_bool stopping;
    bool loaded;
    int64_t next_poll, next_thorough_poll, next_trim;
};

static void explain_filter(const ingest *loader, GPtrArray *findings)
{
    if (!loader->options.filter_flags || !follower_is_empty(loader->files))
        return;
    finding what = {"no_event_files", SEVERITY_ERROR, .cause = 1,
                    .fix =
                        "A glob is matched against a run's whole name, such as `sweep/lr0.1`, and "
                        "each folder above it. Quote it, so that the shell leaves it alone."};
    findings_add(findings, &what, "No run passes %s.", loader->options.filter_flags);
}

static void commit(ingest *loader, GPtrArray *findings)
{
    bool finishes_load = !loader->loaded && read_queue_has_loaded(loader->reads);
    if (!findings && !finishes_load && !loader->pending.changes->len)
        return;
    store_begin(loader->data);
    bool freed_memory = change_set_publish(&loader->pending, loader->data);
    if (findings)
        store_put_path_findings(loader->data, findings);
    if (finishes_load)
        store_finish_loading(loader->data);
    store_commit(loader->data);
    read_queue_note_commit(loader->reads, store_get_status(loader->data).bytes);

    loader->loaded |= finishes_load;
    if (freed_memory && loader->loaded && loader->next_trim == INT64_MAX)
        loader->next_trim = g_get_monotonic_time() + TRIM_DELAY_US;
    if (loader->options.committed)
        loader->options.committed(loader->options.context);
}

static void run_timers(ingest *loader)
{
    int64_t now = g_get_monotonic_time();
    if (now >= loader->next_trim) {
        malloc_trim(0);
        loader->next_trim = INT64_MAX;
    }
    if (now < loader->next_poll)
        return;
    bool thorough = now >= loader->next_thorough_poll;
    if (thorough)
        loader->next_thorough_poll = now + THOROUGH_POLL_US;
    loader->next_poll = now + (int64_t)(loader->options.reload_interval * G_USEC_PER_SEC);
    tree_poll(loader->folders, thorough);
    follower_poll(loader->files, loader->watches, thorough);
}

/* Leaves the cores to the trainer, or to the pool while that has files waiting. */
static void rest(const ingest *loader, int64_t busy_us)
{
    if (loader->loaded)
        g_usleep((gulong)CLAMP(busy_us, REST_US, LONGEST_REST_US));
    int64_t until = g_get_monotonic_time() + MIN(8 * busy_us, LONGEST_REST_US);
    while (!loader->loaded && read_queue_has_backlog(loader->reads) &&
           g_get_monotonic_time() < until)
        g_usleep(LOADING_REST_US);
}

static void wait_for_work(ingest *loader)
{
    int64_t due = MIN(loader->next_poll, loader->next_trim);
    int timeout_ms = (int)CLAMP((due - g_get_monotonic_time()) / 1000 + 1, 0, INT_MAX);
    struct pollfd waited[] = {{.fd = loader->wake, .events = POLLIN},
                              {.fd = watcher_descriptor(loader->watches), .events = POLLIN}};
    poll(waited, G_N_ELEMENTS(waited), timeout_ms);
    eventfd_t ignored;
    eventfd_read(loader->wake, &ignored);
}

static void *run(void *context)
{
    ingest *loader = context;
    while (!loader->stopping) {
        int64_t started = g_get_monotonic_time();
        tree_drain_events(loader->folders);
        run_timers(loader);
        GPtrArray *findings = tree_refresh(loader->folders);
        if (findings)
            explain_filter(loader, findings);
        read_queue_run(loader->reads);
        follower_check_inheritance(loader->files);
        commit(loader, findings);
        if (loader->loaded && loader->options.reload_interval == 0)
            break;
        rest(loader, g_get_monotonic_time() - started);
        wait_for_work(loader);
    }
    return NULL;
}

static ingest *ingest_new(store *data, const ingest_options *options)
{
    bool follows = options->reload_interval > 0;
    int64_t now = g_get_monotonic_time();
    ingest *loader = g_new0(ingest, 1);
    loader->data = data;
    loader->options = *options;
    loader->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    loader->watches = watcher_new(follows && options->use_inotify);
    loader->pending = change_set_new();
    loader->reads = read_queue_new(options, &loader->pending, loader->wake);
    loader->files = follower_new(&loader->options, loader->reads, &loader->pending);
    loader->folders = tree_new(options->roots, loader->watches, follower_listener(loader->files));
    loader->next_poll =
        follows ? now + (int64_t)(options->reload_interval * G_USEC_PER_SEC) : INT64_MAX;
    loader->next_thorough_poll = now + THOROUGH_POLL_US;
    loader->next_trim = INT64_MAX;
    return loader;
}

static void ingest_free(ingest *unused)
{
    read_queue_free(unused->reads);
    follower_free(unused->files);
    change_set_clear(&unused->pending);
    tree_free(unused->folders);
    watcher_free(unused->watches);
    close(unused->wake);
    g_free(unused);
}

ingest *ingest_start(store *data, const ingest_options *options)
{
    ingest *loader = ingest_new(data, options);
    int error = pthread_create(&loader->thread, NULL, run, loader);
    if (error)
        g_error("cannot start a thread: %s", g_strerror(error));
    return loader;
}

ingest_progress ingest_get_progress(ingest *loader)
{
    return read_queue_progress(loader->reads);
}

void ingest_stop(ingest *loader)
{
    loader->stopping = true;
    read_queue_cancel(loader->reads);
    eventfd_write(loader->wake, 1);
    pthread_join(loader->thread, NULL);
    ingest_free(loader);
}

void ingest_once(store *data, const ingest_options *options)
{
    ingest_options once = *options;
    once.reload_interval = 0;
    ingest *loader = ingest_new(data, &once);
    run(loader);
    ingest_free(loader);
}
