#include "ingest/machine.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

/* `files` are pairs of a path and its text, up to a NULL. */
static uint64_t memory_with(const char *const *files)
{
    g_autofree char *root = g_dir_make_tmp("tbserve-XXXXXX", NULL);
    for (; *files; files += 2) {
        g_autofree char *path = g_build_filename(root, files[0], NULL);
        g_autofree char *above = g_path_get_dirname(path);
        g_mkdir_with_parents(above, 0700);
        g_file_set_contents(path, files[1], -1, NULL);
    }
    uint64_t bytes = machine_memory(root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return bytes;
}

Test(machine, the_tightest_cgroup_counts)
{
    cr_assert_eq(memory_with((const char *[]){"proc/self/cgroup", "0::/slurm/job/step\n",
                                              "sys/fs/cgroup/slurm/job/step/memory.max", "max\n",
                                              "sys/fs/cgroup/slurm/job/memory.max", "2000\n",
                                              "sys/fs/cgroup/slurm/memory.high", "3000\n", NULL}),
                 2000);
    cr_assert_eq(
        memory_with((const char *[]){"proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1\n",
                                     "sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n",
                                     "sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n", NULL}),
        5000);
    cr_assert(memory_with((const char *[]){NULL}) > 64 << 20);
}
