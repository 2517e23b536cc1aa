/* Filters and sorts session groups by their columns. */
#include "server/answers/pattern.h"
#include "server/answers/tensorboard/hparams.h"

static bool same_metric(const json_t *a, const json_t *b)
{
    return g_str_equal(json_text_at(a, "tag"), json_text_at(b, "tag")) &&
           g_str_equal(json_text_at(a, "group"), json_text_at(b, "group"));
}

json_t *hparams_cell(const json_t *group, const json_t *column)
{
    const json_t *metric = json_object_get(column, "metric");
    if (!metric)
        return json_object_get(json_object_get(group, "hparams"), json_text_at(column, "hparam"));
    JSON_EACH (found, json_object_get(group, "metricValues"))
        if (same_metric(json_object_get(found, "name"), metric))
            return json_object_get(found, "value");
    return NULL;
}

static double bound(const json_t *interval, const char *name)
{
    return json_object_get(interval, name) ? json_float_value(json_object_get(interval, name)) : 0;
}

static bool passes(json_t *value, const json_t *column, pattern *regex)
{
    const json_t *interval = json_object_get(column, "filterInterval");
    const json_t *choices = json_object_get(column, "filterDiscrete");
    if (!value)
        return !json_is_true(json_object_get(column, "excludeMissingValues"));
    double number = json_float_value(value);
    if (json_is_object(interval))
        return number >= bound(interval, "minValue") && number <= bound(interval, "maxValue");
    g_autofree char *text = json_to_plain(value);
    /* A column of mixed types is one of strings, and offers its numbers as strings. */
    JSON_EACH (choice, choices)
        if (json_equal(choice, value) || json_float_value(choice) == number ||
            g_strcmp0(json_string_value(choice), text) == 0)
            return true;
    return !json_is_array(choices) && pattern_matches(regex, text);
}

static int compare_values(const json_t *a, const json_t *b)
{
    if (json_is_string(a) && json_is_string(b))
        return strcmp(json_string_value(a), json_string_value(b));
    double left = json_is_boolean(a) ? json_is_true(a) : json_float_value(a);
    double right = json_is_boolean(b) ? json_is_true(b) : json_float_value(b);
    return isnan(left) || isnan(right) ? !!isnan(left) - !!isnan(right)
                                       : (left > right) - (left < right);
}

static int by_columns(const void *a, const void *b, void *columns)
{
    static const char *const ORDERS[] = {"ORDER_UNSPECIFIED", "ORDER_ASC", "ORDER_DESC", NULL};
    const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    JSON_EACH (column, columns) {
        size_t order = hparams_enum(json_object_get(column, "order"), ORDERS);
        if (!order)
            continue;
        const json_t *mine = hparams_cell(left, column), *theirs = hparams_cell(right, column);
        bool missing_first = json_is_true(json_object_get(column, "missingValuesFirst"));
        int result = mine && theirs ? compare_values(mine, theirs) * (order == 1 ? 1 : -1)
                                    : (!mine - !theirs) * (missing_first ? -1 : 1);
        if (result)
            return result;
    }
    return strcmp(json_text_at(left, "name"), json_text_at(right, "name"));
}

json_t *hparams_filter_and_sort(request *asked, json_t *groups, const json_t *columns)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    JSON_EACH_KEY (name, groups)
        g_ptr_array_add(kept, json_object_get(groups, name));
    JSON_EACH (column, columns) {
        g_autoptr(pattern) regex = pattern_new(
            asked, "filterRegexp", json_string_value(json_object_get(column, "filterRegexp")));
        for (guint i = kept->len; i--;)
            if (!passes(hparams_cell(kept->pdata[i], column), column, regex))
                g_ptr_array_remove_index_fast(kept, i);
    }
    g_ptr_array_sort_with_data(kept, by_columns, (void *)columns);
    json_t *sorted = json_array();
    for (size_t i = 0; i < kept->len; i++)
        json_array_append(sorted, kept->pdata[i]);
    return sorted;
}
