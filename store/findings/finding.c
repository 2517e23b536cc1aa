#include "store/findings/finding.h"

#include "store/name.h"

#include <errno.h>
#include <stdbool.h>

static void free_finding(void *memory)
{
    finding *unused = memory;
    g_clear_pointer(&unused->run, g_ref_string_release);
    g_clear_pointer(&unused->path, g_ref_string_release);
    g_clear_pointer(&unused->runs, g_ptr_array_unref);
    g_free(unused->message);
    g_free(unused->fix);
    g_free(unused);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(free_finding);
}

void findings_add(GPtrArray *findings, const finding *what, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    finding *added = g_memdup2(what, sizeof *what);
    added->run = what->run ? g_ref_string_new(what->run) : NULL;
    added->path = what->path ? g_ref_string_new(what->path) : NULL;
    if (added->path && !g_utf8_validate(added->path, -1, NULL)) {
        g_ref_string_release(added->path);
        added->path = name_from_path(what->path);
    }
    added->message = g_utf8_make_valid(message, -1);
    added->fix = g_utf8_make_valid(what->fix, -1);
    added->runs = NULL;
    added->count = 1;
    g_ptr_array_add(findings, added);
}

static int by_cause(const void *a, const void *b)
{
    const finding *left = *(finding *const *)a, *right = *(finding *const *)b;
    if (left->severity != right->severity)
        return (int)left->severity - (int)right->severity;
    int order = strcmp(left->code, right->code);
    return order ? order : left->cause - right->cause;
}

static void tell_of_the_others(finding *merged)
{
    g_autofree char *first = merged->message;
    if (merged->runs->len > 1) {
        g_autofree char *runs = name_list(merged->runs, 3);
        merged->message =
            g_strdup_printf("%s This affects %u runs: %s.", first, merged->runs->len, runs);
    } else {
        merged->message = g_strdup_printf("%s This affects %zu more %s.", first, merged->count - 1,
                                          merged->count > 2 ? "paths" : "path");
    }
}

GPtrArray *findings_merge(const GPtrArray *findings)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(findings->len);
    g_ptr_array_extend(sorted, (GPtrArray *)findings, NULL, NULL);
    g_ptr_array_sort(sorted, by_cause); /* Stable, so each cause's runs stay in order. */

    GPtrArray *merged = findings_new();
    for (size_t from = 0, to; from < sorted->len; from = to) {
        const finding *first = sorted->pdata[from];
        findings_add(merged, first, "%s", first->message);
        finding *group = merged->pdata[merged->len - 1];
        GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ref_string_release);
        for (to = from; to < sorted->len && !by_cause(&first, &sorted->pdata[to]); to++) {
            char *run = ((finding *)sorted->pdata[to])->run;
            if (run && !(runs->len && g_str_equal(runs->pdata[runs->len - 1], run)))
                g_ptr_array_add(runs, g_ref_string_acquire(run));
        }
        group->runs = runs;
        group->count = to - from;
        if (group->count > 1)
            tell_of_the_others(group);
    }
    return merged;
}

void findings_add_unreadable(GPtrArray *findings, finding where, int error, unsigned owner,
                             unsigned mode)
{
    where.code = "unreadable";
    where.cause = error;
    if (error == EACCES || error == EPERM)
        where.fix = "Run tbserve as the owner, or let your user read it and the folders above it "
                    "(chmod a+rX).";
    else if (error == ESTALE || error == ENOTCONN || error == EIO)
        where.fix = "Check the disk or remount the file system. What was loaded stays, and "
                    "reading resumes by itself.";
    else
        where.fix = "Remove the cause; reading is retried by itself.";
    g_autofree char *ownership =
        mode ? g_strdup_printf(" (owner uid %u, mode %03o)", owner, mode & 0777) : g_strdup("");
    findings_add(findings, &where, "Cannot read %s: %s%s.", where.path, g_strerror(error),
                 ownership);
}

void findings_add_not_shown(GPtrArray *findings, finding where, const char *plugin)
{
    where.code = "not_shown";
    where.severity = SEVERITY_NOTE;
    where.cause = (unsigned char)*plugin;
    where.fix = "Open the same logdir in TensorBoard to see it; both can run at once.";
    findings_add(findings, &where,
                 "%s holds data for TensorBoard's %s view, which tbserve does not have.",
                 where.path, plugin);
}

const char *severity_name(severity level)
{
    static const char *const NAMES[] = {"error", "warning", "note"};
    return NAMES[level];
}
