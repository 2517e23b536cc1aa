/* Runs the checks, and explains the runs that have nothing to draw. */
#include "store/findings/diagnose.h"

#include "store/findings/checks.h"

typedef struct {
    unsigned kinds; /* A bit for each data_kind. */
    const source *newest_events, *marker, *profile, *empty_profile, *unsupported_profile;
    bool has_broken_file;
} contents;

static contents survey(const run *checked)
{
    contents found = {0};
    for (size_t i = 0; i < checked->series->len; i++)
        found.kinds |= 1U << ((series *)checked->series->pdata[i])->key.kind;
    for (size_t i = 0; i < checked->sources->len; i++) {
        const source *file = source_at(checked, i);
        found.has_broken_file |= file->facts.read_error || file->facts.is_starved ||
                                 file->facts.foreign || file->facts.damaged.places ||
                                 file->facts.oversized.places || file->facts.tail == TAIL_DAMAGED;
        if (file->facts.role == ROLE_MARKER)
            found.marker = file;
        else if (file->facts.role == ROLE_UNSUPPORTED_PROFILE)
            found.unsupported_profile = file;
        else if (file->facts.role == ROLE_PROFILE)
            *(file->facts.profile_is_empty ? &found.empty_profile : &found.profile) = file;
        else if (!found.newest_events || file->facts.modified > found.newest_events->facts.modified)
            found.newest_events = file;
    }
    return found;
}

static bool has_data(const contents *found)
{
    return found->kinds || found->profile;
}

/* The names of all runs that lie above one with data. */
static GHashTable *parents_of_data(const store *data)
{
    GHashTable *parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < data->runs->len; i++) {
        const run *child = data->runs->pdata[i];
        contents found = survey(child);
        if (!has_data(&found))
            continue;
        g_hash_table_add(parents, g_strdup("."));
        for (const char *slash = child->name; (slash = strchr(slash, '/')); slash++) {
            int length = (int)(slash - child->name);
            g_hash_table_add(parents, g_strndup(child->name, (size_t)length));
            g_hash_table_add(parents,
                             g_strdup_printf("%.*s/.", length, child->name)); /* A named root. */
        }
    }
    return parents;
}

static void report_no_data(GPtrArray *findings, const run *checked, const source *newest,
                           double now)
{
    finding what = {"no_data_yet", SEVERITY_WARNING, .run = checked->name, .path = newest->path};
    what.fix = "Writers hold data back for up to 120 s: call `writer.flush()` or `writer.close()`, "
               "or pass `SummaryWriter(flush_secs=10)` in PyTorch, "
               "`tf.summary.create_file_writer(logdir, flush_millis=10000)` in TensorFlow. Check "
               "too that training has reached its logging interval (`log_every_n_steps`, "
               "`logging_steps`).";
    g_autofree char *age = describe_age(now - newest->facts.modified);
    findings_add(findings, &what,
                 "Run \"%s\" has no data yet: its event files are empty or hold only a header, "
                 "last written %s ago.",
                 checked->name, age);
}

static void check_profiles(GPtrArray *findings, const run *checked, const contents *found)
{
    finding what = {"profile_empty", has_data(found) ? SEVERITY_NOTE : SEVERITY_WARNING,
                    .run = checked->name};
    char *how_to_record =
        "Run at least one training step while the profiler is on: "
        "`tf.keras.callbacks.TensorBoard(logdir, profile_batch=(10, 20))` in TensorFlow, "
        "`prof.step()` inside `torch.profiler.profile(...)` in PyTorch.";
    if (found->marker) {
        bool has_capture = found->profile || found->unsupported_profile;
        what.path = found->marker->path;
        what.cause = has_capture;
        what.fix = has_capture ? "The marker is harmless and may be deleted." : how_to_record;
        findings_add(findings, &what,
                     "Run \"%s\" has a .profile-empty marker. TensorFlow's profiler writes it "
                     "before any capture so that the folder counts as a run; it never holds data "
                     "and does not mean that profiling failed. %s",
                     checked->name,
                     found->profile ? "A profile with data lies beside it."
                     : has_capture  ? "A profile lies beside it, in a format tbserve does not read."
                                    : "No profile with data lies beside it.");
    }
    if (found->empty_profile) {
        what.path = found->empty_profile->path;
        what.cause = 2;
        what.fix = how_to_record;
        findings_add(findings, &what, "The profile %s holds no operations.", what.path);
    }
    if (found->unsupported_profile && !found->profile) {
        what = (finding){"profile_unsupported", SEVERITY_NOTE, .run = checked->name,
                         .path = found->unsupported_profile->path};
        what.fix = "Open it with the tensorboard-plugin-profile of its TensorFlow version, or "
                   "record it again to get an .xplane.pb file.";
        findings_add(findings, &what, "The profile %s is in a format that tbserve does not read.",
                     what.path);
    }
}

static void report_no_scalars(GPtrArray *findings, const run *checked, const contents *found,
                              bool others_have_scalars)
{
    g_autoptr(GString) held = g_string_new(found->profile ? ", a profile" : "");
    for (data_kind kind = 0; kind < KIND_COUNT; kind++)
        if (found->kinds & 1U << kind)
            g_string_append_printf(held, ", %s", kind_label(kind));
    finding what = {"no_scalars", others_have_scalars ? SEVERITY_NOTE : SEVERITY_WARNING,
                    .run = checked->name};
    what.fix = "Each kind that can be shown has a tab on the page. To log a scalar: "
               "`writer.add_scalar(\"loss\", loss, step)` in PyTorch, "
               "`tf.summary.scalar(\"loss\", loss, step=step)` in TensorFlow.";
    findings_add(findings, &what, "Run \"%s\" has no scalars. It has: %s.", checked->name,
                 held->str + strlen(", "));
}

GPtrArray *store_diagnose(store *data, const char *only_run, double now)
{
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GHashTable) parents = NULL;

    pthread_rwlock_rdlock(&data->lock);
    for (size_t i = 0; !only_run && i < data->path_findings->len; i++) {
        const finding *stored = data->path_findings->pdata[i];
        findings_add(findings, stored, "%s", stored->message);
    }
    for (size_t i = 0; i < data->runs->len; i++) {
        const run *checked = data->runs->pdata[i];
        if (only_run && !g_str_equal(checked->name, only_run))
            continue;
        check_files(findings, checked, now);
        /* Until every file is in, an absence proves nothing. */
        if (data->status.loading)
            continue;
        check_series(findings, checked);

        contents found = survey(checked);
        check_profiles(findings, checked, &found);
        if (has_data(&found) && !(found.kinds & 1U << KIND_SCALARS))
            report_no_scalars(findings, checked, &found, data->status.series > 0);
        if (has_data(&found) || !found.newest_events || found.has_broken_file)
            continue;
        if (!parents)
            parents = parents_of_data(data);
        if (!g_hash_table_contains(parents, checked->name))
            report_no_data(findings, checked, found.newest_events, now);
    }
    pthread_rwlock_unlock(&data->lock);
    return findings_merge(findings);
}
