/* /api/v1/profile/timeline: the lanes of one device and the host, for a screen of some width. */
#include "store/profile/timeline.h"
#include "server/answers/profile/answers.h"

enum {
    MOST_LANES = 48,
    MOST_PIXELS = 8000,
    LONGEST_NAME = 200,
};

static int by_side_then_size(const void *a, const void *b)
{
    const profile_lane *left = *(profile_lane *const *)a, *right = *(profile_lane *const *)b;
    if (left->device != right->device)
        return right->device - left->device;
    return (left->spans->len < right->spans->len) - (left->spans->len > right->spans->len);
}

/* Types are listed once, and blocks refer to them by place. */
typedef struct {
    const profile *held;
    uint32_t *place_of_type; /* One more than the place; 0 until it is listed. */
    json_t *listed;
} type_list;

static uint32_t place_of(type_list *types, uint32_t index)
{
    static const char *const WORKS[] = {"compute",  "memory_copies", "communication", "input",
                                        "operator", "host",          "marker"};
    const op_type *type = profile_type_at(types->held, index);
    if (!types->place_of_type[index]) {
        json_array_append_new(types->listed,
                              json_pack("{so ss}", "name",
                                        json_text(type->name, strnlen(type->name, LONGEST_NAME)),
                                        "work", WORKS[type->work]));
        types->place_of_type[index] = (uint32_t)json_array_size(types->listed);
    }
    return types->place_of_type[index] - 1;
}

static void write_blocks(GString *out, const GArray *blocks, type_list *types, double pixel)
{
    /* Starts need be no finer than a hundredth of a pixel. */
    double scale = pow(10, MIN(ceil(log10(100 / pixel)), 6));
    for (size_t i = 0; i < blocks->len; i++) {
        const timeline_block *block = &g_array_index(blocks, timeline_block, i);
        text_double(out, i ? ",[" : "[", round(block->start * scale) / scale, SPELL_JSON);
        text_double(out, ",", round((block->end - block->start) * 1e3) / 1e3, SPELL_JSON);
        text_count(out, ",", block->longest->depth);
        text_count(out, ",", place_of(types, block->longest->type));
        text_count(out, ",", block->count);
        text_add(out, "]");
    }
}

answer *api_profile_timeline(request *asked)
{
    g_auto(profile_subject) subject = {0};
    if (!subject_open(&subject, asked, "id", false))
        return subject_refusal(asked, &subject);
    const profile *held = subject.held;
    double from = request_number(asked, "from_us", 0),
           to = request_number(asked, "to_us", fmax(held->length, 1));
    double pixel = (to - from) / (double)request_integer(asked, "pixels", 1, MOST_PIXELS, 1000);
    if (!(pixel > 1e-9 && pixel < 1e18))
        request_fail(asked, 400, "to_us must be greater than from_us");
    if (asked->error)
        return answer_error(asked);

    g_autoptr(GPtrArray) lanes = g_ptr_array_new();
    for (size_t i = 0; held->has_times && i < held->lanes->len; i++)
        if (lane_is_seen_with(profile_lane_at(held, i), subject.scope.choice.device) &&
            profile_lane_at(held, i)->spans->len)
            g_ptr_array_add(lanes, profile_lane_at(held, i));
    g_ptr_array_sort(lanes, by_side_then_size);
    g_autofree uint32_t *places = g_new0(uint32_t, held->types->len);
    json_auto_t *listed = json_array();
    answer *reply = answer_new(TYPE_JSON);
    text_count(reply->body, "{\"lane_count\":", lanes->len);
    text_add(reply->body, ",\"lanes\":[");
    for (size_t i = 0; i < MIN(lanes->len, MOST_LANES); i++) {
        const profile_lane *lane = lanes->pdata[i];
        json_auto_t *name = json_name(lane->name);
        g_autoptr(GArray) blocks = timeline_reduce(lane, from, to, pixel);
        json_write(reply->body, i ? ",{\"name\":" : "{\"name\":", name);
        text_add(reply->body, lane->device == PROFILE_HOST ? ",\"device\":false,\"blocks\":["
                                                           : ",\"device\":true,\"blocks\":[");
        write_blocks(reply->body, blocks, &(type_list){held, places, listed}, pixel);
        text_add(reply->body, "]}");
    }
    json_write(reply->body, "],\"types\":", listed);
    text_add(reply->body, "}");
    return reply;
}
