#include "store/source.h"

static void clear_tagged_segment(void *element)
{
    tagged_segment *tagged = element;
    g_ref_string_release(tagged->tag);
    g_clear_pointer(&tagged->points, segment_free);
}

source_update *source_update_new(void)
{
    source_update *update = g_new0(source_update, 1);
    update->segments = g_array_new(false, false, sizeof(tagged_segment));
    g_array_set_clear_func(update->segments, clear_tagged_segment);
    return update;
}

void source_update_free(source_update *update)
{
    g_array_unref(update->segments);
    g_clear_pointer(&update->real_path, g_ref_string_release);
    g_free(update);
}

int source_order(double a_start, const char *a_path, double b_start, const char *b_path)
{
    if (a_start != b_start)
        return a_start < b_start ? -1 : 1;
    return strcmp(a_path, b_path);
}
