#include "store/profile/profile.h"

#include <inttypes.h>

#define SEPARATOR "\x1f"

static void clear_lane(void *unused)
{
    g_array_unref(((profile_lane *)unused)->spans);
}

profile *profile_new(void)
{
    profile *made = g_atomic_rc_box_new0(profile);
    *made = (profile){
        .rank = PROFILE_NONE,
        .devices = g_ptr_array_new_with_free_func(g_free),
        .steps = g_array_new(false, false, sizeof(profile_step)),
        .types = g_array_new(false, false, sizeof(op_type)),
        .lanes = g_array_new(false, false, sizeof(profile_lane)),
        .given = g_array_new(false, false, sizeof(given_figures)),
        .step_keys = g_array_new(false, false, sizeof(step_key)),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .type_keys = text_table_new(),
        .details = text_table_new(),
        .step_names = text_table_new(),
        .names = text_table_new(),
        .has_times = true,
    };
    g_array_set_clear_func(made->lanes, clear_lane);
    profile_detail(made, "", "");
    profile_step_index(made, (step_key){PROFILE_NONE, PROFILE_NONE});
    return made;
}

static void clear_profile(void *memory)
{
    profile *unused = memory;
    g_ptr_array_unref(unused->devices);
    g_ptr_array_unref(unused->notes);
    GArray *arrays[] = {unused->steps, unused->types, unused->lanes, unused->given,
                        unused->step_keys};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    text_table_clear(&unused->type_keys);
    text_table_clear(&unused->details);
    text_table_clear(&unused->step_names);
    text_table_clear(&unused->names);
}

profile *profile_ref(profile *shared)
{
    return g_atomic_rc_box_acquire(shared);
}

void profile_unref(profile *shared)
{
    g_atomic_rc_box_release_full(shared, clear_profile);
}

profile *profile_outline(const profile *whole)
{
    profile *outline = profile_new();
    g_ptr_array_unref(outline->devices);
    g_array_unref(outline->steps);
    outline->devices = g_ptr_array_ref(whole->devices);
    outline->steps = g_array_ref(whole->steps);
    outline->rank = whole->rank;
    outline->has_steps = whole->has_steps;
    outline->has_host = whole->has_host;
    outline->has_operations = whole->has_operations;
    outline->has_iterations = whole->has_iterations;
    outline->may_end_in_stub = whole->may_end_in_stub;
    return outline;
}

size_t profile_bytes(const profile *held)
{
    enum {
        BYTES_PER_LANE = 200
    };
    return held->span_count * sizeof(profile_span) + held->steps->len * sizeof(profile_step) +
           held->types->len * sizeof(op_type) + held->given->len * sizeof(given_figures) +
           (size_t)held->lanes->len * BYTES_PER_LANE + held->type_keys.bytes + held->details.bytes +
           held->step_names.bytes + held->names.bytes;
}

int profile_device(profile *made, const char *name)
{
    guint index;
    if (g_ptr_array_find_with_equal_func(made->devices, name, g_str_equal, &index))
        return (int)index;
    g_ptr_array_add(made->devices, g_strdup(name));
    return (int)made->devices->len - 1;
}

const char *profile_keep_text(profile *made, const char *text)
{
    return text_table_at(&made->names, text_table_index(&made->names, text));
}

uint32_t profile_type(profile *made, op_type type)
{
    const char traits[] = {(char)('a' + type.work), type.on_device ? 'd' : 'h', '\0'};
    g_autofree char *key = g_strconcat(traits, type.core, SEPARATOR, type.name, NULL);
    uint32_t index = text_table_index(&made->type_keys, key);
    if (index == made->types->len) {
        type.name = text_table_at(&made->type_keys, index) + strlen(key) - strlen(type.name);
        type.core = profile_keep_text(made, type.core);
        g_array_append_val(made->types, type);
    }
    return index;
}

uint32_t profile_detail(profile *made, const char *name, const char *shapes)
{
    g_autofree char *key = g_strconcat(name, SEPARATOR, shapes, NULL);
    return text_table_index(&made->details, key);
}

char *profile_split_detail(const profile *held, uint32_t detail, const char **shapes)
{
    const char *key = text_table_at(&held->details, detail);
    *shapes = strrchr(key, *SEPARATOR) + 1;
    return g_strndup(key, (size_t)(*shapes - 1 - key));
}

uint32_t profile_step_index(profile *made, step_key key)
{
    const step_key *keys = (const step_key *)(void *)made->step_keys->data;
    guint count = made->step_keys->len;
    if (count && keys[count - 1].model == key.model && keys[count - 1].number == key.number)
        return count - 1;
    if (count > PROFILE_MOST_STEPS)
        return 0;
    char name[48];
    g_snprintf(name, sizeof name, "%" PRIx64 " %" PRIx64, key.model, key.number);
    uint32_t index = text_table_index(&made->step_names, name);
    if (index == count)
        g_array_append_val(made->step_keys, key);
    return index;
}

uint32_t profile_add_lane(profile *made, const char *name, int device)
{
    profile_lane added = {profile_keep_text(made, name), device,
                          g_array_new(false, false, sizeof(profile_span))};
    return g_array_append_val(made->lanes, added)->len - 1;
}

void profile_add_span(profile *made, uint32_t lane, profile_span added)
{
    g_array_append_val(profile_lane_at(made, lane)->spans, added);
    made->span_count++;
}

void profile_add_note(profile *made, const char *note)
{
    if (!g_ptr_array_find_with_equal_func(made->notes, note, g_str_equal, NULL))
        g_ptr_array_add(made->notes, g_strdup(note));
}
