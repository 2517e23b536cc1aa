#include "store/profile/verdict.h"

#include <math.h>

/* Compute is the work itself. Anything else bounds a step once it takes this much of it. */
#define BOUNDING_SHARE 0.25
#define STRAGGLING_SHARE 0.1

static const profile_verdict BY_INPUT = {
    "input", "Bound by input.",
    "Load in parallel and ahead of time: `DataLoader(num_workers=8, pin_memory=True)` in PyTorch, "
    "`map(..., num_parallel_calls=AUTOTUNE).prefetch(AUTOTUNE)` in tf.data. Cache decoded "
    "samples, and keep the data on a local disk."};
static const profile_verdict BY_COMPUTE = {
    "compute", "Bound by compute.",
    "Only cheaper operations will help: start with the longest in the table, and try mixed "
    "precision or a compiler (`torch.compile`, `jit_compile=True`)."};
static const profile_verdict BY_COMMUNICATION = {
    "communication", "Bound by communication.",
    "Compare the ranks: if one waits much less than the rest, they are waiting for it. Otherwise "
    "accumulate gradients over more samples, send them in 16 bits, and check the interconnect."};
static const profile_verdict BY_UPDATE = {
    "compute", "Bound by compute, in the update after the backward pass.",
    "Try a fused optimiser, and a larger batch or accumulated gradients for fewer updates."};
static const profile_verdict BY_COPIES = {"copies", "Bound by memory copies.",
                                          "Keep tensors on the device. Copy batches from pinned "
                                          "memory with `non_blocking=True`, in their "
                                          "smallest type."};
static const profile_verdict BY_UNRECORDED = {
    "host", "Bound by the host, mostly in code that is not recorded (Other).",
    "Look for logging, sleeps and plain Python between operations: `with_stack=True` records them "
    "in "
    "PyTorch, and `python_tracer_level=1` in TensorFlow."};
static const profile_verdict BY_HOST = {
    "host", "Bound by the host.",
    "Give each operation more to do with a larger batch, fuse small ones (`torch.compile`, "
    "`tf.function`, `jax.jit`), and keep `.item()` and printing out of the step."};

char *verdict_duration(double microseconds)
{
    double size = fabs(microseconds), unit = size >= 1e6 ? 1e6 : size >= 1e3 ? 1e3 : 1;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.4g", microseconds / unit);
    return g_strconcat(digits, unit > 1e3 ? " s" : unit > 1 ? " ms" : " µs", NULL);
}

const char *verdict_part_label(const profile *held, step_part part)
{
    static const char *const OF_STEPS[] = {"Compute", "Memory copies", "Communication",
                                           "Input",   "Host",          "Other"};
    static const char *const OF_ITERATIONS[PART_COUNT] = {
        [PART_COMPUTE] = "FP to BP",
        [PART_COMMUNICATION] = "Iteration Refresh",
        [PART_INPUT] = "Data Aug Bound",
    };
    return (held->has_iterations ? OF_ITERATIONS : OF_STEPS)[part];
}

static profile_verdict cannot_tell(char *why, const char *advice)
{
    return (profile_verdict){"unknown", why, advice};
}

static profile_verdict judge(const profile_scope *scope)
{
    const profile *held = scope->held;
    const double *parts = scope->mean.parts;
    if (!held->has_operations && !(scope->count && scope->steps[0].has_parts))
        return cannot_tell("This capture holds no operations.",
                           "Run at least one whole training step while the profiler is on.");
    if (!scope->count)
        return cannot_tell("This capture cannot tell: it has operations' durations, but no times.",
                           "Add the step_trace, op_summary or kernel_details file of the same "
                           "export, as the profiler wrote it.");
    if (!scope->kept)
        return cannot_tell("No step lies in this range.", "Choose other steps.");
    if (!held->has_steps)
        return cannot_tell(
            "This capture cannot tell: it marks no steps, so it may be mostly start-up.",
            "Mark each step: `prof.step()` in PyTorch, "
            "`tf.profiler.experimental.Trace(\"train\", step_num=n, _r=1)` in "
            "TensorFlow, `jax.profiler.StepTraceAnnotation(\"train\", step_num=n)`.");
    if (!(parts[PART_COMPUTE] > 0) && !(parts[PART_COMMUNICATION] > 0))
        return cannot_tell("This capture cannot tell: it records no compute within its steps.",
                           held->has_iterations
                               ? "Set `fp_point` and `bp_point` in the profiling options."
                               : "Record the device's activity too, over several steps.");

    /* Without an AllReduce, an iteration's refresh is the optimiser's own work. */
    double communication =
        held->has_iterations && !(scope->mean.reduce > 0) ? 0 : fmax(parts[PART_COMMUNICATION], 0);
    double input = fmax(parts[PART_INPUT], 0), host = parts[PART_HOST] + parts[PART_OTHER];
    double greatest = fmax(fmax(input, communication), fmax(host, parts[PART_MEMORY]));
    if (!(greatest >= BOUNDING_SHARE * scope->mean.duration))
        return parts[PART_COMMUNICATION] > parts[PART_COMPUTE] && held->has_iterations ? BY_UPDATE
                                                                                       : BY_COMPUTE;
    if (greatest == parts[PART_MEMORY])
        return BY_COPIES;
    if (greatest == input || greatest == communication)
        return greatest == input ? BY_INPUT : BY_COMMUNICATION;
    if (!held->has_host && !scope->steps[0].has_parts)
        return cannot_tell("The device is often idle, and this capture cannot tell whether for "
                           "input or for the host.",
                           "Record the host's activity too.");
    return parts[PART_OTHER] > parts[PART_HOST] ? BY_UNRECORDED : BY_HOST;
}

profile_verdict verdict_of(const profile_scope *scope)
{
    profile_verdict made = judge(scope);
    GString *summary = g_string_new(made.summary);
    g_autofree char *length = verdict_duration(scope->mean.duration);
    bool has_length = scope->kept && scope->mean.duration > 0;
    if (has_length && !scope->held->has_steps)
        g_string_append_printf(summary, " It lasts %s", length);
    else if (has_length && scope->kept == 1)
        g_string_append_printf(summary, " The one step takes %s", length);
    else if (has_length)
        g_string_append_printf(summary, " The mean of %zu steps is %s", scope->kept, length);
    const char *separator = ": ";
    for (step_part part = 0; has_length && part < PART_COUNT; part++) {
        double percent = 100 * scope->mean.parts[part] / scope->mean.duration;
        if (!(percent >= 0.5))
            continue;
        g_string_append_printf(summary, "%s%s %.0f%%", separator,
                               verdict_part_label(scope->held, part), percent);
        separator = ", ";
    }
    made.summary = g_string_free(g_string_append(summary, has_length ? "." : ""), false);
    return made;
}

double verdict_own_time(const profile_step *step)
{
    return step->duration - fmax(step->parts[PART_COMMUNICATION], 0);
}

bool verdict_communicates(const profile_step *means, size_t count)
{
    while (count && !(means[count - 1].parts[PART_COMMUNICATION] > 0))
        count--;
    return count;
}

int verdict_straggler(const profile_step *means, size_t count)
{
    int slowest = -1;
    double most = 0, second = 0;

    for (size_t i = 0; i < count; i++) {

        double own = verdict_own_time(&means[i]);
        if (own > most)
            slowest = (int)i;
        second = own > most ? most : fmax(second, own);
        most = fmax(most, own);
    }
    return verdict_communicates(means, count) && second > 0 &&
                   most - second > STRAGGLING_SHARE * means[slowest].duration
               ? slowest
               : -1;
}
