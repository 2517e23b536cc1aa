#include "store/location.h"

static void clear_location(void *unused)
{
    g_ref_string_release(((location *)unused)->file);
}

GArray *locations_new(void)
{
    GArray *locations = g_array_new(false, false, sizeof(location));
    g_array_set_clear_func(locations, clear_location);
    return locations;
}

void locations_append(GArray *locations, const view *seen, char *file)
{
    view_reader reader = {.view = seen};
    location added = {.offset = UINT64_MAX};
    for (point next; view_reader_peek(&reader, &next); reader.index++) {
        uint64_t packed = (uint64_t)next.value, offset = packed / (MOST_SAMPLES + 1);
        added = (location){next.step,
                           next.wall_time,
                           g_ref_string_acquire(file),
                           offset,
                           (unsigned)(packed % (MOST_SAMPLES + 1)),
                           offset == added.offset ? added.ordinal + 1 : 0};
        g_array_append_val(locations, added);
    }
}

unsigned locations_most_samples(const view *seen)
{
    unsigned most = 0;
    point_block block;
    for (size_t p = 0; p < seen->pieces->len; p++) {
        piece_decode(view_piece(seen, p), COLUMN_VALUE, &block);
        for (size_t i = 0; i < block.count; i++)
            most = MAX(most, (unsigned)((uint64_t)block.value[i] % (MOST_SAMPLES + 1)));
    }
    return most;
}

void locations_thin(GArray *locations, uint64_t most)
{
    if (locations->len <= most)
        return;
    location *all = (location *)(void *)locations->data;
    for (size_t i = 0; i < most; i++) {
        size_t from = evenly_spaced(i, most, locations->len);
        location kept = all[from];
        all[from] = all[i];
        all[i] = kept;
    }
    g_array_set_size(locations, (guint)most);
}
