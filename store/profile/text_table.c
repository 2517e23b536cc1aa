#include "store/profile/text_table.h"

#include <stdbool.h>

enum {
    STORAGE_BLOCK_BYTES = 16 << 10,
    BYTES_PER_ENTRY = 40,
};

text_table text_table_new(void)
{
    return (text_table){g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new(),
                        g_string_chunk_new(STORAGE_BLOCK_BYTES)};
}

void text_table_clear(text_table *unused)
{
    g_clear_pointer(&unused->index_by_text, g_hash_table_unref);
    g_clear_pointer(&unused->texts, g_ptr_array_unref);
    g_clear_pointer(&unused->storage, g_string_chunk_free);
}

uint32_t text_table_index(text_table *table, const char *text)
{
    void *index;
    if (g_hash_table_lookup_extended(table->index_by_text, text, NULL, &index))
        return GPOINTER_TO_UINT(index);
    char *kept = g_string_chunk_insert(table->storage, text);
    g_hash_table_insert(table->index_by_text, kept, GUINT_TO_POINTER(table->texts->len));
    g_ptr_array_add(table->texts, kept);
    table->bytes += strlen(text) + BYTES_PER_ENTRY;
    return table->texts->len - 1;
}
