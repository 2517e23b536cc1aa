#include "ingest/profiles/reading.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    GZIP_BUFFER_BYTES = 128 << 10,
    SMALLEST_BOMB_BYTES = 16 << 20,
};

bool reading_fail(reading *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!job->error)
        job->error = g_strdup_printf("%s %s.", job->path, cause);
    return false;
}

bool reading_open(reading *job, const char *path)
{
    g_clear_pointer(&job->file, gzclose);
    job->earlier_bytes += job->size;
    job->size = job->offset = 0;
    if (!path)
        return true;
    job->path = path;
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return reading_fail(job, "cannot be read: %s", g_strerror(errno));
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || !(job->file = gzdopen(fd, "rb"))) {
        close(fd);
        return reading_fail(job, "is not a regular file");
    }
    job->size = (uint64_t)status.st_size;
    gzbuffer(job->file, GZIP_BUFFER_BYTES);
    return true;
}

bool reading_is_within_limits(reading *job)
{
    if (job->control->cancelled)
        return reading_fail(job, "was not read: the server is stopping");
    if (profile_bytes(job->made) > job->control->most_bytes)
        return reading_fail(job,
                            "needs over the limit of %zu MB in memory; record fewer steps, or "
                            "raise --max_memory",
                            job->control->most_bytes / 1000000);
    if (job->made->devices->len > READING_MOST_DEVICES)
        return reading_fail(job, "has over the limit of %d devices", READING_MOST_DEVICES);
    return !job->error;
}

size_t reading_read(reading *job, void *bytes, size_t room)
{
    if (!reading_is_within_limits(job))
        return 0;
    size_t got = gzfread(bytes, 1, room, job->file);
    uint64_t consumed = (uint64_t)gzoffset(job->file);
    job->offset += got;
    job->control->bytes_read = job->earlier_bytes + consumed;
    int status;
    gzerror(job->file, &status);
    job->is_cut_off = status == Z_BUF_ERROR;
    if (status == Z_ERRNO)
        reading_fail(job, "cannot be read at byte %" PRIu64 ": %s", consumed, g_strerror(errno));
    else if (status != Z_OK)
        reading_fail(job, "is %s near byte %" PRIu64 " of its gzip data",
                     job->is_cut_off ? "cut off, or still being written," : "damaged", consumed);
    else if (job->offset > SMALLEST_BOMB_BYTES && job->offset / READING_MOST_EXPANSION > consumed)
        reading_fail(job, "expands by over the limit of %d times; gunzip it if it is a real trace",
                     READING_MOST_EXPANSION);
    return job->error ? 0 : got;
}

static bool parse_with_exponent(span text, char point, exact_time *time)
{
    g_autofree char *copy = g_strndup((const char *)text.at, span_size(text));
    char *end;
    double value = g_ascii_strtod(g_strdelimit(copy, (char[]){point, 0}, '.'), &end);
    if (end == copy || *end || !(fabs(value) < 1e18))
        return false;
    *time = (exact_time){(int64_t)value, value - trunc(value)};
    return true;
}

bool exact_time_parse(span text, char point, exact_time *time)
{
    enum {
        MOST_DIGITS = 18
    };
    const uint8_t *at = text.at;
    if (!span_size(text))
        return false;
    int64_t whole = 0, fraction = 0, scale = 1;
    for (; at < text.end && g_ascii_isdigit(*at) && at - text.at < MOST_DIGITS; at++)
        whole = 10 * whole + (*at - '0');
    bool has_digits = at > text.at;
    if (at < text.end && *at == (uint8_t)point)
        for (at++; at < text.end && g_ascii_isdigit(*at) && scale < (int64_t)1e15; scale *= 10)
            fraction = 10 * fraction + (*at++ - '0');
    *time = (exact_time){whole, (double)fraction / (double)scale};
    return (has_digits && at == text.end) || parse_with_exponent(text, point, time);
}

double reading_since_origin(reading *job, exact_time time)
{
    if (!job->has_origin)
        job->origin = time.whole;
    job->has_origin = true;
    return (double)(time.whole - job->origin) + time.fraction;
}
