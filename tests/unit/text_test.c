#include "server/answers/text.h"
#include "store/name.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

Test(number, reads_back_as_the_same_float)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    for (int round = 0; round < 50000; round++) {
        double value = round % 2 ? double_of(random_bits(random)) : (float)(round - 9000) / 8;
        if (!isfinite(value))
            continue;
        char text[NUMBER_BYTES + 1];
        *number_write_double(text, value) = '\0';
        cr_assert(bits_of(strtod(text, NULL)) == bits_of(value) && strpbrk(text, ".e"), "%s", text);
    }
}

Test(csv_cell, never_starts_a_formula)
{
    static const char *const CASES[][2] = {
        {"loss", "loss"},     {"=1+1", "'=1+1"},       {"-log p", "'-log p"},
        {" @x", "' @x"},      {"'quoted", "''quoted"}, {"a,\"b\"", "\"a,\"\"b\"\"\""},
        {"a;=1", "\"a;=1\""}, {"+a,b", "\"'+a,b\""},   {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        text_csv_cell(out, "", CASES[i][0]);
        cr_expect_str_eq(out->str, CASES[i][1]);
    }
}

Test(name, is_utf8_and_never_shared_by_different_bytes)
{
    static const uint8_t ALPHABET[] = {0xef, 0xbf, 0xbd, 0xff, 'F', 'E', 0};
    g_autoptr(GHashTable) names =
        g_hash_table_new_full(g_str_hash, g_str_equal, (GDestroyNotify)g_ref_string_release, NULL);
    for (size_t size = 0, count = 1; size <= 6; size++, count *= sizeof ALPHABET) {
        for (size_t code = 0; code < count; code++) {
            uint8_t bytes[6];
            for (size_t i = 0, rest = code; i < size; i++, rest /= sizeof ALPHABET)
                bytes[i] = ALPHABET[rest % sizeof ALPHABET];
            char *name = name_from_bytes(bytes, size);
            if (!g_utf8_validate(name, -1, NULL) || !g_hash_table_add(names, name))
                cr_assert_fail("size %zu, code %zu", size, code);
        }
    }
}
