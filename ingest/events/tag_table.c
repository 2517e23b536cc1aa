#include "ingest/events/tag_table.h"

#include "ingest/events/crc32c.h"
#include "store/name.h"
#include "store/source.h"

static guint hash_span(const void *key)
{
    const span *bytes = key;
    return crc32c(bytes->at, span_size(*bytes));
}

static gboolean spans_equal(const void *a, const void *b)
{
    return span_equals(*(const span *)a, *(const span *)b);
}

static void free_entry(void *entry)
{
    g_ref_string_release(((tag_entry *)entry)->name);
    g_free(entry);
}

tag_table *tag_table_new(void)
{
    tag_table *table = g_new0(tag_table, 1);
    table->entries = g_hash_table_new_full(hash_span, spans_equal, free_entry, NULL);
    return table;
}

void tag_table_free(tag_table *unused)
{
    g_hash_table_unref(unused->entries);
    g_free(unused);
}

tag_entry *tag_table_intern(tag_table *table, span bytes)
{
    tag_entry *entry = g_hash_table_lookup(table->entries, &bytes);
    if (entry)
        return entry;
    size_t size = span_size(bytes);
    if (size > LONGEST_TAG_BYTES || g_hash_table_size(table->entries) >= MOST_TAGS_IN_FILE)
        return NULL;
    entry = g_malloc0(sizeof *entry + size);
    memcpy(entry->copy, bytes.at, size);
    entry->bytes = (span){entry->copy, entry->copy + size};
    entry->name = name_from_bytes(bytes.at, size);
    entry->declared = KIND_NO_METADATA;
    g_hash_table_add(table->entries, entry);
    return entry;
}

static void inherit(tag_table *table, span tag, data_kind kind)
{
    tag_entry *told = tag_table_intern(table, tag);
    if (!told)
        return;
    told->inherited = kind;
    told->has_inherited = true;
}

tag_table *tag_table_renew(const tag_table *previous)
{
    tag_table *renewed = tag_table_new();
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, previous->entries);
    for (tag_entry *entry; g_hash_table_iter_next(&entries, (void **)&entry, NULL);)
        if (entry->has_inherited)
            inherit(renewed, entry->bytes, entry->inherited);
    return renewed;
}

static data_kind first_declared(GHashTable *firsts, const tag_entry *entry)
{
    const tag_entry *first = g_hash_table_lookup(firsts, entry);
    return first ? first->declared : KIND_NO_METADATA;
}

static tag_table *correct(const tag_table *table, GHashTable *firsts)
{
    tag_table *corrected = tag_table_new();
    bool was_wrong = false;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, table->entries);
    for (tag_entry *entry; g_hash_table_iter_next(&entries, (void **)&entry, NULL);) {
        if (!entry->assumed_kinds)
            continue;
        data_kind kind = first_declared(firsts, entry);
        inherit(corrected, entry->bytes, kind);
        was_wrong |= entry->assumed_kinds != 1U << kind;
    }
    if (!was_wrong)
        g_clear_pointer(&corrected, tag_table_free);
    return corrected;
}

void tag_tables_check_assumptions(tag_table *const *tables, size_t count, tag_table **corrected)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(hash_span, spans_equal);
    for (size_t i = count; i-- > 0;) {
        GHashTableIter entries;
        g_hash_table_iter_init(&entries, tables[i]->entries);
        for (tag_entry *entry; g_hash_table_iter_next(&entries, (void **)&entry, NULL);)
            if (entry->declared != KIND_NO_METADATA)
                g_hash_table_add(firsts, entry);
    }
    for (size_t i = 0; i < count; i++)
        if (tables[i]->has_assumptions)
            corrected[i] = correct(tables[i], firsts);
}
