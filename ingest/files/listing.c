#include "ingest/files/listing.h"

#include "ingest/profiles/capture.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <unistd.h>

static void clear_entry(void *entry)
{
    g_free(((folder_entry *)entry)->name);
}

listing listing_empty(void)
{
    listing made = {.entries = g_array_new(false, false, sizeof(folder_entry))};
    g_array_set_clear_func(made.entries, clear_entry);
    return made;
}

listing listing_of_one_file(const char *path)
{
    listing made = listing_empty();
    folder_entry only = {.name = g_strdup(""),
                         .type = ENTRY_LOG,
                         .role = capture_format_of(path) && !strstr(strrchr(path, '/'), "tfevents")
                                     ? ROLE_PROFILE
                                     : ROLE_EVENTS};
    g_array_append_val(made.entries, only);
    return made;
}

static bool classify_file(const char *folder_path, const char *name, folder_entry *entry)
{
    static const char *const OTHER_LOGGERS[] = {"metrics.csv", "trainer_state.json", "progress.csv",
                                                "results.csv", NULL};
    static const char *const ARCHIVES[] = {".zip", ".tar", ".gz", ".tgz", ".xz",
                                           ".zst", ".bz2", ".7z", NULL};
    entry->type = ENTRY_LOG;
    entry->role = g_str_has_suffix(name, "profile-empty") ? ROLE_MARKER : ROLE_EVENTS;
    if (entry->role == ROLE_MARKER)
        return !g_str_has_prefix(name, "._");
    if (name[0] == '.')
        return false;
    if (strstr(name, "tfevents") || capture_role(folder_path, name, &entry->role))
        return true;
    entry->type = g_str_equal(name, "projector_config.pbtxt") ? ENTRY_PROJECTOR
                  : g_str_has_prefix(name, "tfdbg_events.") && g_str_has_suffix(name, ".metadata")
                      ? ENTRY_DEBUGGER
                  : g_strv_contains(OTHER_LOGGERS, name) ? ENTRY_OTHER_LOGGER
                                                         : ENTRY_ARCHIVE;
    const char *extension = strrchr(name, '.');
    return entry->type != ENTRY_ARCHIVE || (extension && g_strv_contains(ARCHIVES, extension));
}

bool listing_wants_file(const char *folder_path, const char *name)
{
    folder_entry entry;
    return classify_file(folder_path, name, &entry) && entry.type == ENTRY_LOG;
}

bool listing_reports_file(const char *folder_path, const char *name)
{
    folder_entry entry;
    return classify_file(folder_path, name, &entry) && entry_is_not_shown(&entry);
}

/* `type` is a dirent's. Returns false for what does not matter. */
static bool classify(int fd, const char *path, const char *name, unsigned type, folder_entry *entry)
{
    struct stat status;
    if (type == DT_UNKNOWN) {
        if (fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            *entry = (folder_entry){.type = ENTRY_UNREADABLE, .error = errno};
            return entry->error != ENOENT;
        }
        type = IFTODT(status.st_mode);
    }
    entry->is_link = type == DT_LNK;
    if (entry->is_link) {
        if (fstatat(fd, name, &status, 0) != 0) {
            entry->type = ENTRY_UNREADABLE;
            entry->error = errno;
            return true;
        }
        type = IFTODT(status.st_mode);
        if (type == DT_DIR)
            entry->target = stamp_of(&status).identity;
    }
    if (type == DT_DIR) {
        entry->type = ENTRY_FOLDER;
        return true;
    }
    if (!classify_file(path, name, entry))
        return false;
    if (type != DT_REG && entry->type == ENTRY_LOG)
        entry->type = ENTRY_SPECIAL;
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const folder_entry *)a)->name, ((const folder_entry *)b)->name);
}

/* readdir would cost three more system calls for each folder. */
int listing_read(int fd, const char *path, listing *out)
{
    alignas(struct dirent64) char buffer[32 << 10];
    listing made = listing_empty();
    ssize_t size;
    while ((size = getdents64(fd, buffer, sizeof buffer)) > 0) {
        const struct dirent64 *found;
        for (const char *at = buffer; at < buffer + size; at += found->d_reclen) {
            found = (const void *)at;
            folder_entry entry = {0};
            made.names_seen++;
            if (g_str_equal(found->d_name, ".") || g_str_equal(found->d_name, "..") ||
                !classify(fd, path, found->d_name, found->d_type, &entry))
                continue;
            entry.name = g_strdup(found->d_name);
            g_array_append_val(made.entries, entry);
        }
    }
    int error = size < 0 ? errno : 0;
    close(fd);
    if (error) {
        g_array_unref(made.entries);
        return error;
    }
    g_array_sort(made.entries, by_name);
    *out = made;
    return 0;
}

const folder_entry *listing_find(const listing *listed, const char *name)
{
    const folder_entry wanted = {.name = (char *)name};
    return listed->entries->len ? bsearch(&wanted, listed->entries->data, listed->entries->len,
                                          sizeof wanted, by_name)
                                : NULL;
}

void listing_keep_unreadable(listing *fresh, const listing *previous)
{
    for (size_t i = 0; i < fresh->entries->len; i++) {
        folder_entry *entry = &g_array_index(fresh->entries, folder_entry, i);
        const folder_entry *before = entry->error && !error_means_absent(entry->error)
                                         ? listing_find(previous, entry->name)
                                         : NULL;
        if (before) {
            entry->type = before->type;
            entry->role = before->role;
            entry->target = before->target;
        }
    }
}

static bool entries_equal(const folder_entry *a, const folder_entry *b)
{
    return a->type == b->type && a->is_link == b->is_link && a->error == b->error &&
           identities_equal(a->target, b->target);
}

bool listings_equal(const listing *a, const listing *b)
{
    bool equal = a->entries->len == b->entries->len;
    for (size_t i = 0; equal && i < a->entries->len; i++) {
        const folder_entry *left = &g_array_index(a->entries, folder_entry, i);
        const folder_entry *right = &g_array_index(b->entries, folder_entry, i);
        equal = entries_equal(left, right) && g_str_equal(left->name, right->name);
    }
    return equal;
}

bool listing_links_moved(const listing *listed, const char *path)
{
    for (size_t i = 0; i < listed->entries->len; i++) {
        const folder_entry *before = &g_array_index(listed->entries, folder_entry, i);
        if (!(before->is_link || before->error) || before->type > ENTRY_SPECIAL)
            continue;
        g_autofree char *link = g_build_filename(path, before->name, NULL);
        struct stat status;
        int error = stat(link, &status) == 0 ? 0 : errno;
        file_identity target = {0};
        if (!error && S_ISDIR(status.st_mode))
            target = stamp_of(&status).identity;
        if (error != before->error || (!error && !identities_equal(target, before->target)))
            return true;
    }
    return false;
}
