#include "server/cli/roots.h"

#include "server/cli/account.h"
#include "server/cli/terminal.h"

#include <pwd.h>

/* A shell leaves the tilde in --logdir=~/runs alone. */
static char *expand_home(const char *path)
{
    if (path[0] != '~')
        return g_strdup(path);
    const char *rest = path + strcspn(path, "/");
    g_autofree char *user = g_strndup(path + 1, (size_t)(rest - path - 1));
    const struct passwd *account = *user ? getpwnam(user) : NULL;
    if (*user && !account)
        return g_strdup(path);
    return g_strconcat(account ? account->pw_dir : account_home(), rest, NULL);
}

static char *resolve(const char *logdir)
{
    if (g_str_has_prefix(logdir, "file://"))
        logdir += strlen("file://");
    const char *scheme = g_uri_peek_scheme(logdir);
    if (scheme && g_str_has_prefix(logdir + strlen(scheme), "://"))
        return g_strdup(logdir);
    g_autofree char *expanded = expand_home(logdir);
    /* After a link, ".." means the target's parent, which only the file system knows. */
    char *real = strstr(expanded, "..") ? realpath(expanded, NULL) : NULL;
    return real ? real : g_canonicalize_filename(expanded, NULL);
}

static void clear_root(void *root)
{
    g_free(((logdir_root *)root)->path);
    g_free(((logdir_root *)root)->label);
}

static GArray *new_roots(void)
{
    GArray *roots = g_array_new(false, false, sizeof(logdir_root));
    g_array_set_clear_func(roots, clear_root);
    return roots;
}

GArray *roots_from_logdir(const char *logdir)
{
    return g_array_append_vals(new_roots(), &(logdir_root){.path = resolve(logdir)}, 1);
}

/* The colon after the part's name, or NULL if it has none. */
static const char *end_of_name(const char *part)
{
    const char *colon = strchr(part, ':');
    return colon && part[0] != '/' && !g_str_has_prefix(colon, "://") ? colon : NULL;
}

GArray *roots_from_spec(const char *spec)
{
    g_auto(GStrv) parts = g_strsplit(spec, ",", -1);
    size_t unnamed = 0;
    for (char **part = parts; *part; part++)
        unnamed += !end_of_name(*part);

    g_autoptr(GArray) roots = new_roots();
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **part = parts; *part; part++) {
        const char *colon = end_of_name(*part), *path = colon ? colon + 1 : *part;
        /* Two roots without names could each have a run "train", which must not become one. */
        char *label = colon         ? g_strndup(*part, (size_t)(colon - *part))
                      : unnamed > 1 ? g_strdup(path)
                                    : NULL;
        g_array_append_vals(roots, &(logdir_root){resolve(path), label}, 1);
        if (!*path || (label && !g_hash_table_add(labels, label))) {
            terminal_complain("--logdir_spec: \"%s\" has %s", *part,
                              *path ? "a name that is already used" : "no path");
            return NULL;
        }
    }
    return g_steal_pointer(&roots);
}
