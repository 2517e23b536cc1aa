#include "server/cli/notebook.h"

#include "server/cli/terminal.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <unistd.h>

#define VERSION_PREFIX "tbserve "

/* Where Python's tempfile looks. */
static const char *temporary_folder(void)
{
    static const char *const VARIABLES[] = {"TMPDIR", "TEMP", "TMP"};
    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++) {
        const char *directory = g_getenv(VARIABLES[i]);
        if (directory && access(directory, W_OK | X_OK) == 0)
            return directory;
    }
    return "/tmp";
}

/* The notebook reuses a server whose key equals, to the byte, the one that Python computes. */
static char *cache_key(char **arguments)
{
    json_t *list = json_array();
    for (; *arguments; arguments++)
        json_array_append_new(list, json_string(*arguments));
    g_autofree char *working = getcwd(NULL, 0);
    json_auto_t *datum = json_pack("{so s{} so}", "arguments", list, "configure_kwargs",
                                   "working_directory", json_string(working));
    g_autofree char *text = json_dumps(datum, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENSURE_ASCII);
    if (!text)
        return g_strdup("");
    /* Python writes the digits of an escape in lower case. */
    for (char *at = text; (at = strchr(at, '\\')); at += 2)
        for (int digit = 2; at[1] == 'u' && digit < 6; digit++)
            at[digit] = g_ascii_tolower(at[digit]);
    return g_base64_encode((const guchar *)text, strlen(text));
}

static void clear_if_stale(const char *path)
{
    /* Anyone can put anything in this folder, a FIFO included. */
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return;
    json_auto_t *info = json_load_file(path, 0, NULL);
    const char *version = json_string_value(json_object_get(info, "version"));
    json_int_t pid = json_integer_value(json_object_get(info, "pid"));
    if (version && g_str_has_prefix(version, VERSION_PREFIX) && pid > 0 &&
        kill((pid_t)pid, 0) != 0 && errno == ESRCH)
        unlink(path);
}

static void prepare_folder(const char *directory)
{
    /* All users share it. The sticky bit keeps each from removing another's files. */
    if (mkdir(directory, 0700) == 0)
        chmod(directory, 01777);
    g_autoptr(GDir) files = g_dir_open(directory, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        clear_if_stale(path);
    }
}

/* The notebook reads every file in the folder, so the draft lies outside it. Returns an errno. */
static int write_whole(const char *path, const json_t *info)
{
    g_autofree char *draft = g_build_filename(temporary_folder(), ".tbserve-XXXXXX", NULL);
    int fd = mkstemp(draft);
    if (fd < 0)
        return errno;
    int error = json_dumpfd(info, fd, JSON_INDENT(4)) == 0 && rename(draft, path) == 0 ? 0 : errno;
    close(fd);
    if (error)
        unlink(draft);
    return error;
}

char *notebook_announce(const site *here, int port, char **arguments)
{
    g_autofree char *directory = g_build_filename(temporary_folder(), ".tensorboard-info", NULL);
    prepare_folder(directory);
    g_autofree char *key = cache_key(arguments);
    json_auto_t *info = json_pack(
        "{ss sI si si ss ss ss ss}", "version", VERSION_PREFIX TBSERVE_VERSION, "start_time",
        (json_int_t)(g_get_real_time() / G_USEC_PER_SEC), "pid", getpid(), "port", port,
        "path_prefix", here->path_prefix, "logdir", here->logdir, "db", "", "cache_key", key);
    g_autofree char *path = g_strdup_printf("%s/pid-%d.info", directory, getpid());
    int error = write_whole(path, info);
    if (error)
        terminal_complain("cannot write %s (%s), so %%tensorboard will not find this server", path,
                          g_strerror(error));
    return error ? NULL : g_steal_pointer(&path);
}

void notebook_withdraw(char *path)
{
    if (path)
        unlink(path);
    g_free(path);
}
