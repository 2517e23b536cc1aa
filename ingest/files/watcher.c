#include "ingest/files/watcher.h"

#include <glib.h>
#include <linux/magic.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    ENTRY_EVENTS = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO,
    SELF_EVENTS = IN_DELETE_SELF | IN_MOVE_SELF | IN_IGNORED | IN_UNMOUNT,
    MOST_READS_PER_DRAIN = 64,
    ZFS_MAGIC = 0x2fc12fc1,
};

struct watcher {
    int fd;
    GHashTable *owner_by_id;
    dev_t local_device; /* The last that was found to be; most folders lie on the same. */
};

watcher *watcher_new(bool enabled)
{
    watcher *made = g_new0(watcher, 1);
    made->fd = enabled ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1;
    made->owner_by_id = g_hash_table_new(NULL, NULL);
    return made;
}

void watcher_free(watcher *unused)
{
    if (unused->fd >= 0)
        close(unused->fd);
    g_hash_table_unref(unused->owner_by_id);
    g_free(unused);
}

int watcher_descriptor(const watcher *watches)
{
    return watches->fd;
}

int watcher_add(watcher *watches, const char *path, void *owner)
{
    const uint32_t events = ENTRY_EVENTS | IN_MODIFY | IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF;
    int id = watches->fd < 0 ? -1 : inotify_add_watch(watches->fd, path, events);
    if (id >= 0)
        g_hash_table_insert(watches->owner_by_id, GINT_TO_POINTER(id), owner);
    return id;
}

bool watcher_is_owner(const watcher *watches, int id, const void *owner)
{
    return g_hash_table_lookup(watches->owner_by_id, GINT_TO_POINTER(id)) == owner;
}

void watcher_remove(watcher *watches, int id, const void *owner)
{
    if (watcher_is_owner(watches, id, owner)) {
        g_hash_table_remove(watches->owner_by_id, GINT_TO_POINTER(id));
        inotify_rm_watch(watches->fd, id);
    }
}

static void dispatch(watcher *watches, const struct inotify_event *event, watch_handler *handle,
                     void *context)
{
    if (event->mask & IN_Q_OVERFLOW)
        handle(context, NULL, WATCH_OVERFLOW, "");
    void *owner = g_hash_table_lookup(watches->owner_by_id, GINT_TO_POINTER(event->wd));
    if (!owner)
        return;
    const char *name = event->len ? event->name : "";
    if (event->mask & (SELF_EVENTS | IN_ISDIR))
        handle(context, owner, WATCH_FOLDERS, name);
    else
        handle(context, owner, event->mask & ENTRY_EVENTS ? WATCH_ENTRIES : WATCH_CONTENT, name);
    if (event->mask & IN_IGNORED)
        g_hash_table_remove(watches->owner_by_id, GINT_TO_POINTER(event->wd));
}

void watcher_drain(watcher *watches, watch_handler *handle, void *context)
{
    alignas(struct inotify_event) char buffer[16384];
    for (int reads = 0; reads < MOST_READS_PER_DRAIN && watches->fd >= 0; reads++) {
        ssize_t size = read(watches->fd, buffer, sizeof buffer);
        if (size <= 0)
            return;
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;
            dispatch(watches, event, handle, context);
            at += sizeof *event + event->len;
        }
    }
}

bool watcher_sees_all_writes(watcher *watches, int fd, dev_t device)
{
    static const uint32_t LOCAL[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC,
                                     TMPFS_MAGIC,      OVERLAYFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                                     ZFS_MAGIC};
    struct statfs system;
    if (device == watches->local_device)
        return true;
    if (fstatfs(fd, &system) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++)
        if ((uint32_t)system.f_type == LOCAL[i])
            watches->local_device = device;
    return device == watches->local_device;
}
