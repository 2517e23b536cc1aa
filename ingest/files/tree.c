#include "ingest/files/tree.h"

#include "ingest/files/explain.h"
#include "ingest/profiles/capture.h"
#include "store/findings/finding.h"

#include <unistd.h>

struct tree {
    const GArray *roots;
    watcher *watches;
    tree_listener listener;
    GHashTable *folder_by_path;
    GPtrArray *stale; /* Folders; one may be there twice. */
    uint64_t walks;
    bool needs_walk, has_empty_root;
};

tree *tree_new(const GArray *roots, watcher *watches, tree_listener listener)
{
    tree *made = g_new(tree, 1);
    *made = (tree){roots,
                   watches,
                   listener,
                   g_hash_table_new(g_str_hash, g_str_equal),
                   g_ptr_array_new(),
                   .needs_walk = true};
    return made;
}

void tree_free(tree *unused)
{
    GHashTableIter folders;
    g_hash_table_iter_init(&folders, unused->folder_by_path);
    for (void *member; g_hash_table_iter_next(&folders, NULL, &member);)
        folder_free(member, unused->watches);
    g_hash_table_unref(unused->folder_by_path);
    g_ptr_array_unref(unused->stale);
    g_free(unused);
}

static void mark_stale(tree *folders, folder *target)
{
    if (!target->stale)
        g_ptr_array_add(folders->stale, target);
    target->stale = true;
}

static void handle_event(void *context, void *owner, watch_event event, const char *name)
{
    tree *folders = context;
    folder *place = owner;
    if (event == WATCH_OVERFLOW) {
        for (size_t i = 0; i < folders->roots->len; i++) {
            const char *path = g_array_index(folders->roots, logdir_root, i).path;
            folder *root = g_hash_table_lookup(folders->folder_by_path, path);
            if (root)
                root->replaced = root->stale = folders->needs_walk = true;
        }
        return;
    }
    bool is_log = !*name || listing_wants_file(place->path, name);
    if (event == WATCH_CONTENT && !is_log)
        return;
    g_autofree char *path = g_build_filename(place->path, name, NULL);
    /* A checkpoint that comes or goes is no reason to list a huge folder again. */
    char target;
    if (event == WATCH_FOLDERS ||
        (event == WATCH_ENTRIES &&
         (is_log || folders->has_empty_root || listing_find(&place->listed, name) ||
          listing_reports_file(place->path, name) || readlink(path, &target, 1) > 0)))
        mark_stale(folders, place);
    if (event != WATCH_FOLDERS && is_log)
        folders->listener.log_touched(folders->listener.context, path);
}

void tree_drain_events(tree *folders)
{
    watcher_drain(folders->watches, handle_event, folders);
}

void tree_poll(tree *folders, bool thorough)
{
    GHashTableIter members;
    g_hash_table_iter_init(&members, folders->folder_by_path);
    for (folder *member; g_hash_table_iter_next(&members, NULL, (void **)&member);) {
        folder_poll(member, folders->watches, thorough);
        if (member->stale)
            g_ptr_array_add(folders->stale, member);
    }
    /* What lies around an empty logdir is not watched, so it is described afresh. */
    folders->needs_walk |= thorough && folders->has_empty_root;
}

static char *run_name(const folder *place, file_role role)
{
    size_t root_length = strlen(place->root_path);
    size_t length = role == ROLE_PROFILE || role == ROLE_UNSUPPORTED_PROFILE
                        ? capture_run_length(place->path)
                        : strlen(place->path);
    size_t start = root_length + (place->root_path[root_length - 1] != '/');
    g_autofree char *relative =
        length > start ? g_strndup(place->path + start, length - start) : g_strdup(".");
    return place->root_label ? g_strconcat(place->root_label, "/", relative, NULL)
                             : g_steal_pointer(&relative);
}

static void report_logs(tree *folders, const folder *place)
{
    g_autoptr(GArray) logs = g_array_new(false, false, sizeof(found_log));
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < place->listed.entries->len; i++) {
        const folder_entry *entry = folder_entry_at(place, i);
        if (entry->type != ENTRY_LOG)
            continue;
        char *path = g_build_filename(place->path, entry->name, NULL);
        char *run = run_name(place, entry->role);
        g_ptr_array_add(texts, path);
        g_ptr_array_add(texts, run);
        found_log log = {path, run, entry->role, entry->is_link};
        g_array_append_val(logs, log);
        if (place->replaced)
            folders->listener.log_touched(folders->listener.context, path);
    }
    folders->listener.logs_listed(folders->listener.context, place, (void *)logs->data, logs->len);
}

typedef struct {
    char *path;
    file_identity target;
    bool distrusted;
} pending_link;

/* One pass over a root. It lists only the folders that are new or stale. */
typedef struct {
    tree *folders;
    const logdir_root *root;
    GHashTable *seen;   /* Identities. */
    GSequence *links;   /* Followed once all real folders are seen, by name. */
    GPtrArray *visited; /* Folders, in order. */
} walk;

static guint hash_identity(const void *key)
{
    return (guint)((const file_identity *)key)->inode;
}

static gboolean same_identity(const void *a, const void *b)
{
    return identities_equal(*(const file_identity *)a, *(const file_identity *)b);
}

static int by_link_path(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(((const pending_link *)a)->path, ((const pending_link *)b)->path);
}

/* Recursion is bounded: a path longer than PATH_MAX cannot be listed. */
static void visit(walk *pass, const char *path, bool distrusted) // NOLINT(misc-no-recursion)
{
    tree *folders = pass->folders;
    folder *place = g_hash_table_lookup(folders->folder_by_path, path);
    if (!place) {
        place = folder_new(path, path == pass->root->path);
        place->root_path = pass->root->path;
        place->root_label = pass->root->label;
        g_hash_table_insert(folders->folder_by_path, place->path, place);
    }
    place->replaced |= distrusted;
    if (place->stale || distrusted)
        folder_refresh(place, folders->watches);
    if (place->last_walk == folders->walks ||
        (place->stamp.identity.inode && !g_hash_table_add(pass->seen, &place->stamp.identity)))
        return;
    place->last_walk = folders->walks;
    g_ptr_array_add(pass->visited, place);
    if (place->changed || place->replaced)
        report_logs(folders, place);

    for (size_t i = 0; i < place->listed.entries->len; i++) {
        const folder_entry *entry = folder_entry_at(place, i);
        if (entry->type != ENTRY_FOLDER)
            continue;
        g_autofree char *child = g_build_filename(path, entry->name, NULL);
        if (entry->is_link) {
            pending_link link = {g_steal_pointer(&child), entry->target, place->replaced};
            g_sequence_insert_sorted(pass->links, g_memdup2(&link, sizeof link), by_link_path,
                                     NULL);
        } else {
            visit(pass, child, place->replaced);
        }
    }
}

static void follow_links(walk *pass)
{
    while (!g_sequence_is_empty(pass->links)) {
        GSequenceIter *first = g_sequence_get_begin_iter(pass->links);
        pending_link link = *(pending_link *)g_sequence_get(first);
        g_sequence_remove(first);
        const folder *known = g_hash_table_lookup(pass->folders->folder_by_path, link.path);
        bool retargeted = known && !identities_equal(known->stamp.identity, link.target);
        if (!g_hash_table_contains(pass->seen, &link.target))
            visit(pass, link.path, link.distrusted || retargeted);
        g_free(link.path);
    }
}

static void walk_root(tree *folders, const logdir_root *root, GPtrArray *findings)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_identity, same_identity);
    g_autoptr(GSequence) links = g_sequence_new(g_free);
    g_autoptr(GPtrArray) visited = g_ptr_array_new();
    walk pass = {folders, root, seen, links, visited};
    visit(&pass, root->path, false);
    follow_links(&pass);

    folders->has_empty_root |= !explain_folders(findings, visited);
    for (size_t i = 0; i < visited->len; i++) {
        folder *place = visited->pdata[i];
        place->changed = place->replaced = false;
    }
}

static gboolean drop_if_unseen(void *path G_GNUC_UNUSED, void *member, void *context)
{
    tree *folders = context;
    folder *place = member;
    if (place->last_walk == folders->walks)
        return false;
    folders->listener.logs_listed(folders->listener.context, place, NULL, 0);
    folder_free(place, folders->watches);
    return true;
}

GPtrArray *tree_refresh(tree *folders)
{
    for (size_t i = 0; i < folders->stale->len; i++) {
        folder *place = folders->stale->pdata[i];
        if (place->stale)
            folder_refresh(place, folders->watches);
        folders->needs_walk |= place->changed;
    }
    g_ptr_array_set_size(folders->stale, 0);
    if (!folders->needs_walk)
        return NULL;

    folders->needs_walk = folders->has_empty_root = false;
    folders->walks++;
    GPtrArray *findings = findings_new();
    for (size_t i = 0; i < folders->roots->len; i++)
        walk_root(folders, &g_array_index(folders->roots, logdir_root, i), findings);
    g_hash_table_foreach_remove(folders->folder_by_path, drop_if_unseen, folders);
    return findings;
}
