#include "ingest/profiles/cache.h"

#include "ingest/machine.h"

#include <sys/stat.h>

enum {
    READERS = 2,
    MOST_KEPT_BYTES = 256 << 20,
    ALWAYS_KEPT = 2, /* A comparison needs two at once. */
    /* Beyond so many, outlines go once no one has asked for them for a while. */
    MOST_ENTRIES = 1024,
    UNUSED_US = 60 * G_USEC_PER_SEC,
    RETRIES = 20,
    RETRY_US = 250000,
    WRITING_SECONDS = 2,
    ERROR_KEPT_US = 10 * G_USEC_PER_SEC,
};

typedef struct {
    capture wanted; /* Owns its id and paths. */
    reading_control control;
    bool is_reading;
    profile *whole, *outline;
    char *error;
    gint64 asked_at, finished_at;
} cache_entry;

struct profile_cache {
    GMutex lock;
    GQueue entries; /* The last to be asked for in full comes first. */
    GHashTable *link_by_id;
    GThreadPool *pool;
    size_t most_bytes;
    void (*finished)(void *context);
    void *context;
};

static void forget_result(cache_entry *entry)
{
    g_clear_pointer(&entry->whole, profile_unref);
    g_clear_pointer(&entry->outline, profile_unref);
    g_clear_pointer(&entry->error, g_free);
}

static void free_entry(void *memory)
{
    cache_entry *unused = memory;
    forget_result(unused);
    g_free(unused->wanted.id);
    g_ptr_array_unref(unused->wanted.paths);
    g_free(unused);
}

static bool is_being_written(const GPtrArray *paths)
{
    struct stat status;
    for (size_t i = 0; i < paths->len; i++)
        if (stat(paths->pdata[i], &status) == 0 && time(NULL) - status.st_mtime <= WRITING_SECONDS)
            return true;
    return false;
}

static void evict(profile_cache *cache, const cache_entry *newest)
{
    size_t kept = 0, bytes = 0, place = 0;
    for (GList *link = cache->entries.head, *next; link; link = next) {
        cache_entry *entry = link->data;
        next = link->next;
        bytes += entry->whole ? profile_bytes(entry->whole) : 0;
        if (entry->whole && ++kept > ALWAYS_KEPT && entry != newest &&
            bytes > MIN(MOST_KEPT_BYTES, cache->most_bytes))
            g_clear_pointer(&entry->whole, profile_unref);
        if (++place > MOST_ENTRIES && !entry->is_reading &&
            newest->finished_at - entry->asked_at > UNUSED_US) {
            g_hash_table_remove(cache->link_by_id, entry->wanted.id);
            g_queue_delete_link(&cache->entries, link);
            free_entry(entry);
        }
    }
}

static void read_entry(void *task, void *context)
{
    cache_entry *entry = task;
    profile_cache *cache = context;
    capture_result result = capture_read(entry->wanted.paths, &entry->control);
    for (int i = 0; i < RETRIES && result.is_cut_off && is_being_written(entry->wanted.paths);
         i++) {
        g_usleep(RETRY_US);
        g_free(result.error);
        result = capture_read(entry->wanted.paths, &entry->control);
    }
    g_mutex_lock(&cache->lock);
    entry->whole = result.made;
    entry->outline = result.made ? profile_outline(result.made) : NULL;
    entry->error = result.error;
    entry->is_reading = false;
    entry->finished_at = g_get_monotonic_time();
    evict(cache, entry);
    g_mutex_unlock(&cache->lock);
    if (cache->finished)
        cache->finished(cache->context);
}

profile_cache *profile_cache_new(size_t most_bytes, void (*finished)(void *context), void *context)
{
    profile_cache *cache = g_new(profile_cache, 1);
    *cache = (profile_cache){.most_bytes = most_bytes, .finished = finished, .context = context};
    cache->link_by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_mutex_init(&cache->lock);
    cache->pool = finished
                      ? g_thread_pool_new(read_entry, cache, machine_threads(READERS), false, NULL)
                      : NULL;
    return cache;
}

void profile_cache_free(profile_cache *unused)
{
    g_mutex_lock(&unused->lock);
    for (GList *link = unused->entries.head; link; link = link->next)
        ((cache_entry *)link->data)->control.cancelled = true;
    g_mutex_unlock(&unused->lock);
    if (unused->pool)
        g_thread_pool_free(unused->pool, true, true);
    g_hash_table_unref(unused->link_by_id);
    g_queue_clear_full(&unused->entries, free_entry);
    g_mutex_clear(&unused->lock);
    g_free(unused);
}

static cache_entry *find_entry(profile_cache *cache, const capture *wanted, bool moves_to_front)
{
    GList *link = g_hash_table_lookup(cache->link_by_id, wanted->id);
    if (!link) {
        cache_entry *added = g_new(cache_entry, 1);
        *added = (cache_entry){{g_strdup(wanted->id), .paths = g_ptr_array_ref(wanted->paths)},
                               {.most_bytes = cache->most_bytes}};
        g_queue_push_tail(&cache->entries, added);
        link = cache->entries.tail;
        g_hash_table_insert(cache->link_by_id, added->wanted.id, link);
    }
    if (moves_to_front) {
        g_queue_unlink(&cache->entries, link);
        g_queue_push_head_link(&cache->entries, link);
    }
    ((cache_entry *)link->data)->asked_at = g_get_monotonic_time();
    return link->data;
}

/* An error is tried again after a while, since its cause may lie outside the files. */
static bool is_current(const cache_entry *entry, const capture *wanted, bool only_outline)
{
    return entry->wanted.bytes == wanted->bytes && entry->wanted.modified == wanted->modified &&
           (entry->error ? g_get_monotonic_time() - entry->finished_at < ERROR_KEPT_US
                         : (only_outline ? entry->outline : entry->whole) != NULL);
}

cache_answer profile_cache_get(profile_cache *cache, const capture *wanted, bool only_outline)
{
    g_mutex_lock(&cache->lock);
    cache_entry *entry = find_entry(cache, wanted, !only_outline);
    if (!entry->is_reading && !is_current(entry, wanted, only_outline)) {
        forget_result(entry);
        g_ptr_array_unref(entry->wanted.paths);
        entry->wanted = (capture){entry->wanted.id, .paths = g_ptr_array_ref(wanted->paths),
                                  .bytes = wanted->bytes, .modified = wanted->modified};
        entry->control.bytes_read = 0;
        entry->is_reading = true;
        g_mutex_unlock(&cache->lock);
        if (cache->pool)
            g_thread_pool_push(cache->pool, entry, NULL);
        else
            read_entry(entry, cache);
        g_mutex_lock(&cache->lock);
        entry = find_entry(cache, wanted, false);
    }
    profile *ready = only_outline ? entry->outline : entry->whole;
    cache_answer found = {ready ? profile_ref(ready) : NULL, g_strdup(entry->error),
                          entry->control.bytes_read};
    g_mutex_unlock(&cache->lock);
    return found;
}
