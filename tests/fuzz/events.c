/* Any events with good checksums, through the loader and every kind's decoder. */
#include "tests/fuzz/harness.h"
#include "tests/support/event_writer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const QUERIES[] = {
        "/api/v1/scalars?superseded=1",
        "/api/v1/summary",
        "/api/v1/chart?buckets=3",
        "/api/v1/aggregate",
        "/api/v1/diagnosis",
        "/api/v1/media?kind=histograms",
        "/api/v1/media?kind=images",
        "/api/v1/media?kind=audio",
        "/api/v1/media?kind=text",
        "/api/v1/media?kind=pr_curves",
        "/api/v1/hparams",
        "/api/v1/layouts",
        "/api/v1/graph",
        "/data/plugin/timeseries/tags",
        "/data/plugin/hparams/experiment?request={}",
        "/data/plugin/hparams/session_groups?request={\"allowedStatuses\":[0,1],\"sliceSize\":9}",
    };
    g_autoptr(GByteArray) file = g_byte_array_new();
    span input = {data, data + size};
    for (span part; fuzz_next_piece(&input, &part);)
        write_record(file, part.at, span_size(part));
    fuzzed_site target;
    fuzzed_site_init(&target);
    fuzzed_site_load(&target, "events.out.tfevents", file->data, file->len);
    for (size_t i = 0; i < G_N_ELEMENTS(QUERIES); i++)
        fuzzed_site_ask(&target, QUERIES[i]);
    fuzzed_site_clear(&target);
    return 0;
}
