#include "server/answers/profile/launch.h"

#include "store/name.h"

static void clear_worker(void *memory)
{
    worker *unused = memory;
    g_clear_pointer(&unused->outline, profile_unref);
    g_free(unused->error);
}

GArray *workers_new(void)
{
    GArray *workers = g_array_new(false, false, sizeof(worker));
    g_array_set_clear_func(workers, clear_worker);
    return workers;
}

static int64_t rank_of(const worker *member)
{
    return member->outline ? member->outline->rank : PROFILE_NONE;
}

static int by_time(const void *a, const void *b)
{
    return capture_order_by_time(((const worker *)a)->file, ((const worker *)b)->file);
}

static int by_rank_then_id(const void *a, const void *b)
{
    const worker *left = a, *right = b;
    if (rank_of(left) != rank_of(right))
        return rank_of(left) < rank_of(right) ? -1 : 1;
    return name_compare(left->file->id, right->file->id);
}

/* How many before it have its rank. The workers are in order of rank. */
static size_t repeats_before(const GArray *workers, size_t index)
{
    int64_t rank = rank_of(worker_at(workers, index));
    size_t first = index;
    while (rank != PROFILE_NONE && first && rank_of(worker_at(workers, first - 1)) == rank)
        first--;
    return index - first;
}

static bool has_repeated_rank(GArray *workers)
{
    g_array_sort(workers, by_rank_then_id);
    for (size_t i = 0; i < workers->len; i++)
        if (repeats_before(workers, i))
            return true;
    return false;
}

/* Keeps the side with `chosen`. Returns false if all have the same time. */
static bool cut_at_longest_pause(GArray *workers, const capture *chosen)
{
    g_array_sort(workers, by_time);
    guint boundary = 0;
    double longest = 0;
    for (guint i = 1; i < workers->len; i++) {
        double pause =
            worker_at(workers, i)->file->named_time - worker_at(workers, i - 1)->file->named_time;
        boundary = pause > longest ? i : boundary;
        longest = MAX(longest, pause);
    }
    if (boundary && chosen->named_time < worker_at(workers, boundary)->file->named_time)
        g_array_set_size(workers, boundary);
    else
        g_array_remove_range(workers, 0, boundary);
    return boundary > 0;
}

/* Without times, the n-th capture of each rank by name goes with the n-th of the others. */
static void keep_same_repeat(GArray *workers, const capture *chosen)
{
    g_array_sort(workers, by_rank_then_id);
    size_t wanted = 0;
    for (size_t i = 0; i < workers->len; i++)
        if (worker_at(workers, i)->file == chosen)
            wanted = repeats_before(workers, i);
    for (guint i = workers->len; i--;)
        if (rank_of(worker_at(workers, i)) != PROFILE_NONE && repeats_before(workers, i) != wanted)
            g_array_remove_index(workers, i);
}

void workers_keep_launch_of(GArray *workers, const capture *chosen)
{
    while (has_repeated_rank(workers) && cut_at_longest_pause(workers, chosen))
        ;
    keep_same_repeat(workers, chosen);
}
