#include "server/cli/profile_report.h"

#include "server/answers/json.h"
#include "server/cli/terminal.h"
#include "store/profile/verdict.h"

enum {
    LONGEST_CELL = 70
};

static void write_line(GString *out, const char *before, const char *text)
{
    g_autofree char *printable = terminal_printable(text);
    g_string_append_printf(out, "%s%s\n", before, printable);
}

static char *format_cell(const char *key, json_t *value)
{
    if (json_is_number(value) && g_str_has_suffix(key, "_us"))
        return verdict_duration(json_number_value(value));
    if (json_is_number(value) && g_str_equal(key, "share"))
        return g_strdup_printf("%.1f%%", 100 * json_number_value(value));
    g_autofree char *text = json_to_plain(value);
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_CELL));
    return terminal_printable(start);
}

/* `columns` gives each key's heading. Those of text are set left; empty ones are left out. */
static void write_table(GString *out, json_t *rows, json_t *columns)
{
    size_t count = json_array_size(rows) + 1;
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(lines, g_string_new(NULL));
    JSON_EACH_KEY (key, columns) {
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(cells, g_strdup(json_text_at(columns, key)));
        size_t width = 0;
        bool is_text = false;
        JSON_EACH (row, rows) {
            g_ptr_array_add(cells, format_cell(key, json_object_get(row, key)));
            width = MAX(width, terminal_width(cells->pdata[cells->len - 1]));
            is_text |= json_is_string(json_object_get(row, key));
        }
        for (size_t i = 0; width && i < count; i++) {
            int padding =
                (int)(MAX(width, strlen(cells->pdata[0])) - terminal_width(cells->pdata[i]));
            g_string_append_printf(lines->pdata[i], "  %*s%s%*s", is_text ? 0 : padding, "",
                                   (char *)cells->pdata[i], is_text ? padding : 0, "");
        }
    }
    for (size_t i = 0; i < count; i++) {
        g_autofree char *line = g_string_free(lines->pdata[i], false);
        g_string_append_printf(out, "%s\n", g_strchomp(line));
    }
    json_decref(columns);
}

static json_t *with_parts(json_t *columns, json_t *overview)
{
    json_object_set_new(columns, "duration_us",
                        json_string(json_array_size(json_object_get(overview, "models"))
                                        ? "Iteration Time"
                                        : "Time"));
    JSON_EACH (part, json_object_get(overview, "parts"))
        json_object_set(columns, json_text_at(part, "key"), json_object_get(part, "label"));
    return columns;
}

static void write_ops(GString *out, json_t *overview, bool on_device)
{
    json_auto_t *rows = json_array();
    JSON_EACH (row, json_object_get(overview, "ops"))
        if (json_is_true(json_object_get(row, "device")) == on_device)
            json_array_append(rows, row);
    if (!json_array_size(rows))
        return;
    text_add(out, on_device ? "\nOperations on the device\n" : "\nOperations on the host\n");
    write_table(out, rows,
                json_object_get(json_array_get(rows, 0), "change_us")
                    ? json_pack("{ss ss ss ss ss}", "change_us", "Change", "per_step_us",
                                "Each step", "baseline_per_step_us", "Baseline", "core", "Core",
                                "name", "Type")
                    : json_pack("{ss ss ss ss ss ss ss ss ss}", "share", "Share", "count", "Count",
                                "total_us", "Total", "self_us", "Self", "mean_us", "Mean", "min_us",
                                "Min", "max_us", "Max", "core", "Core", "name", "Type"));
}

void profile_report(GString *out, json_t *overview, json_t *ranks)
{
    const json_t *verdict = json_object_get(overview, "verdict");
    g_autofree char *model = json_to_plain(json_object_get(overview, "model"));
    const char *device = json_text_at(overview, "device");
    g_autofree char *title = g_strconcat(json_text_at(overview, "id"), *device ? ", " : "", device,
                                         *model ? ", model " : "", model, NULL);
    write_line(out, "", title);
    write_line(out, "\n", json_text_at(verdict, "summary"));
    write_line(out, "", json_text_at(verdict, "advice"));
    JSON_EACH (note, json_object_get(overview, "notes"))
        write_line(out, "Note: ", json_string_value(note));
    if (json_array_size(json_object_get(overview, "steps"))) {
        json_t *columns = with_parts(json_pack("{ss}", "step", "Step"), overview);
        json_object_set_new(columns, "left_out", json_string("Left out as"));
        write_table(g_string_append(out, "\n"), json_object_get(overview, "steps"), columns);
    }
    json_int_t step_count = json_integer_value(json_object_get(overview, "step_count"));
    if ((size_t)step_count > json_array_size(json_object_get(overview, "steps")))
        g_string_append_printf(
            out, "  These are spaced evenly among %" JSON_INTEGER_FORMAT "; --limit lists more.\n",
            step_count);
    write_ops(out, overview, true);
    write_ops(out, overview, false);
    if (json_array_size(json_object_get(ranks, "ranks")) > 1) {
        write_line(out, "\n", json_text_at(ranks, "summary"));
        write_table(
            out, json_object_get(ranks, "ranks"),
            with_parts(json_pack("{ss ss ss}", "rank", "Rank", "id", "Capture", "device", "Device"),
                       overview));
    }
    JSON_EACH (note, json_object_get(ranks, "notes"))
        write_line(out, "Note: ", json_string_value(note));
}

void profile_report_operations(GString *out, json_t *operations)
{
    json_t *rows = json_object_get(operations, "operations");
    if (!json_array_size(rows)) {
        text_add(out,
                 "No single operation is of that type; without --type, the types are listed.\n");
        return;
    }
    g_string_append_printf(out, "The longest %zu of %" JSON_INTEGER_FORMAT "\n",
                           json_array_size(rows),
                           json_integer_value(json_object_get(operations, "count")));
    write_table(out, rows,
                json_pack("{ss ss ss ss ss}", "duration_us", "Time", "step", "Step", "core", "Core",
                          "shapes", "Shapes", "name", "Name"));
}
