#include "server/answers/plot.h"

#include "store/name.h"

#include <math.h>

enum {
    MOST_BUCKETS = 100000,
    LARGEST_EXACT_POWER = 22,
};

axis plot_axis(const plot *layout, const selection *chosen, size_t index, const view *seen)
{
    series *placed = chosen->series->pdata[index];
    point_filter all_steps = ALL_STEPS;
    if (layout->axis == AXIS_TAG) {
        g_autoptr(GPtrArray) run = name_array(series_key_of(placed)->run);
        g_autoptr(GPtrArray) tag = name_array(layout->x_tag);
        g_autoptr(GPtrArray) found =
            store_list_series(chosen->data, &(series_query){KIND_SCALARS, run, tag});
        g_autoptr(view) x_points =
            found->len ? store_view(chosen->data, found->pdata[0], &all_steps) : NULL;
        return axis_make(AXIS_TAG, seen, x_points);
    }
    if (layout->axis == AXIS_RELATIVE) {
        /* Time counts from the same moment whichever steps are selected. */
        g_autoptr(view) whole = store_view(chosen->data, placed, &all_steps);
        return axis_make(AXIS_RELATIVE, whole->count ? whole : seen, NULL);
    }
    if (layout->order_if_constant) {
        point_stats stats = view_stats(seen);
        if (point_stats_step_is_constant(&stats))
            return axis_make(AXIS_ORDER, seen, NULL);
    }
    return axis_make(layout->axis, seen, NULL);
}

static void measure(plot *layout, const selection *chosen)
{
    x_range extent = {INFINITY, -INFINITY, layout->asked_range.log};
    for (size_t i = 0; i < chosen->series->len; i++) {
        g_autoptr(view) seen = selection_view(chosen, i);
        axis along = plot_axis(layout, chosen, i, seen);
        x_extent found = buckets_measure(seen, &along, layout->asked_range);
        axis_clear(&along);
        extent.low = MIN(extent.low, found.low);
        extent.high = MAX(extent.high, found.high);
        layout->most_points = MAX(layout->most_points, found.inside);
    }
    layout->range = layout->asked_range;
    if (isinf(layout->range.low) || (layout->range.log && layout->range.low <= 0))
        layout->range.low = extent.low;
    if (isinf(layout->range.high))
        layout->range.high = extent.high;
}

plot *plot_make(request *asked, selection *chosen, size_t default_buckets)
{
    static const axis_kind AXES[] = {AXIS_STEP, AXIS_RELATIVE, AXIS_WALL_TIME, AXIS_ORDER,
                                     AXIS_STEP};
    const char *x_tag = request_text(asked, "x_tag", NULL);
    unsigned x = request_choice(asked, "x", "step relative wall_time order auto");
    size_t tag_size = x_tag ? strlen(x_tag) : 0;
    plot *layout = g_malloc0(sizeof *layout + tag_size + 1);
    layout->axis = x_tag ? AXIS_TAG : AXES[x];
    layout->order_if_constant = x == G_N_ELEMENTS(AXES) - 1;
    layout->asked_range = (x_range){request_number(asked, "x_min", -INFINITY),
                                    request_number(asked, "x_max", INFINITY),
                                    request_choice(asked, "x_scale", "linear log")};
    layout->buckets =
        (size_t)request_integer(asked, "buckets", 1, MOST_BUCKETS, (int64_t)default_buckets);
    layout->exact =
        (uint64_t)request_integer(asked, "exact", 0, MOST_BUCKETS, (int64_t)layout->buckets);
    layout->digits = (int)request_integer(asked, "digits", 1, 15, 0);
    layout->for_drawing = request_flag(asked, "drawing");

    if (layout->asked_range.low > layout->asked_range.high)
        request_fail(asked, 400, "x_min must not exceed x_max");
    if (x_tag) {
        memcpy(layout->x_tag, x_tag, tag_size + 1);
        chosen->version = chosen->store_version;
        if (request_list(asked, "x"))
            request_fail(asked, 400, "x and x_tag exclude each other");
        if (!request_flag(asked, "partial"))
            selection_require_tag(asked, x_tag);
    }
    if (!asked->error)
        measure(layout, chosen);
    return layout;
}

static int finite_first_ascending(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    if (!isfinite(left) || !isfinite(right))
        return !!isfinite(right) - !!isfinite(left);
    return (left > right) - (left < right);
}

rounding rounding_for(const plot *layout, GArray *values)
{
    rounding rule = {layout->digits, INFINITY};
    if (!rule.digits)
        return rule;
    g_array_sort(values, finite_first_ascending);
    const double *sorted = (const double *)(void *)values->data;
    size_t count = values->len;
    while (count && !isfinite(sorted[count - 1]))
        count--;
    /* The middle half, since a chart may leave outliers out of its scale. */
    double spread = count ? sorted[count * 3 / 4] - sorted[count / 4] : 0;
    if (count && spread == 0)
        spread = sorted[count - 1] - sorted[0];
    if (spread > 0)
        rule.spread = 10 * spread;
    return rule;
}

double rounding_apply(rounding rule, double value, double (*direction)(double))
{
    if (!rule.digits || !isfinite(value) || value == 0)
        return value;
    double exponent = floor(log10(fmin(fabs(value), rule.spread))) - (rule.digits - 1);
    if (fabs(exponent) > LARGEST_EXACT_POWER)
        return value;
    double power = pow(10, fabs(exponent));
    double rounded =
        exponent < 0 ? direction(value * power) / power : direction(value / power) * power;
    bool went_wrong_way =
        (direction == floor && rounded > value) || (direction == ceil && rounded < value);
    return went_wrong_way || !isfinite(rounded) ? value : rounded;
}
