/* Findings about a run's files: unreadable, foreign, damaged, cut short. */
#include "store/findings/checks.h"

#include <inttypes.h>

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
};

char *describe_age(double seconds)
{
    if (seconds < 2 * MINUTE)
        return g_strdup_printf("%.0f s", MAX(seconds, 0));
    if (seconds < 2 * HOUR)
        return g_strdup_printf("%.0f minutes", seconds / MINUTE);
    if (seconds < 2 * DAY)
        return g_strdup_printf("%.0f hours", seconds / HOUR);
    return g_strdup_printf("%.0f days", seconds / DAY);
}

static void check_foreign(GPtrArray *findings, finding where, const source *file)
{
    static const struct {
        const char *what;
        char *fix;
    } FORMATS[] = {
        [FOREIGN_GIT_LFS] = {"a Git LFS pointer", "Fetch the real file with `git lfs pull`."},
        [FOREIGN_GZIP] = {"compressed with gzip", "Unpack it with `gunzip`."},
        [FOREIGN_TEXT] = {"text", "Copy the real file again in binary mode, or rename this one "
                                  "so that its name does not contain \"tfevents\"."},
        [FOREIGN_BINARY] = {"binary data without a single valid record",
                            "Copy the real file again, or unpack it if it is an archive."},
    };
    where.code = "not_an_event_file";
    where.severity = SEVERITY_ERROR;
    where.cause = (int)file->facts.foreign;
    where.fix = FORMATS[file->facts.foreign].fix;
    findings_add(findings, &where, "%s is not an event file: it is %s.", file->path,
                 FORMATS[file->facts.foreign].what);
}

static void check_damage(GPtrArray *findings, finding where, const source *file)
{
    skipped_bytes damaged = file->facts.damaged;
    if (file->facts.tail == TAIL_DAMAGED) {
        if (!damaged.places++)
            damaged.first_offset = file->facts.tail_offset;
        damaged.bytes += file->facts.size - file->facts.tail_offset;
    }
    if (!damaged.places)
        return;
    where.code = "corrupt_records";
    where.fix = "Only the damaged records are lost. Copy the file again if a good copy exists, "
                "and give each writing process a file of its own.";
    findings_add(findings, &where,
                 "%s is damaged in %" PRIu64 " %s, first at offset %" PRIu64 "; %" PRIu64
                 " bytes were skipped and reading went on.",
                 file->path, damaged.places, damaged.places > 1 ? "places" : "place",
                 damaged.first_offset, damaged.bytes);
}

static void check_tail(GPtrArray *findings, finding where, const source *file, double now)
{
    const source_facts *facts = &file->facts;
    double age = now - facts->modified;
    if ((facts->tail != TAIL_HALF_RECORD && facts->tail != TAIL_ZEROS) || age < MINUTE)
        return;
    where.code = "incomplete_tail";
    where.severity = age < DAY ? SEVERITY_WARNING : SEVERITY_NOTE;
    where.cause = facts->disk_full;
    where.fix = facts->disk_full
                    ? "Free some space on that disk, then restart the writer."
                    : "If the writer is alive, call writer.flush(). If it was killed or a copy "
                      "was cut short, everything before that offset is loaded.";
    g_autofree char *untouched = describe_age(age);
    findings_add(findings, &where, "%s ends in %s at offset %" PRIu64 ", untouched for %s.%s",
                 file->path, facts->tail == TAIL_ZEROS ? "zeros" : "half a record",
                 facts->tail_offset, untouched, facts->disk_full ? " Its disk is full." : "");
}

static void check_limit(GPtrArray *findings, finding where, const source *file)
{
    const skipped_bytes *oversized = &file->facts.oversized;
    if (!oversized->places)
        return;
    where.code = "limit_reached";
    where.fix = "Log smaller values, or raise --max_record_mb. A record may also take only a "
                "quarter of --max_memory.";
    findings_add(findings, &where,
                 "%s has %" PRIu64 " %s over the size limit, first at offset %" PRIu64 "; %" PRIu64
                 " bytes were skipped and the rest is loaded.",
                 file->path, oversized->places, oversized->places > 1 ? "records" : "record",
                 oversized->first_offset, oversized->bytes);
}

static void check_tags(GPtrArray *findings, finding where, const source *file)
{
    if (!file->facts.unnamed_values)
        return;
    where.code = "limit_reached";
    where.cause = 1;
    where.fix = "Keep the step, and anything else that changes, out of the tag.";
    findings_add(findings, &where,
                 "%s has over %d tags, or one of over %d bytes; %" PRIu64
                 " values under such tags were skipped and the rest is loaded.",
                 file->path, MOST_TAGS_IN_FILE, LONGEST_TAG_BYTES, file->facts.unnamed_values);
}

static void report_starved(GPtrArray *findings, finding where)
{
    where.code = "limit_reached";
    where.severity = SEVERITY_ERROR;
    where.fix = "Raise --max_memory, or load fewer runs with --include or --exclude. The most "
                "recent runs were loaded first.";
    findings_add(findings, &where, "Run \"%s\" is incomplete: loading stopped at the memory limit.",
                 where.run);
}

void check_files(GPtrArray *findings, const run *checked, double now)
{
    for (size_t i = 0; i < checked->sources->len; i++) {
        const source *file = source_at(checked, i);
        finding where = {.severity = SEVERITY_WARNING, .run = checked->name, .path = file->path};
        if (file->facts.read_error) {
            where.severity = SEVERITY_ERROR;
            findings_add_unreadable(findings, where, file->facts.read_error, file->facts.owner,
                                    file->facts.mode);
        } else if (file->facts.is_starved) {
            report_starved(findings, where);
        } else if (file->facts.foreign) {
            check_foreign(findings, where, file);
        } else {
            check_damage(findings, where, file);
            check_tail(findings, where, file, now);
            check_limit(findings, where, file);
            check_tags(findings, where, file);
        }
    }
}
