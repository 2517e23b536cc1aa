/* Numbers distinct texts in order of arrival. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    GHashTable *index_by_text;
    GPtrArray *texts;
    GStringChunk *storage;
    size_t bytes; /* Roughly, with the table's own. */
} text_table;

text_table text_table_new(void);
void text_table_clear(text_table *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(text_table, text_table_clear)

/* A new text gets the next index. */
uint32_t text_table_index(text_table *table, const char *text);

static inline const char *text_table_at(const text_table *table, size_t index)
{
    return table->texts->pdata[index];
}
