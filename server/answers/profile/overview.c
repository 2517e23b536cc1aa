/* /api/v1/profiles and /api/v1/profile. */
#include "server/answers/profile/answers.h"
#include "server/answers/selection.h"
#include "store/profile/verdict.h"

#include <inttypes.h>

const char PROFILE_HOW_TO_RECORD[] =
    "# PyTorch\n"
    "from torch.profiler import profile, schedule, tensorboard_trace_handler\n"
    "with profile(schedule=schedule(wait=5, warmup=2, active=5, repeat=1), record_shapes=True,\n"
    "             on_trace_ready=tensorboard_trace_handler(\"runs/my_run\")) as prof:\n"
    "    for batch in loader:\n"
    "        train_step(batch)\n"
    "        prof.step()\n"
    "\n"
    "# TensorFlow\n"
    "model.fit(data, callbacks=[tf.keras.callbacks.TensorBoard(\"runs/my_run\", profile_batch=(10, "
    "20))])\n"
    "\n"
    "# JAX\n"
    "with jax.profiler.trace(\"runs/my_run\"):\n"
    "    for step in range(10):\n"
    "        with jax.profiler.StepTraceAnnotation(\"train\", step_num=step):\n"
    "            state = jax.block_until_ready(train_step(state))\n";

static json_t *describe_capture(const capture *listed)
{
    static const char *const FORMATS[] = {
        [FORMAT_ASCEND] = "ascend", [FORMAT_CHROME] = "chrome", [FORMAT_XPLANE] = "xplane"};
    bool is_kineto = listed->format == FORMAT_CHROME && strstr(listed->id, ".pt.trace.json");
    return json_pack("{ss ss ss sI sf sb sI}", "id", listed->id, "run", listed->run, "format",
                     is_kineto ? "kineto" : FORMATS[listed->format], "bytes",
                     (json_int_t)listed->bytes, "modified", listed->modified, "empty",
                     listed->is_empty, "recording", (json_int_t)listed->recording);
}

answer *api_profiles(request *asked)
{
    g_array_unref(selection_list_runs(asked));
    g_auto(name_filter) runs = name_filter_for_runs(asked);
    g_autoptr(GArray) captures = catalog_list(asked->site->data);
    json_t *listed = json_array();
    for (size_t i = 0; i < captures->len; i++)
        if (name_filter_passes(&runs, g_array_index(captures, capture, i).run))
            json_array_append_new(listed, describe_capture(&g_array_index(captures, capture, i)));
    return subject_answer(asked,
                          json_pack("{so ss? ss}", "profiles", listed, "newest",
                                    catalog_newest(captures), "how_to_record",
                                    PROFILE_HOW_TO_RECORD),
                          "profiles");
}

static const char *const REASONS[] = {
    [STEP_COMPILES] = "the first iteration, which compiles the graph",
    [STEP_IS_STUB] = "a stub, left by stopping the profiler",
    [STEP_OUT_OF_RANGE] = "outside the chosen range",
};

static json_t *list_steps(const profile_scope *scope, size_t limit)
{
    json_t *steps = json_array();
    for (size_t nth = 0, count = MIN(scope->count, limit); nth < count; nth++) {
        size_t index = evenly_spaced(nth, count, scope->count);
        const profile_step *step = &scope->steps[index];
        json_t *row = json_pack("{so so}", "step", json_serial(step->key.number), "start_us",
                                json_microseconds(step->start));
        json_object_update_new(row, subject_step_json(scope->held, step));
        json_object_update_new(row,
                               json_pack("{ss?}", "left_out", REASONS[scope_fate(scope, index)]));
        json_array_append_new(steps, row);
    }
    return steps;
}

static json_t *list_notes(const profile_scope *scope)
{
    json_t *notes = json_names(scope->held->notes);
    for (size_t i = 0; i < scope->models->len; i++) {
        const model_info *other = &g_array_index(scope->models, model_info, i);
        if (other->id != scope->model && other->id != PROFILE_NONE &&
            scope->choice.model == PROFILE_NONE)
            json_array_append_new(
                notes,
                json_sprintf("Model %" PRId64 " is left out: it has %s.", other->id,
                             other->steps == 1 ? "one iteration, as an initialisation graph does"
                                               : "no more iterations than this one"));
    }
    size_t unmeasured = 0;
    for (size_t i = 0; i < scope->count; i++) {
        step_fate fate = scope_fate(scope, i);
        unmeasured += fate == STEP_KEPT && isnan(scope->steps[i].parts[PART_COMPUTE]);
        if (fate == STEP_COMPILES || fate == STEP_IS_STUB)
            json_array_append_new(notes, json_sprintf("%s %" PRId64 " is left out: it is %s.",
                                                      fate == STEP_COMPILES ? "Iteration" : "Step",
                                                      scope->steps[i].key.number, REASONS[fate]));
    }
    if (unmeasured && unmeasured < scope->kept)
        json_array_append_new(
            notes,
            json_sprintf("The parts are of %zu of the %zu iterations; the others record none.",
                         scope->kept - unmeasured, scope->kept));
    return notes;
}

static json_t *describe_scope(const profile_scope *scope, size_t limit)
{
    const profile *held = scope->held;
    json_t *devices = json_names(held->devices), *models = json_array();

    for (size_t i = 0; i < scope->models->len; i++) {
        const model_info *model = &g_array_index(scope->models, model_info, i);
        if (model->id != PROFILE_NONE)
            json_array_append_new(models, json_pack("{sI sI}", "model", (json_int_t)model->id,
                                                    "steps", (json_int_t)model->steps));
    }
    profile_verdict verdict = verdict_of(scope);
    g_autofree char *summary = verdict.summary;
    return json_pack(
        "{s{ss ss ss} so so sO? so so so so so sI so}", "verdict", "bound", verdict.bound,
        "summary", summary, "advice", verdict.advice, "notes", list_notes(scope), "devices",
        devices, "device", json_array_get(devices, (size_t)scope->choice.device), "models", models,
        "model", json_serial(scope->model), "length_us",
        json_microseconds(held->has_times && held->span_count ? held->length : NAN), "parts",
        subject_parts_json(held), "mean", subject_step_json(held, &scope->mean), "step_count",
        (json_int_t)scope->count, "steps", list_steps(scope, limit));
}

answer *api_profile(request *asked)
{
    size_t limit = (size_t)request_integer(asked, "limit", 0, INT64_MAX, INT64_MAX);
    const char *table = request_choice(asked, "table", "ops steps") ? "steps" : "ops";
    bool compares = request_list(asked, "baseline");
    g_auto(profile_subject) subject = {0}, baseline = {0};
    bool is_ready = subject_open(&subject, asked, "id", false);
    if (compares && !subject_open(&baseline, asked, "baseline", false))
        return subject_refusal(asked, &baseline);
    if (!is_ready)
        return subject_refusal(asked, &subject);
    json_t *overview = describe_capture(subject.chosen);
    json_object_update_new(overview, describe_scope(&subject.scope, limit));
    profile_add_ops(overview, &subject.scope, compares ? &baseline.scope : NULL, limit);
    return subject_answer(asked, overview, table);
}
