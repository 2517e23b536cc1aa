#include "server/http/assets.h"
#include "server/http/gzip.h"
#include "server/http/routes.h"

#include <criterion/criterion.h>

static void check_parameters(const route *checked, const json_t *described)
{
    g_auto(GStrv) accepted = g_strsplit(checked->parameters, " ", -1);
    cr_expect_eq(json_array_size(described), g_strv_length(accepted), "%s", checked->path);
    for (size_t i = 0; i < json_array_size(described); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(described, i), "name"));
        cr_expect(g_strv_contains((const char *const *)accepted, name), "%s: %s", checked->path,
                  name);
    }
}

Test(openapi, describes_exactly_the_route_table)
{
    const asset *file = assets_find("/api/v1/openapi.json");
    g_autoptr(GString) text = g_string_new(NULL);
    gzip_unpack(file->gzipped, (size_t)(file->gzipped_end - file->gzipped), text);
    json_auto_t *document = json_loads(text->str, 0, NULL);
    const json_t *paths = json_object_get(document, "paths");

    size_t ours = 0;
    for (const route *checked = routes_all(); checked->path; checked++) {
        if (g_str_has_prefix(checked->path, "/data/"))
            continue;
        const json_t *described = json_object_get(paths, checked->path);
        cr_assert_not_null(json_object_get(described, "get"), "%s", checked->path);
        cr_expect_eq(json_object_get(described, "post") != NULL,
                     (checked->flags & ROUTE_POST) != 0);
        check_parameters(checked, json_object_get(described, "parameters"));
        ours++;
    }
    cr_expect_eq(json_object_size(paths), ours);
}
