#include "server/answers/digest.h"

json_t *digest_get(digest *kept, store *data, data_kind kind, digest_step *add)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&kept->lock);
    store_status before = store_get_status(data);
    g_autoptr(GPtrArray) listed = store_list_series(data, &(series_query){kind});
    uint64_t version = store_version_of(data, listed, before);
    if (kept->made && kept->version == version)
        return json_deep_copy(kept->made);

    json_decref(kept->made);
    kept->made = json_object();
    kept->version = version;
    for (size_t s = 0; s < listed->len; s++) {
        const series_key *key = series_key_of(listed->pdata[s]);
        g_autoptr(GArray) locations = store_locate(data, listed->pdata[s], &ALL_STEPS);
        for (size_t i = 0; i < locations->len; i++) {
            g_auto(stored_value) read =
                payload_read(&g_array_index(locations, location, i), key->tag, kind);
            if (read.value)
                add(kept->made, key, &read);
            else
                kept->version = 0; /* The file may be readable next time. */
        }
    }
    return json_deep_copy(kept->made);
}

void digest_clear(digest *unused)
{
    g_clear_pointer(&unused->made, json_decref);
}
