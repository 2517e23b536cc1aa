/* glibc extends a thread's heap with one system call for each page, which would take a tenth of the
 * time to load many files. This has it grow in large steps. */
#pragma once

#include <stddef.h>

enum {
    HEAP_FOR_TINY_FILE = 4 << 10,
    HEAP_STEP = 768 << 10,
};

/* Call before this thread makes small allocations of about that many bytes, up to HEAP_STEP. */
void heap_expect(size_t bytes);
