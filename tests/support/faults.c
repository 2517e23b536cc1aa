/* Preloaded to make system calls fail. A fault is on while the folder $FAULTS has its file:
 *
 *   pread, open     Event files, and paths with "locked" in them, fail with the file's errno.
 *   watch           inotify has no watches left.
 *   netlink         The kernel does not tell sockets' owners.
 *   hang            Reading event files blocks.
 *   slow            Opening a path with "slow" in it blocks.
 *   stats           Every path given to stat or fstatat is appended to this file. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static int open_fault(const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("FAULTS"), name);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags);
}

/* Returns the fault's errno, or 0 if it is off. */
static int fault(const char *name)
{
    char text[16] = "";
    int fd = open_fault(name, O_RDONLY);
    if (fd < 0)
        return 0;
    ssize_t size = read(fd, text, sizeof text - 1);
    close(fd);
    return size > 0 ? (int)strtol(text, NULL, 10) : 0;
}

static int fail(int error)
{
    errno = error;
    return -1;
}

static void log_stat(const char *path)
{
    int fd = open_fault("stats", O_WRONLY | O_APPEND);
    if (fd >= 0) {
        dprintf(fd, "%s\n", path);
        close(fd);
    }
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ssize_t pread(int fd, void *buffer, size_t size, off_t offset)
{
    while (fault("hang"))
        usleep(10000);
    int error = fault("pread");
    return error ? fail(error) : REAL(pread)(fd, buffer, size, offset);
}

int open(const char *path, int flags, ...)
{
    while (strstr(path, "slow") && fault("slow"))
        usleep(10000);
    int error = strstr(path, "tfevents") || strstr(path, "locked") ? fault("open") : 0;
    return error ? fail(error) : (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
}

int inotify_add_watch(int fd, const char *path, uint32_t mask)
{
    return fault("watch") ? fail(ENOSPC) : (int)syscall(SYS_inotify_add_watch, fd, path, mask);
}

int socket(int family, int type, int protocol)
{
    return family == AF_NETLINK && fault("netlink")
               ? fail(EPROTONOSUPPORT)
               : (int)syscall(SYS_socket, family, type, protocol);
}

int stat(const char *path, struct stat *status)
{
    log_stat(path);
    return REAL(stat)(path, status);
}

int fstatat(int fd, const char *path, struct stat *status, int flags)
{
    log_stat(path);
    return REAL(fstatat)(fd, path, status, flags);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
