/* The memory that loaded data may take. Reads charge it as they go; safe on any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /* The program, and its threads' buffers. */
    BUDGET_BASE_BYTES = 16 << 20,
    /* Up to here any number of reads may run at once. Beyond it the first load reads one file at
     * a time, so that the newest get the memory, and files are rewritten a few at a time. */
    BUDGET_AMPLE_PERCENT = 33,
    BUDGET_REWRITES_PERCENT = 2,
    /* Backlogs stop early, so that the runs being written can go on growing. */
    BUDGET_BACKLOG_PERCENT = 90,
    /* They resume only when that is worth a read. */
    BUDGET_RESUME_PERCENT = 80,
};

typedef struct {
    uint64_t limit;
    atomic_uint_fast64_t held;    /* By the store. */
    atomic_uint_fast64_t reading; /* By reads that are not yet committed. */
} memory_budget;

/* How far one read may go. */
typedef struct {
    memory_budget *budget;
    unsigned percent;
    /* What is held for the file, and will go when this read replaces it. The read takes that much
     * uncharged, or the other reads would find the file counted twice. */
    uint64_t credit;
} allowance;

static inline bool allowance_has_room(allowance allowed)
{
    const memory_budget *budget = allowed.budget;
    /* A commit lowers `reading` before it raises `held`, so this order counts nothing twice. */
    uint64_t held = budget->held;
    return held + budget->reading <
           (budget->limit - BUDGET_BASE_BYTES) / 100 * allowed.percent + allowed.credit;
}
