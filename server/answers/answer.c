#include "server/answers/answer.h"

#include "server/answers/json.h"

answer *answer_new(const char *content_type)
{
    answer *made = g_new(answer, 1);
    *made = (answer){.status = 200, .content_type = content_type, .body = g_string_new(NULL)};
    return made;
}

answer *answer_streamed(const char *content_type, answer_producer *produce, void *state,
                        GDestroyNotify free_state)
{
    answer *made = answer_new(content_type);
    made->produce = produce;
    made->state = state;
    made->free_state = free_state;
    return made;
}

answer *answer_json(json_t *value)
{
    answer *made = answer_new(TYPE_JSON);
    json_write(made->body, "", value);
    json_decref(value);
    return made;
}

answer *answer_error(const request *failed)
{
    answer *made = answer_json(json_pack("{ss}", "error", failed->error));
    made->status = failed->error_status;
    return made;
}

void answer_fill(answer *reply, size_t bytes)
{
    while (reply->produce && reply->body->len < bytes)
        if (!reply->produce(reply->state, reply->body))
            reply->produce = NULL;
}

void answer_free(answer *unused)
{
    if (unused->state)
        unused->free_state(unused->state);
    if (unused->body)
        g_string_free(unused->body, true);
    g_free(unused);
}
