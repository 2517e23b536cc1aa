#include "ingest/follow/followed.h"

#include "store/name.h"

followed *followed_new(const folder *place, const found_log *log, char *run)
{
    followed *file = g_rc_box_new0(followed);
    tail_init(&file->tail, log->path, log->role);
    file->run = g_ref_string_acquire(run);
    file->name = name_from_path(log->path);
    file->place = place;
    return file;
}

followed *followed_acquire(followed *file)
{
    return g_rc_box_acquire(file);
}

static void clear(void *memory)
{
    followed *file = memory;
    tail_clear(&file->tail);
    g_clear_pointer(&file->update, source_update_free);
    g_ref_string_release(file->run);
    g_ref_string_release(file->name);
}

void followed_release(void *file)
{
    g_rc_box_release_full(file, clear);
}

GPtrArray *followed_array(void)
{
    return g_ptr_array_new_with_free_func(followed_release);
}
