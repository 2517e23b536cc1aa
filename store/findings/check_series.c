/* Findings about what a run has logged. Each names the first tag affected and counts the rest. */
#include "store/findings/checks.h"

#include "store/name.h"
#include "store/supersede.h"

#include <inttypes.h>
#include <math.h>

enum {
    TAGS_NAMED = 3,
};

typedef struct {
    GPtrArray *tags; /* NULL while there are none. */
    uint64_t points;
    const segment *first, *other;
    point at;
    const char *tag_at;
} evidence;

/* Returns whether this is the first. */
static bool note(evidence *found, const series *member, const segment *part)
{
    bool is_first = !found->tags;
    if (is_first) {
        found->tags = g_ptr_array_new();
        found->first = part;
    }
    if (is_first || found->tags->pdata[found->tags->len - 1] != member->key.tag)
        g_ptr_array_add(found->tags, member->key.tag);
    return is_first;
}

/* Frees the evidence's tags. The caller frees the list. */
static char *take_tag_list(evidence *found)
{
    g_autoptr(GPtrArray) tags = g_steal_pointer(&found->tags);
    return name_list(tags, TAGS_NAMED);
}

static bool has_non_finite(const point_stats *stats)
{
    return value_stats_finite(&stats->values) < stats->values.count;
}

/* Superseded points do not count: resuming from before a divergence cures it. */
static bool find_non_finite(const segment *part, point *found)
{
    g_autoptr(view) served = view_of_segment(part);
    point_block block;
    for (size_t p = 0; p < served->pieces->len; p++) {
        if (!has_non_finite(&view_piece(served, p)->chunk->stats))
            continue;
        piece_decode(view_piece(served, p), COLUMNS_ALL, &block);
        for (size_t i = 0; i < block.count; i++) {
            *found = point_block_at(&block, i);
            if (!isfinite(found->value))
                return true;
        }
    }
    return false;
}

typedef struct {
    evidence superseded, constant_step, shared_tag, non_finite, skipped[KIND_COUNT];
    const segment *mesh;
} run_evidence;

static void examine_scalars(run_evidence *found, const series *member, size_t index)
{
    const segment *part = segment_at(member, index);
    if (point_stats_step_is_constant(&part->stats))
        note(&found->constant_step, member, part);

    const segment *previous = index ? segment_at(member, index - 1) : NULL;
    if (previous && previous->stats.time_high > 0 &&
        !segment_ended_before(previous, part->source) && note(&found->shared_tag, member, previous))
        found->shared_tag.other = part;

    point at;
    evidence *earliest = &found->non_finite;
    if (has_non_finite(&part->stats) && find_non_finite(part, &at) &&
        (note(earliest, member, part) || at.step < earliest->at.step)) {
        earliest->at = at;
        earliest->tag_at = member->key.tag;
        earliest->first = part;
    }
}

static void examine(run_evidence *found, const series *member)
{
    data_kind kind = member->key.kind;
    for (size_t i = 0; i < member->segments->len; i++) {
        const segment *part = segment_at(member, i);
        if (kind_is_skipped(kind)) {
            note(&found->skipped[kind], member, part);
            found->skipped[kind].points += segment_count(part);
        } else if (part->superseded) {
            note(&found->superseded, member, part);
            found->superseded.points += part->superseded;
        }
        if (kind == KIND_SCALARS)
            examine_scalars(found, member, i);
        if (kind == KIND_MESH)
            found->mesh = part;
    }
}

static finding about(const run *checked, const evidence *found, const char *code, severity level)
{
    return (finding){
        .code = code, .severity = level, .run = checked->name, .path = found->first->source->path};
}

static void report_superseded(GPtrArray *findings, const run *checked, evidence *found)
{
    finding what = about(checked, found, "superseded", SEVERITY_NOTE);
    what.fix = "Nothing is lost: the page draws them faintly, and superseded=1 returns them. If "
               "these are separate experiments, give each a folder of its own.";
    g_autofree char *tags = take_tag_list(found);
    findings_add(findings, &what,
                 "Run \"%s\" was restarted: %" PRIu64 " points of %s are superseded by %s%s.",
                 checked->name, found->points, tags,
                 checked->sources->len > 2 ? "later files, such as " : "",
                 found->first->superseded_by->path);
}

static void report_constant_step(GPtrArray *findings, const run *checked, evidence *found)
{
    finding what = about(checked, found, "constant_step", SEVERITY_WARNING);
    what.fix = "Pass the step: `writer.add_scalar(tag, value, global_step=step)` in PyTorch, "
               "`tf.summary.scalar(tag, value, step=step)` in TensorFlow.";
    g_autofree char *tags = take_tag_list(found);
    findings_add(findings, &what,
                 "Run \"%s\" logs %s at one step only: %" PRIu64 " points at step %" PRId64 ".",
                 checked->name, tags, segment_count(found->first), found->first->stats.step_low);
}

static void report_shared_tag(GPtrArray *findings, const run *checked, evidence *found)
{
    finding what = about(checked, found, "shared_tag", SEVERITY_WARNING);
    what.fix = "All points are kept, so the curves are mixed. Log from one rank (`if rank == 0:`) "
               "or give each its own folder. If this is a resumed run, check the hosts' clocks.";
    g_autofree char *tags = take_tag_list(found);
    findings_add(findings, &what, "In run \"%s\", files that overlap in time write %s: %s and %s.",
                 checked->name, tags, found->first->source->path, found->other->source->path);
}

static void report_non_finite(GPtrArray *findings, const run *checked, evidence *found)
{
    finding what = about(checked, found, "non_finite", SEVERITY_WARNING);
    what.fix = "If training diverged, lower the learning rate or clip gradients. "
               "`torch.autograd.set_detect_anomaly(True)` or "
               "`tf.debugging.enable_check_numerics()` finds the operation.";

    bool several = found->tags->len > 1;
    g_autofree char *tags = take_tag_list(found);
    findings_add(findings, &what, "In run \"%s\", \"%s\" became %s at step %" PRId64 "%s%s.",
                 checked->name, found->tag_at, isnan(found->at.value) ? "NaN" : "infinite",
                 found->at.step, several ? "; tags with such values: " : "", several ? tags : "");
}

static void report_skipped(GPtrArray *findings, const run *checked, evidence *found, data_kind kind)
{
    finding what = about(checked, found, "skipped_values", SEVERITY_NOTE);
    what.cause = (int)kind;
    what.fix = "To chart a value, log it as one number: `writer.add_scalar(tag, x.item(), step)` "
               "in PyTorch, `tf.summary.scalar(tag, x, step=step)` in TensorFlow.";
    g_autofree char *tags = take_tag_list(found);
    findings_add(findings, &what, "Run \"%s\" has %s: %" PRIu64 " skipped, under %s.",
                 checked->name, kind_label(kind), found->points, tags);
}

void check_series(GPtrArray *findings, const run *checked)
{
    run_evidence found = {0};
    for (size_t i = 0; i < checked->series->len; i++)
        examine(&found, checked->series->pdata[i]);
    if (found.mesh)
        findings_add_not_shown(
            findings, (finding){.run = checked->name, .path = found.mesh->source->path}, "mesh");
    if (found.superseded.tags)
        report_superseded(findings, checked, &found.superseded);
    if (found.constant_step.tags)
        report_constant_step(findings, checked, &found.constant_step);
    if (found.shared_tag.tags)
        report_shared_tag(findings, checked, &found.shared_tag);
    if (found.non_finite.tags)
        report_non_finite(findings, checked, &found.non_finite);
    for (data_kind kind = 0; kind < KIND_COUNT; kind++)
        if (found.skipped[kind].tags)
            report_skipped(findings, checked, &found.skipped[kind], kind);
}
