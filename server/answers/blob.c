#include "server/answers/blob.h"

#include "server/answers/text.h"
#include "store/name.h"

/* Two files of a run may have a value of one step at one offset, but not at one time too. */
typedef struct {
    int64_t step;
    double wall_time;
    uint64_t offset;
    uint32_t ordinal;
    uint16_t sample, kind;
    /* The run and the tag follow, each ended by a NUL. */
} key_head;

void blob_write_key(GString *out, const item *one, size_t sample)
{
    key_head head = {one->where->step,    one->where->wall_time, one->where->offset,
                     one->where->ordinal, (uint16_t)sample,      (uint16_t)one->key->kind};
    g_autoptr(GString) bytes = g_string_new_len((const char *)&head, sizeof head);
    g_string_append_len(bytes, one->key->run, (gssize)strlen(one->key->run) + 1);
    g_string_append(bytes, one->key->tag);
    g_autofree char *text = g_base64_encode((const guchar *)bytes->str, bytes->len + 1);
    text[strcspn(text, "=")] = '\0';
    text_add(out, g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_'));
}

static GBytes *read_sample(store *data, const key_head *head, char *run, char *tag)
{
    g_autoptr(GPtrArray) runs = name_array(run);
    g_autoptr(GPtrArray) tags = name_array(tag);
    g_autoptr(GPtrArray) listed = store_list_series(data, &(series_query){head->kind, runs, tags});
    g_autoptr(GArray) locations =
        listed->len ? store_locate(data, listed->pdata[0], &(point_filter){head->step, head->step})
                    : NULL;
    for (size_t i = 0; locations && i < locations->len; i++) {
        const location *where = &g_array_index(locations, location, i);
        if (where->offset == head->offset && where->ordinal == head->ordinal &&
            !(where->wall_time < head->wall_time || where->wall_time > head->wall_time)) {
            g_auto(stored_value) read = payload_read(where, tag, head->kind);
            return payload_sample(&read, head->kind, head->sample);
        }
    }
    return NULL;
}

static GBytes *fetch(store *data, const char *key)
{
    g_autofree char *text = g_strconcat(key, &"==="[3 - (4 - strlen(key) % 4) % 4], NULL);
    gsize size;
    g_autofree char *bytes =
        (char *)g_base64_decode(g_strdelimit(g_strdelimit(text, "-", '+'), "_", '/'), &size);
    key_head head;
    if (size <= sizeof head || bytes[size - 1])
        return NULL;
    memcpy(&head, bytes, sizeof head);
    char *run = bytes + sizeof head, *tag = run + strlen(run) + 1;
    bool is_whole = tag < bytes + size && (head.kind == KIND_IMAGES || head.kind == KIND_AUDIO);
    return is_whole ? read_sample(data, &head, run, tag) : NULL;
}

/* Only types that cannot run script. What the writer claims is not asked. */
static const char *content_type(const GString *body)
{
    static const struct {
        size_t offset;
        const char *magic, *type;
    } TYPES[] = {
        {0, "\x89PNG", "image/png"}, {0, "\xff\xd8\xff", "image/jpeg"}, {0, "GIF8", "image/gif"},
        {0, "BM", "image/bmp"},      {8, "WEBP", "image/webp"},         {8, "WAVE", "audio/wav"},
        {0, "OggS", "audio/ogg"},    {0, "fLaC", "audio/flac"},         {0, "ID3", "audio/mpeg"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (body->len > TYPES[i].offset &&
            g_str_has_prefix(body->str + TYPES[i].offset, TYPES[i].magic))
            return TYPES[i].type;
    return "application/octet-stream";
}

answer *blob_answer(request *asked)
{
    const char *key = request_text(asked, "blob_key", request_text(asked, "imageId", ""));
    g_autoptr(GBytes) sample = fetch(asked->site->data, key);
    if (!sample) {
        request_fail(asked, *key ? 404 : 400,
                     "blob_key names no image or clip; its file may have changed");
        return answer_error(asked);
    }
    answer *reply = answer_new(NULL);
    g_string_append_len(reply->body, g_bytes_get_data(sample, NULL),
                        (gssize)g_bytes_get_size(sample));
    reply->content_type = content_type(reply->body);
    return reply;
}
