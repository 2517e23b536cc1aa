#include "server/cli/token.h"

#include "server/cli/account.h"
#include "server/cli/commands.h"
#include "server/cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RANDOM_BYTES = 24,
    LONGEST_TOKEN = 255,
};

static char *make_token(void)
{
    uint8_t bytes[RANDOM_BYTES];
    /* Kernels before 3.17, as in CentOS 7, have only the device. */
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes) {
        int fd = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
        if (read(fd, bytes, sizeof bytes) != sizeof bytes) {
            terminal_complain("there is no source of randomness for a token; set TBSERVE_TOKEN");
            exit(EXIT_FAILURE);
        }
        close(fd);
    }
    GString *token = g_string_new(NULL);
    for (size_t i = 0; i < sizeof bytes; i++)
        g_string_append_printf(token, "%02x", bytes[i]);
    return g_string_free(token, false);
}

/* NULL, with errno, unless the file is this user's secret. */
static char *read_token(const char *path)
{
    char text[LONGEST_TOKEN + 1] = "";
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    bool is_secret = fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
                     !(status.st_mode & 077) && read(fd, text, LONGEST_TOKEN) > 0 &&
                     *g_strstrip(text);
    close(fd);
    errno = EPERM;
    return is_secret ? g_strdup(text) : NULL;
}

/* Servers that start at once, on any hosts that share the folder, end up with the same token. */
static void store_token(const char *directory, const char *path, const char *token)
{
    g_autofree char *draft = g_build_filename(directory, ".token-XXXXXX", NULL);
    int fd = g_mkdir_with_parents(directory, 0700) == 0 ? mkstemp(draft) : -1;
    if (fd < 0)
        return;
    bool written = dprintf(fd, "%s\n", token) > 0;
    if (close(fd) == 0 && written && link(draft, path) != 0 && errno != EEXIST)
        (void)rename(draft, path);
    int error = errno;
    unlink(draft);
    errno = error;
}

char *token_get(bool *is_kept)
{
    const char *given = g_getenv("TBSERVE_TOKEN"), *state = g_getenv("XDG_STATE_HOME");
    *is_kept = true;
    if (given && *given)
        return g_strdup(given);
    g_autofree char *directory =
        state && g_path_is_absolute(state)
            ? g_build_filename(state, "tbserve", NULL)
            : g_build_filename(account_home(), ".local/state/tbserve", NULL);
    g_autofree char *path = g_build_filename(directory, "token", NULL);
    char *kept = read_token(path);
    if (kept)
        return kept;
    if (errno == EPERM && unlink(path) == 0)
        terminal_complain("%s was empty or open to others, so there is a new token", path);
    g_autofree char *fresh = make_token();
    store_token(directory, path, fresh);
    int error = errno;
    kept = read_token(path);
    *is_kept = kept;
    if (!kept)
        terminal_complain("cannot keep a token in %s (%s); set TBSERVE_TOKEN for one that lasts",
                          path, g_strerror(error));
    return kept ? kept : g_steal_pointer(&fresh);
}

int command_token(char **arguments)
{
    if (arguments[1]) {
        puts("Usage: tbserve token\n\nPrints the token that your servers ask of other users and "
             "machines.");
        return g_str_equal(arguments[1], "--help") ? EXIT_SUCCESS : EXIT_USAGE;
    }
    bool is_kept;
    g_autofree char *token = token_get(&is_kept);
    return is_kept && puts(token) >= 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
