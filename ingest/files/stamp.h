/* What stat says of a file or folder, to tell whether it has changed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

typedef struct {
    dev_t device;
    ino_t inode;
} file_identity;

typedef struct {
    file_identity identity;
    uint64_t size;
    int64_t modified_ns;
} file_stamp;

static inline file_stamp stamp_of(const struct stat *status)
{
    return (file_stamp){{status->st_dev, status->st_ino},
                        (uint64_t)status->st_size,
                        (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 +
                                  (uint64_t)status->st_mtim.tv_nsec)};
}

static inline bool identities_equal(file_identity a, file_identity b)
{
    return a.device == b.device && a.inode == b.inode;
}

static inline bool stamps_equal(file_stamp a, file_stamp b)
{
    return identities_equal(a.identity, b.identity) && a.size == b.size &&
           a.modified_ns == b.modified_ns;
}

static inline double stamp_modified(file_stamp stamp)
{
    return (double)stamp.modified_ns / 1e9;
}

/* On the clock of file times and wall times. */
static inline double seconds_now(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

static inline double stamp_age(file_stamp stamp)
{
    return seconds_now() - stamp_modified(stamp);
}

/* Some file systems count time in steps of up to two seconds. A change soon after such a stamp
 * was taken may leave it as it is. */
static inline bool stamp_is_fresh(file_stamp stamp)
{
    return ABS(stamp_age(stamp)) < 2.5;
}
