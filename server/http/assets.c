#include "server/http/assets.h"

#include <string.h>

/* The build puts the gzipped files in the folder ASSETS. */
#define EMBED(symbol, file)                                                                        \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" ASSETS "/" file ".gz\"\n" #symbol      \
            "_END:\n.popsection");                                                                 \
    extern const unsigned char(symbol)[] __attribute__((visibility("hidden"))),                    \
        symbol##_END[] __attribute__((visibility("hidden")))

EMBED(PAGE, "index.html");
EMBED(SCRIPT, "app.js");
EMBED(STYLE, "app.css");
EMBED(OPENAPI, "openapi.json");

static const asset ASSET_TABLE[] = {
    {"/", "text/html; charset=utf-8", PAGE, PAGE_END},
    {"/app.js", "text/javascript; charset=utf-8", SCRIPT, SCRIPT_END},
    {"/app.css", "text/css; charset=utf-8", STYLE, STYLE_END},
    {"/api/v1/openapi.json", "application/json", OPENAPI, OPENAPI_END},
};

const asset *assets_find(const char *path)
{
    for (size_t i = 0; i < sizeof ASSET_TABLE / sizeof *ASSET_TABLE; i++)
        if (strcmp(path, ASSET_TABLE[i].path) == 0)
            return &ASSET_TABLE[i];
    return NULL;
}
