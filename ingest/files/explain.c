#include "ingest/files/explain.h"

#include "ingest/files/look_around.h"
#include "store/findings/finding.h"
#include "store/name.h"

#include <errno.h>

enum {
    NAMED = 3
};

static void explain_link(GPtrArray *findings, const char *path, int error, severity level)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    finding what = {"unreadable", level, .cause = -1, .path = (char *)path,
                    .fix =
                        "Point the link at something that exists, mount its target, or delete it."};
    findings_add(findings, &what, "The link %s leads to %s: %s.", path, target ? target : "nothing",
                 g_strerror(error));
}

static void explain_error(GPtrArray *findings, const folder *place)
{
    severity level = place->is_root ? SEVERITY_ERROR : SEVERITY_WARNING;
    bool absent = place->error == ENOENT || place->error == ENOTDIR;
    if (place->is_root && (absent || place->error == ELOOP) &&
        g_file_test(place->path, G_FILE_TEST_IS_SYMLINK)) {
        explain_link(findings, place->path, place->error, level);
    } else if (place->is_root && absent) {
        g_autofree char *fix = look_around_missing(place->path);
        finding what = {"logdir_missing", level, .path = place->path, .fix = fix};
        findings_add(findings, &what, "The logdir %s %s.", place->path,
                     g_path_is_absolute(place->path) ? "does not exist" : "is a URL");
    } else if (!absent) {
        struct stat status = {0};
        unsigned mode = stat(place->path, &status) == 0 ? status.st_mode : 0;
        findings_add_unreadable(findings, (finding){.severity = level, .path = place->path},
                                place->error, status.st_uid, mode);
    }
}

static void append_signs(GString *text, const char *introduction, const GPtrArray *paths)
{
    if (paths->len) {
        g_autofree char *list = name_list(paths, NAMED);
        g_string_append_printf(text, " %s: %s.", introduction, list);
    }
}

static void explain_no_logs(GPtrArray *findings, const GPtrArray *folders)
{
    const folder *root = folders->pdata[0];
    g_autoptr(GPtrArray) loggers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) archives = g_ptr_array_new_with_free_func(g_free);
    for (size_t f = 0; f < folders->len; f++) {
        const folder *place = folders->pdata[f];
        for (size_t i = 0; i < place->listed.entries->len; i++) {
            const folder_entry *entry = folder_entry_at(place, i);
            bool is_logger = entry->type == ENTRY_OTHER_LOGGER ||
                             g_str_equal(entry->name, "wandb") ||
                             g_str_equal(entry->name, "mlruns");
            if (is_logger || entry->type == ENTRY_ARCHIVE)
                g_ptr_array_add(is_logger ? loggers : archives,
                                g_build_filename(place->path, entry->name, NULL));
        }
    }
    g_autoptr(GPtrArray) nearby = look_around_for_logs(root->path);
    g_autoptr(GString) signs = g_string_new(NULL);
    append_signs(signs, "Another logger has written here", loggers);
    append_signs(signs, "These archives are not read", archives);
    append_signs(signs, "There are event files nearby", nearby);

    g_autoptr(GString) fix = g_string_new(NULL);
    if (nearby->len)
        g_string_append_printf(fix, "Try `--logdir %s`. ", (char *)nearby->pdata[0]);
    if (archives->len)
        g_string_append(fix, "Unpack the archive that holds your logs. ");
    if (loggers->len)
        g_string_append(fix, "Turn on TensorBoard logging: `report_to=\"tensorboard\"` in "
                             "Transformers, `logger=TensorBoardLogger(...)` in Lightning (both "
                             "need the tensorboard package). ");
    g_string_append_printf(fix,
                           "To write logs here, use `SummaryWriter(\"%s/run1\")` in PyTorch or "
                           "`tf.summary.create_file_writer(\"%s/run1\")` in TensorFlow.",
                           root->path, root->path);
    finding what = {"no_event_files", SEVERITY_ERROR, .path = root->path, .fix = fix->str};
    findings_add(findings, &what, "No file with \"tfevents\" in its name lies in or below %s.%s",
                 root->path, signs->str);
}

static void explain_entry(GPtrArray *findings, const folder *place, const folder_entry *entry)
{
    g_autofree char *path = g_build_filename(place->path, entry->name, NULL);
    finding what = {"not_an_event_file", SEVERITY_WARNING, .path = path,
                    .fix = "Have the writer write a regular file."};
    if (!entry->error)
        findings_add(findings, &what, "%s is not an event file: it is a FIFO, socket or device.",
                     path);
    else if (entry->is_link)
        explain_link(findings, path, entry->error, SEVERITY_WARNING);
    else
        findings_add_unreadable(findings, what, entry->error, 0, 0);
}

bool explain_folders(GPtrArray *findings, const GPtrArray *folders)
{
    bool has_logs = false;
    for (size_t f = 0; f < folders->len; f++) {
        const folder *place = folders->pdata[f];
        if (place->error)
            explain_error(findings, place);
        for (size_t i = 0; i < place->listed.entries->len; i++) {
            const folder_entry *entry = folder_entry_at(place, i);
            has_logs |= entry->type == ENTRY_LOG;
            if (entry->error || entry->type == ENTRY_SPECIAL)
                explain_entry(findings, place, entry);
            else if (entry_is_not_shown(entry))
                findings_add_not_shown(findings, (finding){.path = place->path},
                                       entry->type == ENTRY_PROJECTOR ? "embedding projector"
                                                                      : "debugger");
        }
    }
    if (!has_logs && folders->len && !((const folder *)folders->pdata[0])->error)
        explain_no_logs(findings, folders);
    return has_logs;
}
