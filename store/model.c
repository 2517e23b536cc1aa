/* Makes and frees the store's records. */
#include "store/model.h"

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

void run_free(run *unused)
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
        run_free(unused->runs->pdata[i]);
    g_ptr_array_unref(unused->runs);
    g_ptr_array_unref(unused->unsettled_runs);
    g_ptr_array_unref(unused->path_findings);
    g_hash_table_unref(unused->run_by_name);
    g_array_unref(unused->removals);
    g_mutex_clear(&unused->published_lock);
    pthread_rwlock_destroy(&unused->lock);
    g_free(unused);
}

run *store_add_run(store *data, char *name)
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
    g_ptr_array_add(data->runs, added);
    data->new_runs++;
    data->status.listing_version = data->status.version;
    return added;
}

series *run_add_series(store *data, run *owner, const tagged_segment *first)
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

source *run_add_source(run *owner, char *path)
{
    source *file = g_new0(source, 1);
    file->path = g_ref_string_acquire(path);
    file->series = g_ptr_array_new();
    g_hash_table_insert(owner->source_by_path, file->path, file);
    return file;
}
