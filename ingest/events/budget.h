/* The memory that loaded data may take. Reads charge it as they go; safe on any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /* The program, and its threads' buffers. */
    BUDGET_BASE_BYTES = 16 << 20,
    /* Beyond this the first load reads one file at a time, so that the newest get the memory. */
    BUDGET_PARALLEL_PERCENT = 45,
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
    return budget->held + budget->reading <
           (budget->limit - BUDGET_BASE_BYTES) / 100 * allowed.percent + allowed.credit;
}
