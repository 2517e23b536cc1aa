#include "tests/fuzz/harness.h"

#include "ingest/files/tail.h"
#include "ingest/profiles/cache.h"
#include "store/commit.h"
#include "store/name.h"

#include <sys/time.h>

enum {
    MOST_BYTES = 64 << 20,
    LONGEST_ANSWER_BYTES = 1 << 20,
};

void fuzzed_site_init(fuzzed_site *made)
{
    *made = (fuzzed_site){{.data = store_new(true),
                           .profiles = profile_cache_new(MOST_BYTES, NULL, NULL),
                           .digests = made->digests,
                           .logdir = "",
                           .resolved_logdir = "",
                           .window_title = "",
                           .path_prefix = ""}};
}

void fuzzed_site_clear(fuzzed_site *unused)
{
    for (data_kind kind = 0; kind < KIND_COUNT; kind++)
        digest_clear(&unused->digests[kind]);
    profile_cache_free(unused->site.profiles);
    store_free(unused->site.data);
}

void fuzzed_site_load(fuzzed_site *target, const char *name, const void *bytes, size_t size)
{
    g_autofree char *path = g_canonicalize_filename(name, g_get_tmp_dir());
    g_assert(g_file_set_contents_full(path, size ? bytes : "", (gssize)size,
                                      G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    /* Or a file that is cut off would be waited for. */
    g_assert(utimes(path, (struct timeval[]){{1}, {1}}) == 0);
    file_tail tail;
    tail_init(&tail, path, capture_format_of(name) ? ROLE_PROFILE : ROLE_EVENTS);
    tail_context context = {.largest_record = MOST_BYTES, .memory = &(memory_budget){MOST_BYTES}};
    source_update *update;
    tail_read(&tail, &context, UINT64_MAX, &update);
    g_autoptr(GRefString) run = name_from_path("run");
    g_autoptr(GRefString) stored_path = name_from_path(path);
    store_begin(target->site.data);
    store_put_source(target->site.data, run, stored_path, update);
    store_finish_loading(target->site.data);
    store_commit(target->site.data);
    tail_clear(&tail);
}

void fuzzed_site_answer(const route *chosen, request *asked)
{
    asked->kind = chosen->kind;
    g_autoptr(answer) reply = chosen->answer(asked);
    answer_fill(reply, LONGEST_ANSWER_BYTES);
    if (reply->produce || !g_str_equal(reply->content_type, TYPE_JSON))
        return;
    json_error_t problem;
    json_auto_t *parsed = json_loadb(reply->body->str, reply->body->len, JSON_ALLOW_NUL, &problem);
    if (!parsed && json_error_code(&problem) != json_error_stack_overflow)
        g_error("%s is not JSON: %s", chosen->path, problem.text);
}

void fuzzed_site_ask(fuzzed_site *target, const char *query)
{
    g_auto(GStrv) words = g_strsplit_set(query, "?=&", -1);
    g_autoptr(request) asked = request_new(&target->site);
    for (char **pair = words + 1; *pair; pair += 2)
        request_add(asked, pair[0], pair[1], strlen(pair[1]));
    fuzzed_site_answer(routes_find(words[0]), asked);
}

bool fuzz_next_piece(span *input, span *part)
{
    uint16_t size;
    if (!wire_fixed(input, &size, sizeof size))
        return false;
    *part = (span){input->at, input->at + MIN(size, span_size(*input))};
    input->at = part->end;
    return true;
}
