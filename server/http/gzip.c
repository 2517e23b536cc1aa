#include "server/http/gzip.h"

#include "server/answers/text.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    MEMORY_LEVEL = 8,
    PART_BYTES = 64 << 10,
};

typedef struct {
    answer *plain;
    z_stream stream;
} compression;

/* Runs deflate or inflate over all of the stream's input. */
static void pump(z_stream *stream, int (*convert)(z_stream *, int), int flush, GString *out)
{
    do {
        stream->next_out = (Bytef *)text_reserve(out, PART_BYTES);
        stream->avail_out = PART_BYTES;
        convert(stream, flush);
        text_commit(out, (char *)stream->next_out);
    } while (stream->avail_out == 0);
}

static bool produce(void *state, GString *out)
{
    compression *job = state;
    answer_fill(job->plain, PART_BYTES);
    job->stream.next_in = (const Bytef *)job->plain->body->str;
    job->stream.avail_in = (uInt)job->plain->body->len;
    pump(&job->stream, deflate, job->plain->produce ? Z_NO_FLUSH : Z_FINISH, out);
    g_string_truncate(job->plain->body, 0);
    return job->plain->produce != NULL;
}

static void free_compression(void *state)
{
    compression *unused = state;
    deflateEnd(&unused->stream);
    answer_free(unused->plain);
    g_free(unused);
}

answer *gzip_answer(answer *plain)
{
    compression *job = g_new0(compression, 1);
    job->plain = plain;
    /* Digits gain little from a longer search, which would take twice the time. */
    if (deflateInit2(&job->stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory");
    return answer_streamed(plain->content_type, produce, job, free_compression);
}

void gzip_unpack(const unsigned char *gzipped, size_t size, GString *out)
{
    z_stream stream = {.next_in = gzipped, .avail_in = (uInt)size};
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK)
        g_error("out of memory");
    pump(&stream, inflate, Z_NO_FLUSH, out);
    inflateEnd(&stream);
}
