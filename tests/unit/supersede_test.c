/* The store's sweep against the restart rules, applied pair by pair and point by point. */
#include "store/commit.h"
#include "store/name.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

enum {
    MOST_FILES = 6,
    MOST_POINTS = 6,
};

typedef struct {
    bool present, restarted;
    double start, end;
    int64_t restart_step, steps[MOST_POINTS];
    size_t count;
} model_file;

static bool has_other_than_zero(const model_file *file)
{
    for (size_t i = 0; i < file->count; i++)
        if (file->steps[i])
            return true;
    return false;
}

static bool claims(const model_file *later, bool is_newest, const model_file *earlier, int64_t step)
{
    int64_t first = 0, highest = 0;
    bool two = false, zero = false;
    for (size_t i = 0; i < later->count; i++) {
        two |= first && later->steps[i] > 0 && later->steps[i] != first;
        first = first ? first : MAX(later->steps[i], 0);
        highest = MAX(highest, later->steps[i]);
        zero |= later->steps[i] == 0;
    }
    return (later->restarted && step >= later->restart_step) ||
           (first && step >= first && (step <= highest || (is_newest && two))) ||
           (!step && zero && (has_other_than_zero(later) || has_other_than_zero(earlier)));
}

static bool is_superseded(const model_file *files, size_t own, int64_t step)
{
    bool is_newest = true;
    for (size_t i = MOST_FILES; --i > own;) {
        if (!files[i].present)
            continue;
        if (files[own].end > 0 && files[own].end < files[i].start &&
            claims(&files[i], is_newest, &files[own], step))
            return true;
        is_newest &= !files[i].count;
    }
    return false;
}

static void change_file(GRand *random, store *data, model_file *file, size_t index)
{
    g_autoptr(GRefString) name = name_from_path(&"abcdef"[index]);
    g_autoptr(GRefString) run = name_from_path("run");
    *file = (model_file){.present = random_below(random, 5), .restarted = !random_below(random, 6)};
    if (!file->present) {
        store_drop_source(data, run, name);
        return;
    }
    file->start = 10 * (double)(index + 1);
    file->end = random_below(random, 8) ? file->start + random_below(random, 25) : 0;
    file->restart_step = random_below(random, 12);
    file->count = random_below(random, MOST_POINTS + 1);
    source_update *update = source_update_new();
    update->replaces = true;
    update->facts.start = file->start;
    update->restarted = file->restarted;
    update->restart_step = file->restart_step;
    if (file->count) {
        tagged_segment tagged = {name_from_path("tag"), KIND_SCALARS, segment_new()};
        for (size_t i = 0; i < file->count; i++) {
            file->steps[i] = MAX((int64_t)random_below(random, 16) - 3, 0);
            segment_append(tagged.points, &(point){file->steps[i], file->end, 0}, 1);
        }
        g_array_append_val(update->segments, tagged);
    }
    store_put_source(data, run, name, update);
}

static void describe_store(store *data, GString *out)
{
    g_autoptr(GPtrArray) listed = store_list_series(data, &(series_query){KIND_SCALARS});
    if (!listed->len)
        return;
    g_autoptr(view) seen = store_view(data, listed->pdata[0], &ALL_STEPS);
    view_reader reader = {.view = seen};
    for (point next; view_reader_peek(&reader, &next); reader.index++)
        g_string_append_printf(out, "%d@%g ", (int)next.step, next.wall_time);
}

Test(supersede, follows_the_rules_as_files_come_and_go)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    store *data = store_new(true);
    model_file files[MOST_FILES] = {0};
    for (int round = 0; round < 20000; round++) {
        store_begin(data);
        for (unsigned changes = 1 + random_below(random, 2); changes; changes--) {
            size_t index = random_below(random, MOST_FILES);
            change_file(random, data, &files[index], index);
        }
        store_commit(data);

        g_autoptr(GString) want = g_string_new(NULL);
        g_autoptr(GString) got = g_string_new(NULL);
        for (size_t f = 0; f < MOST_FILES; f++)
            for (size_t i = 0; i < files[f].count; i++)
                if (!is_superseded(files, f, files[f].steps[i]))
                    g_string_append_printf(want, "%d@%g ", (int)files[f].steps[i], files[f].end);
        describe_store(data, got);
        cr_assert_str_eq(got->str, want->str, "round %d: %s, not %s", round, got->str, want->str);
    }
    store_free(data);
}
