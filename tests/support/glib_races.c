/* Tells ThreadSanitizer of the ordering that GLib provides with futexes and atomics of its own,
 * which it cannot see. The linker's --wrap sends our calls here. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);
const char *__tsan_default_suppressions(void);

#define WRAP(result, name, parameters)                                                             \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters

const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libglib-2.0.so\n";
}

WRAP(void, g_mutex_lock, (GMutex * mutex))
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, (GMutex * mutex))
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_async_queue_push, (GAsyncQueue * queue, void *item))
{
    __tsan_release(item);
    __real_g_async_queue_push(queue, item);
}

WRAP(void *, g_async_queue_try_pop, (GAsyncQueue * queue))
{
    void *item = __real_g_async_queue_try_pop(queue);
    if (item)
        __tsan_acquire(item);
    return item;
}

typedef struct {
    GFunc work;
    void *context;
} pool_job;

static void work_in_order(void *item, void *context)
{
    pool_job *job = context;
    __tsan_acquire(item);
    job->work(item, job->context);
    __tsan_release(job);
}

WRAP(GThreadPool *, g_thread_pool_new,
     (GFunc work, void *context, int threads, gboolean own, GError **error))
{
    pool_job *job = g_memdup2(&(pool_job){work, context}, sizeof *job);
    return __real_g_thread_pool_new(work_in_order, job, threads, own, error);
}

WRAP(gboolean, g_thread_pool_push, (GThreadPool * pool, void *item, GError **error))
{
    __tsan_release(item);
    return __real_g_thread_pool_push(pool, item, error);
}

WRAP(void, g_thread_pool_free, (GThreadPool * pool, gboolean at_once, gboolean waits))
{
    g_autofree pool_job *job = pool->user_data;
    __real_g_thread_pool_free(pool, at_once, waits);
    __tsan_acquire(job);
}

/* Whoever drops the last reference must come after all others, with no gap for one to slip in. */
static void drop_in_order(void *shared, GDestroyNotify drop)
{
    static GRecMutex unseen;
    g_rec_mutex_lock(&unseen);
    __tsan_release(shared);
    __tsan_acquire(shared);
    drop(shared);
    g_rec_mutex_unlock(&unseen);
}

WRAP(void, g_ref_string_release, (void *text))
{
    drop_in_order(text, __real_g_ref_string_release);
}

WRAP(void, g_ptr_array_unref, (void *array))
{
    drop_in_order(array, __real_g_ptr_array_unref);
}

WRAP(void, g_array_unref, (void *array))
{
    drop_in_order(array, __real_g_array_unref);
}

static _Thread_local GDestroyNotify clear_box;

static void clear_in_order(void *box)
{
    __tsan_acquire(box);
    clear_box(box);
}

WRAP(void, g_atomic_rc_box_release_full, (void *box, GDestroyNotify clear))
{
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear_in_order);
}
// NOLINTEND(bugprone-reserved-identifier)
