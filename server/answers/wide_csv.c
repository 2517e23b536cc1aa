#include "server/answers/wide_csv.h"

#include "server/answers/text.h"

typedef struct {
    size_t column;
    view *sorted;
    view_reader reader;
} column_reader;

typedef struct {
    selection chosen;
    GHashTable *column_by_tag;
    size_t next_series;
    GString *run_cell;
    GPtrArray *readers; /* For the current run, by column. */
} table;

static void free_reader(void *unused)
{
    view_free(((column_reader *)unused)->sorted);
    g_free(unused);
}

static void free_table(void *state)
{
    table *unused = state;
    g_ptr_array_unref(unused->readers);
    g_string_free(unused->run_cell, true);
    g_hash_table_unref(unused->column_by_tag);
    selection_clear(&unused->chosen);
    g_free(unused);
}

static bool open_next_run(table *rows)
{
    g_ptr_array_set_size(rows->readers, 0);
    if (rows->next_series == rows->chosen.series->len)
        return false;
    const char *run = selection_key(&rows->chosen, rows->next_series)->run;
    text_csv_cell(g_string_truncate(rows->run_cell, 0), "", run);
    for (; rows->next_series < rows->chosen.series->len; rows->next_series++) {
        const series_key *key = selection_key(&rows->chosen, rows->next_series);
        if (key->run != run)
            break;
        g_autoptr(view) seen = selection_view(&rows->chosen, rows->next_series);
        column_reader *added = g_new0(column_reader, 1);
        added->column = GPOINTER_TO_SIZE(g_hash_table_lookup(rows->column_by_tag, key->tag));
        added->reader.view = added->sorted = view_sort_by_step(seen);
        g_ptr_array_add(rows->readers, added);
    }
    return true;
}

/* Finds the lowest step still to come, and the earliest wall time at it. */
static bool find_next_row(const table *rows, point *row)
{
    bool found = false;
    for (size_t i = 0; i < rows->readers->len; i++) {
        point next;
        if (!view_reader_peek(&((column_reader *)rows->readers->pdata[i])->reader, &next))
            continue;
        if (!found || next.step < row->step ||
            (next.step == row->step && next.wall_time < row->wall_time))
            *row = next;
        found = true;
    }
    return found;
}

static char *write_commas(char *at, size_t count)
{
    return (char *)memset(at, ',', count) + count;
}

static bool produce(void *state, GString *out)
{
    table *rows = state;
    point row = {0}, next;
    if (!find_next_row(rows, &row))
        return open_next_run(rows);

    text_integer(g_string_append(out, rows->run_cell->str), ",", row.step);
    text_double(out, ",", row.wall_time, SPELL_CSV);
    size_t columns = g_hash_table_size(rows->column_by_tag), written = 0;
    char *at = text_reserve(out, columns + 1 + (size_t)rows->readers->len * NUMBER_BYTES);
    for (size_t i = 0; i < rows->readers->len; i++) {
        column_reader *cell = rows->readers->pdata[i];
        if (!view_reader_peek(&cell->reader, &next) || next.step != row.step)
            continue;
        at = text_write_double(write_commas(at, cell->column + 1 - written), next.value, SPELL_CSV);
        written = cell->column + 1;
        cell->reader.index++;
    }
    at = write_commas(at, columns - written);
    *at++ = '\n';
    text_commit(out, at);
    return true;
}

static void write_column_name(GString *out, const char *tag)
{
    static const char *const FIXED[] = {"run", "step", "wall_time", NULL};
    bool clashes = g_strv_contains(FIXED, tag) || g_str_has_prefix(tag, "tag:");
    g_autofree char *name = g_strconcat(clashes ? "tag:" : "", tag, NULL);
    text_csv_cell(out, ",", name);
}

answer *wide_csv_answer(request *asked, selection chosen)
{
    table *rows = g_new(table, 1);
    *rows = (table){chosen, g_hash_table_new(g_str_hash, g_str_equal), 0, g_string_new(NULL),
                    g_ptr_array_new_with_free_func(free_reader)};
    if (chosen.filter.with_superseded)
        request_fail(asked, 400, "layout=wide has no place to mark superseded points");
    if (asked->error) {
        free_table(rows);
        return answer_error(asked);
    }
    answer *reply = answer_streamed(TYPE_CSV, produce, rows, free_table);
    reply->version = chosen.version;
    reply->counts_superseded = true;
    reply->superseded = selection_count_superseded(&chosen);

    g_autoptr(GPtrArray) tags = selection_distinct_tags(chosen.series);
    text_add(reply->body, "run,step,wall_time");
    for (size_t i = 0; i < tags->len; i++) {
        g_hash_table_insert(rows->column_by_tag, tags->pdata[i], GSIZE_TO_POINTER(i));
        write_column_name(reply->body, tags->pdata[i]);
    }
    text_add(reply->body, "\n");
    return reply;
}
