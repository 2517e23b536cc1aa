#include "ingest/profiles/table.h"

#include <csv.h>
#include <math.h>

enum {
    READ_BYTES = 256 << 10,
    MOST_ROWS_ABOVE_HEADER = 20,
    MOST_COLUMNS = 16,
    MOST_FIELDS = 4096,
    LARGEST_CELL_MB = 1,
};

struct table {
    reading *job;
    const table_column *columns;
    void (*add_row)(table *row, void *context);
    void *context;
    char delimiter, decimal_point; /* The latter is 0 until one is seen. */

    bool has_header, is_blank;
    bool is_total;          /* A row of sums, added in a spreadsheet. */
    const char *missing;    /* From the row that came nearest to being the header. */
    size_t most_recognised; /* In that row. */
    size_t row, field;
    uint8_t column_of_field[MOST_FIELDS]; /* One more than the index; 0 for none. */
    GString *cells[MOST_COLUMNS], *headings[MOST_COLUMNS];
};

static uint8_t find_column(const table *rows, const char *heading, size_t size)
{
    g_autoptr(GString) plain = g_string_new("|");
    for (size_t i = 0; i < size; i++)
        if (g_ascii_isalnum(heading[i]))
            g_string_append_c(plain, g_ascii_tolower(heading[i]));
    if (g_str_has_suffix(plain->str, "us"))
        g_string_truncate(plain, plain->len - strlen("us"));
    g_string_append_c(plain, '|');
    for (uint8_t i = 0; rows->columns[i].names; i++) {
        g_autofree char *names = g_strconcat("|", rows->columns[i].names, "|", NULL);
        if (strstr(names, plain->str))
            return i + 1;
    }
    return 0;
}

static void add_field(void *bytes, size_t size, void *context)
{
    table *rows = context;
    size_t field = rows->field++;
    if (rows->is_blank && size)
        rows->is_total = size == strlen("total") && !g_ascii_strncasecmp(bytes, "total", size);
    rows->is_blank &= !size;
    if (field >= MOST_FIELDS)
        return;
    if (!rows->has_header)
        rows->column_of_field[field] = find_column(rows, bytes, size);
    if (!rows->column_of_field[field])
        return;
    span text = {bytes, (uint8_t *)bytes + size};
    while (text.at < text.end && (*text.at == '"' || g_ascii_isspace(*text.at)))
        text.at++;
    while (text.at < text.end && (text.end[-1] == '"' || g_ascii_isspace(text.end[-1])))
        text.end--;
    size = span_size(text);
    if (!size ||
        (size == strlen("N/A") && !g_ascii_strncasecmp((const char *)text.at, "N/A", size)))
        return;
    GString *cell = rows->cells[rows->column_of_field[field] - 1];
    g_string_append_len(cell->len ? g_string_append_c(cell, '|') : cell, (const char *)text.at,
                        (gssize)size);
}

static void consider_as_header(table *rows)
{
    const char *missing = NULL;
    size_t recognised = 0;
    for (size_t i = 0; rows->columns[i].names; i++) {
        recognised += rows->cells[i]->len > 0;
        if (!missing && !rows->cells[i]->len)
            missing = rows->columns[i].required;
        g_string_truncate(g_string_assign(rows->headings[i], rows->cells[i]->str),
                          strcspn(rows->cells[i]->str, "|"));
    }
    if (missing && recognised >= rows->most_recognised) {
        rows->missing = missing;
        rows->most_recognised = recognised;
    }
    rows->has_header = !missing;
    if (missing)
        memset(rows->column_of_field, 0, sizeof rows->column_of_field);
}

static void end_row(int ending, void *context)
{
    table *rows = context;
    /* Every line end is reported, so that rows are numbered as a spreadsheet numbers them. */
    rows->row += ending != '\r' || rows->field;
    if (!rows->is_blank && !rows->has_header && rows->row <= MOST_ROWS_ABOVE_HEADER)
        consider_as_header(rows);
    else if (!rows->is_blank && rows->has_header && !rows->is_total && rows->add_row &&
             !rows->job->error)
        rows->add_row(rows, rows->context);
    rows->row -= ending == '\r' && rows->field;
    for (size_t i = 0; rows->columns[i].names; i++)
        g_string_truncate(rows->cells[i], 0);
    rows->field = 0;
    rows->is_blank = true;
}

static int is_padding(unsigned char next)
{
    return next == ' ';
}

static struct csv_parser start_parsing(table *rows, char delimiter)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    if (delimiter == '\t')
        csv_set_space_func(&parser, is_padding);
    rows->delimiter = delimiter;
    rows->has_header = false;
    rows->is_blank = true;
    rows->row = rows->field = 0;
    memset(rows->column_of_field, 0, sizeof rows->column_of_field);
    return parser;
}

/* The one with which the start of the file has the header, or 0. */
static char find_delimiter(table *rows, const char *bytes, size_t size)
{
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        struct csv_parser parser = start_parsing(rows, *delimiter);
        csv_parse(&parser, bytes, MIN(size, READ_BYTES / 8), add_field, end_row, rows);
        csv_fini(&parser, add_field, end_row, rows);
        csv_free(&parser);
        if (rows->has_header)
            return *delimiter;
    }
    return 0;
}

void table_read(reading *job, const table_column *columns,
                void (*add_row)(table *row, void *context), void *context)
{
    g_autofree table *rows = g_memdup2(&(table){job, columns, .context = context}, sizeof(table));
    for (size_t i = 0; columns[i].names; i++) {
        rows->cells[i] = g_string_new(NULL);
        rows->headings[i] = g_string_new(NULL);
    }
    g_autofree char *bytes = g_malloc0(READ_BYTES + 1);
    size_t size = reading_read(job, bytes, READ_BYTES);
    size_t mark = g_str_has_prefix(bytes, "\xef\xbb\xbf") ? 3 : 0;
    char delimiter = find_delimiter(rows, bytes + mark, size - mark);
    if (size && !delimiter && memchr(bytes, 0, MIN(size, 8)))
        reading_fail(job, "is not UTF-8 text; save it as CSV (UTF-8)");
    else if (size && !delimiter)
        reading_fail(job, "has no column \"%s\" in its first %d rows",
                     rows->missing ? rows->missing : columns->required, MOST_ROWS_ABOVE_HEADER);

    struct csv_parser parser = start_parsing(rows, delimiter);
    rows->add_row = add_row;
    for (; size && !job->error; size = reading_read(job, bytes, READ_BYTES), mark = 0) {
        csv_parse(&parser, bytes + mark, size - mark, add_field, end_row, rows);
        if (csv_get_buffer_size(&parser) > LARGEST_CELL_MB << 20)
            reading_fail(job,
                         "has a cell over the limit of %d MiB in row %zu; is a quote unclosed?",
                         LARGEST_CELL_MB, rows->row + 1);
    }
    bool had_failed = job->error;
    csv_fini(&parser, add_field, end_row, rows);
    job->is_cut_off |= job->error && !had_failed;
    csv_free(&parser);
    for (size_t i = 0; columns[i].names; i++) {
        g_string_free(rows->cells[i], true);
        g_string_free(rows->headings[i], true);
    }
}

const char *table_text(const table *row, size_t column)
{
    return row->cells[column]->str;
}

void table_fail(table *row, size_t column, const char *why)
{
    reading_fail(row->job, "has \"%.40s\" in row %zu under \"%s\", which %s",
                 *table_text(row, column) ? table_text(row, column) : "N/A", row->row,
                 row->headings[column]->str, why);
}

/* A timestamp may have stayed text, with its point, in a file whose numbers have commas. */
static bool parse(table *row, size_t column, const char *text, bool is_timestamp, exact_time *value)
{
    const char *separator = strpbrk(text, ".,");
    char point = *(separator ? separator : ".");
    if (separator && (strpbrk(separator + 1, ".,") || (point == ',' && row->delimiter == ',') ||
                      (!is_timestamp && row->decimal_point && point != row->decimal_point)))
        table_fail(row, column,
                   "is ambiguous: it may have a thousands separator; save the file without them");
    else if (!exact_time_parse((span){(const uint8_t *)text, (const uint8_t *)text + strlen(text)},
                               point, value))
        table_fail(row, column, "is not a number");
    else if (separator && !is_timestamp)
        row->decimal_point = point;
    return !row->job->error;
}

double table_number(table *row, size_t column)
{
    exact_time value = {0};
    const char *text = table_text(row, column);
    return *text && parse(row, column, text, false, &value) ? exact_time_value(value) : NAN;
}

bool table_time(table *row, size_t column, exact_time *time)
{
    const char *text = table_text(row, column), *exponent = strpbrk(text, "eE");
    /* Older exports name no unit. As microseconds, so many digits would lie far in the future. */
    enum {
        NANOSECOND_DIGITS = 19
    };
    g_autofree char *divided = strspn(text, "0123456789") == NANOSECOND_DIGITS
                                   ? g_strdup_printf("%.16s.%.3s", text, text + 16)
                                   : NULL;
    return *text && parse(row, column, divided ? divided : text, true, time) &&
           (!exponent || exponent - text > g_ascii_strtoll(exponent + 1, NULL, 10));
}

double table_sum(table *row, size_t column, double most)
{
    g_auto(GStrv) texts = g_strsplit(table_text(row, column), "|", -1);
    double sum = 0;
    for (char **text = texts; *text; text++) {
        double value = g_ascii_strtod(g_strdelimit(*text, ",", '.'), NULL);
        sum += value >= 0 && value <= most ? value : 0;
    }
    return sum;
}
