#include "ingest/follow/change_set.h"

#include "ingest/heap.h"
#include "store/commit.h"

typedef struct {
    followed *file;
    source_update *update;
} file_change;

static void clear_change(void *element)
{
    file_change *change = element;
    followed_release(change->file);
    g_clear_pointer(&change->update, source_update_free);
}

change_set change_set_new(void)
{
    change_set made = {g_array_new(false, false, sizeof(file_change)),
                       g_hash_table_new(NULL, NULL)};
    g_array_set_clear_func(made.changes, clear_change);
    return made;
}

void change_set_clear(change_set *pending)
{
    g_array_unref(pending->changes);
    g_hash_table_unref(pending->folders);
}

void change_set_add(change_set *pending, followed *file, source_update *update)
{
    file_change change = {followed_acquire(file), update};
    g_array_append_val(pending->changes, change);
    g_hash_table_add(pending->folders, (void *)file->place);
}

bool change_set_publish(change_set *pending, store *data)
{
    bool dropped = false;
    for (size_t i = 0; i < pending->changes->len; i++) {
        file_change *change = &g_array_index(pending->changes, file_change, i);
        followed *file = change->file;
        dropped |= !change->update || change->update->replaces;
        heap_expect(HEAP_FOR_TINY_FILE);
        if (change->update)
            file->tail.bytes_held =
                store_put_source(data, file->run, file->name, g_steal_pointer(&change->update));
        else
            store_drop_source(data, file->run, file->name);
    }
    g_array_set_size(pending->changes, 0);
    g_hash_table_remove_all(pending->folders);
    return dropped;
}
