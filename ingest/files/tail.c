#include "ingest/files/tail.h"

#include "ingest/profiles/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    LONG_READ_BYTES = 1 << 20,
    IDENTIFYING_BYTES = 4096,
    WRITE_IN_FLIGHT_US = 20000,
};

void tail_init(file_tail *tail, const char *path, file_role role)
{
    *tail = (file_tail){
        .path = g_strdup(path),
        .facts = {.role = role, .start = INFINITY},
        .probes = probes_new(),
        .tags = tag_table_new(),
    };
}

void tail_clear(file_tail *tail)
{
    g_free(tail->path);
    probes_clear(&tail->probes);
    tag_table_free(tail->tags);
    g_clear_pointer(&tail->corrected_tags, tag_table_free);
}

typedef enum {
    CHANGE_NONE,
    CHANGE_APPENDED,
    CHANGE_REWRITTEN,
} change;

static bool is_cut_short_by_full_disk(const source_facts *facts, int fd)
{
    struct statvfs disk;
    return facts->tail != TAIL_NONE && fstatvfs(fd, &disk) == 0 && disk.f_blocks && !disk.f_bavail;
}

static int find_change(const file_tail *tail, int fd, file_stamp now, change *found)
{
    bool grew = now.size > tail->stamp.size, same_stamp = stamps_equal(now, tail->stamp);
    uint64_t reread_at = tail->position.reread_at;
    *found = CHANGE_REWRITTEN;
    if (!tail->was_read || tail->corrected_tags || (!grew && !same_stamp) ||
        !identities_equal(now.identity, tail->stamp.identity) ||
        (reread_at && now.size >= reread_at))
        return 0;

    bool may_be_filled_in = tail->position.tail != TAIL_NONE || tail->position.damaged.places;
    bool same = true;
    if (grew || tail->stamp_may_hide_change || may_be_filled_in || tail->facts.read_error) {
        int error = probes_verify(&tail->probes, fd, &same);
        if (error)
            return error;
    }
    bool facts_outdated = tail->facts.read_error || tail->facts.is_starved ||
                          tail->facts.disk_full != is_cut_short_by_full_disk(&tail->facts, fd);
    if (same)
        *found = grew || facts_outdated ? CHANGE_APPENDED : CHANGE_NONE;
    return 0;
}

static foreign_format identify(record_reader *reader)
{
    size_t size = MIN(reader->file_size, IDENTIFYING_BYTES);
    const char *head = (const char *)record_reader_fetch(reader, 0, size);
    if (!head || size < 2)
        return FOREIGN_NONE;
    if (g_strstr_len(head, (gssize)size, "git-lfs"))
        return FOREIGN_GIT_LFS;
    if (memcmp(head, "\x1f\x8b", 2) == 0)
        return FOREIGN_GZIP;
    if (!memchr(head, 0, size) && size > 2)
        return FOREIGN_TEXT;
    return reader->position.tail == TAIL_DAMAGED ? FOREIGN_BINARY : FOREIGN_NONE;
}

static void note_position(source_facts *facts, record_reader *reader)
{
    const record_position *position = &reader->position;
    facts->damaged = position->damaged;
    facts->oversized = position->oversized;
    facts->tail = position->tail;
    facts->tail_offset = position->offset;
    facts->foreign = position->offset ? FOREIGN_NONE : identify(reader);
    facts->disk_full = is_cut_short_by_full_disk(facts, reader->fd);
}

/* Returns 0 or an errno. After an error, the update still holds what was read, except that half
 * of a rewritten file never replaces what was loaded. */
static int read_events(file_tail *tail, record_reader *reader, const tail_context *context,
                       source_update *update)
{
    bool restart = update->replaces;
    tag_table *tags = restart ? g_steal_pointer(&tail->corrected_tags) : tail->tags;
    if (!tags)
        tags = tag_table_renew(tail->tags);
    if (!restart)
        reader->position = tail->position;

    /* This doubles the kernel's read-ahead. */
    if (reader->file_size - reader->position.offset > LONG_READ_BYTES)
        posix_fadvise(reader->fd, 0, 0, POSIX_FADV_SEQUENTIAL);
    probe_set probes = probes_open(reader, restart ? NULL : &tail->probes);
    bool is_live = !context->is_first_load && !tail->facts.is_starved;
    allowance allowed = {context->memory, is_live ? 100 : context->backlog_percent,
                         restart ? tail->bytes_held : 0};
    uint64_t taken = event_load(reader, tags, allowed, update);
    probes_close(&probes, reader);
    note_position(&update->facts, reader);

    bool is_starved = update->facts.is_starved;
    if (restart && (reader->error ? tail->facts.records
                                  : is_starved && update->facts.records < tail->facts.records)) {
        tag_table_free(tags);
        probes_clear(&probes);
        g_array_set_size(update->segments, 0);
        *update = (source_update){
            .facts = tail->facts, .charged = update->charged, .segments = update->segments};
        update->facts.is_starved = is_starved;
        tail->was_read = false;
        return reader->error;
    }
    if (restart)
        tag_table_free(tail->tags);
    tail->bytes_held = taken + (restart ? 0 : tail->bytes_held);
    tail->tags = tags;
    tail->position = reader->position;
    probes_clear(&tail->probes);
    tail->probes = probes;
    return reader->error;
}

static source_update *read_change(file_tail *tail, tail_context *context, int fd, file_stamp now,
                                  change found)
{
    source_update *update = source_update_new();
    update->replaces = found == CHANGE_REWRITTEN;
    update->facts = update->replaces ? (source_facts){.role = tail->facts.role, .start = INFINITY}
                                     : tail->facts;
    update->facts.size = now.size;
    update->facts.modified = stamp_modified(now);
    tail->was_read = true;

    int error = 0;
    if (tail->facts.role == ROLE_PROFILE) {
        update->facts.profile_is_empty = capture_is_empty(tail->path, now.size);
    } else if (tail->facts.role != ROLE_UNSUPPORTED_PROFILE) {
        g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(file_range));
        record_reader reader = {.fd = fd,
                                .gaps = gaps,
                                .file_size = now.size,
                                .largest_record = context->largest_record,
                                .progress = &context->bytes_read,
                                .cancelled = &context->cancelled};
        error = read_events(tail, &reader, context, update);
        record_reader_clear(&reader);
    }
    /* A file that shrank during the read is no fault: it is about to be read again. */
    tail->was_read &= error != ENODATA;
    update->facts.read_error = error == ENODATA ? 0 : error;
    update->real_path = g_ref_string_new(tail->path);
    tail->stamp = now;
    tail->facts = update->facts;
    return update;
}

static source_update *report_error(file_tail *tail, int error)
{
    /* A file that has gone is about to be dropped by its folder. */
    if (error == ENOENT || error == tail->facts.read_error)
        return NULL;
    struct stat status;
    if (stat(tail->path, &status) == 0) {
        tail->facts.owner = status.st_uid;
        tail->facts.mode = status.st_mode;
        tail->facts.modified = stamp_modified(stamp_of(&status));
    }
    tail->facts.read_error = error;
    source_update *update = source_update_new();
    update->facts = tail->facts;
    return update;
}

static int take_stamp(const file_tail *tail, int fd, bool may_wait, file_stamp *now)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    *now = stamp_of(&status);
    /* A write moves the mtime before the size. Caught between the two, it looks like a rewrite. */
    if (may_wait && tail->was_read && now->size == tail->stamp.size &&
        now->modified_ns != tail->stamp.modified_ns &&
        ABS(stamp_age(*now)) < WRITE_IN_FLIGHT_US / 1e6) {
        g_usleep(WRITE_IN_FLIGHT_US);
        if (fstat(fd, &status) != 0)
            return errno;
        *now = stamp_of(&status);
    }
    return S_ISREG(status.st_mode) ? 0 : ENOENT;
}

bool tail_read(file_tail *tail, tail_context *context, uint64_t budget, source_update **update)
{
    *update = NULL;
    /* Opening, unlike stat, makes NFS ask its server. O_NONBLOCK is in case it is now a FIFO. */
    int fd = open(tail->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    file_stamp now = {0};
    change found = CHANGE_NONE;
    int error = fd < 0 ? errno : take_stamp(tail, fd, budget == UINT64_MAX, &now);
    if (!error)
        error = find_change(tail, fd, now, &found);

    bool affordable = found == CHANGE_NONE || budget == UINT64_MAX ||
                      (found == CHANGE_APPENDED && now.size - tail->position.offset <= budget);
    if (error) {
        *update = report_error(tail, error);
    } else if (affordable) {
        tail->stamp_may_hide_change = stamp_is_fresh(now);
        if (found != CHANGE_NONE)
            *update = read_change(tail, context, fd, now, found);
    }
    if (fd >= 0)
        close(fd);
    return error || affordable;
}
