#include "ingest/files/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Mounted object stores keep no folder times, so remote folders up to this size are simply listed
 * at every poll. */
enum {
    SMALL_FOLDER_NAMES = 1000
};

folder *folder_new(const char *path, bool is_root)
{
    folder *made = g_new(folder, 1);
    *made = (folder){.path = g_strdup(path),
                     .is_root = is_root,
                     .listed = listing_empty(),
                     .watch = -1,
                     .stale = true,
                     .changed = true};
    return made;
}

void folder_free(folder *unused, watcher *watches)
{
    watcher_remove(watches, unused->watch, unused);
    g_array_unref(unused->listed.entries);
    g_free(unused->path);
    g_free(unused);
}

/* Returns a descriptor, or a negative errno. Only a root may be a file. */
static int open_folder(const folder *target, struct stat *status)
{
    int fd =
        open(target->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | (target->is_root ? 0 : O_DIRECTORY));
    if (fd < 0)
        return -errno;
    int error = fstat(fd, status) == 0 ? 0 : errno;
    if (!error && !S_ISDIR(status->st_mode) && !S_ISREG(status->st_mode))
        error = ENOTDIR;
    if (error)
        close(fd);
    return error ? -error : fd;
}

static int list(folder *target, watcher *watches, listing *listed)
{
    struct stat status = {0};
    int fd = open_folder(target, &status);
    if (fd < 0)
        return -fd;

    /* Watch, then list, so that nothing falls between the two. */
    int watch = watcher_add(watches, target->path, target);
    file_stamp stamp = stamp_of(&status);
    if (watch != target->watch || !identities_equal(stamp.identity, target->stamp.identity)) {
        if (watch != target->watch)
            watcher_remove(watches, target->watch, target);
        target->is_local = watcher_sees_all_writes(watches, fd, status.st_dev);
        target->replaced = target->changed = true;
    }
    target->watch = watch;
    target->stamp = stamp;
    target->stamp_may_hide_change = stamp_is_fresh(stamp);
    if (S_ISDIR(status.st_mode))
        return listing_read(fd, target->path, listed);
    close(fd);
    *listed = listing_of_one_file(target->path);
    return 0;
}

void folder_refresh(folder *target, watcher *watches)
{
    listing listed = {0};
    int error = list(target, watches, &listed);
    if (error_means_absent(error)) {
        listed = listing_empty();
        target->stamp = (file_stamp){0};
    }
    if (error != target->error)
        target->replaced = target->changed = true;
    target->error = error;
    target->stale = false;
    if (listed.entries) {
        listing_keep_unreadable(&listed, &target->listed);
        target->changed |= !listings_equal(&listed, &target->listed);
        g_array_unref(target->listed.entries);
        target->listed = listed;
    }
}

bool folder_is_watched(const folder *target, const watcher *watches)
{
    return target->is_local && !target->error && watcher_is_owner(watches, target->watch, target);
}

static bool stamp_changed(const folder *target, bool identity_only)
{
    struct stat status = {0};
    int fd = open_folder(target, &status);
    if (fd < 0)
        return true;
    close(fd);
    return identity_only ? !identities_equal(stamp_of(&status).identity, target->stamp.identity)
                         : !stamps_equal(stamp_of(&status), target->stamp);
}

void folder_poll(folder *target, const watcher *watches, bool thorough)
{
    bool watched = folder_is_watched(target, watches);
    bool times_unreliable =
        !target->is_local && (thorough || target->listed.names_seen <= SMALL_FOLDER_NAMES);
    /* A root can be replaced by renaming a folder above it, which no watch reports. */
    bool needs_look = !watched || thorough || target->is_root;
    target->stale |= target->error || times_unreliable ||
                     (!watched && target->stamp_may_hide_change) ||
                     (needs_look && stamp_changed(target, watched && !thorough)) ||
                     listing_links_moved(&target->listed, target->path);
}
