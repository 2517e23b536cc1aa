/* A file of the format that its first byte picks, through its reader and the analysis. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const NAMES[] = {"trace.json",     "host.xplane.pb",
                                        "op_summary.csv", "op_statistic.csv",
                                        "step_trace.csv", "step_trace_time.csv"};
    static const char *const QUERIES[] = {
        "/api/v1/profile", "/api/v1/profile?step_min=2", "/api/v1/profile/operations?type=gemm",
        "/api/v1/profile/ranks", "/api/v1/profile/timeline?pixels=50"};
    if (!size)
        return 0;
    fuzzed_site target;
    fuzzed_site_init(&target);
    fuzzed_site_load(&target, NAMES[*data % G_N_ELEMENTS(NAMES)], data + 1, size - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(QUERIES); i++)
        fuzzed_site_ask(&target, QUERIES[i]);
    fuzzed_site_clear(&target);
    return 0;
}
