/* A table as TensorBoard's downloads write it. */
#include "server/answers/json.h"
#include "server/answers/tensorboard/conventions.h"

static void write_csv_row(GString *out, const json_t *row)
{
    JSON_EACH (cell, row) {
        text_add(out, cell_index ? "," : "");
        if (json_is_boolean(cell))
            text_add(out, json_is_true(cell) ? "True" : "False");
        else
            json_write_csv_cell(out, "", cell);
    }
    text_add(out, "\r\n");
}

static void write_latex_number(GString *out, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    char *exponent = strchr(g_ascii_formatd(digits, sizeof digits, "%.3g", number), 'e');
    if (exponent)
        g_string_append_printf(out, "$%.*s\\cdot 10^{%ld}$", (int)(exponent - digits), digits,
                               strtol(exponent + 1, NULL, 10));
    else
        g_string_append_printf(out, "$%s$", digits);
}

static void write_latex_row(GString *out, const json_t *row)
{
    JSON_EACH (cell, row) {
        text_add(out, cell_index ? " & " : "");
        if (json_is_number(cell) || json_is_boolean(cell))
            write_latex_number(out, json_number_value(cell) + json_is_true(cell));
        if (json_is_null(cell))
            text_add(out, "-");
        for (const char *at = json_string_value(cell); at && *at; at++) {
            if (strchr("\\^~", *at))
                g_string_append_printf(out, "\\char%d{}", *at);
            else
                g_string_append_c(g_string_append(out, strchr("_&%$#{}", *at) ? "\\" : ""), *at);
        }
    }
    text_add(out, " \\\\");
}

answer *tensorboard_table(const char *format, json_t *header, json_t *rows)
{
    if (g_strcmp0(format, "json") == 0)
        return answer_json(json_pack("{sO sO}", "header", header, "rows", rows));
    if (g_strcmp0(format, "csv") == 0) {
        answer *reply = answer_new(TYPE_CSV);
        write_csv_row(reply->body, header);
        JSON_EACH (row, rows)
            write_csv_row(reply->body, row);
        return reply;
    }
    if (g_strcmp0(format, "latex") != 0)
        return tensorboard_refuse(400, "Invalid argument: format must be csv, json or latex");
    answer *reply = answer_new("application/x-latex");
    g_autofree char *alignment = g_strnfill(json_array_size(header), 'l');
    g_string_printf(reply->body, "\\begin{table}[tbp]\n\\begin{tabular}{%s}\n", alignment);
    write_latex_row(reply->body, header);
    text_add(reply->body, " \\hline\n");
    JSON_EACH (row, rows) {
        write_latex_row(reply->body, row);
        text_add(reply->body, "\n");
    }
    text_add(reply->body, "\\hline\n\\end{tabular}\n\\end{table}\n");
    return reply;
}
