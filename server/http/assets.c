#include "server/http/assets.h"

#include <string.h>

/* web/bundle.ts writes assets.inc, with a line for each gzipped file. */
#define ASSET(symbol, path, type, file)                                                            \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" file "\"\n" #symbol                    \
            "_END:\n.popsection");                                                                 \
    extern const unsigned char(symbol)[] __attribute__((visibility("hidden"))),                    \
        symbol##_END[] __attribute__((visibility("hidden")));
#include "assets.inc"
#undef ASSET

static const asset ASSET_TABLE[] = {
#define ASSET(symbol, path, type, file) {path, type, symbol, symbol##_END},
#include "assets.inc"
};

const asset *assets_find(const char *path)
{
    for (size_t i = 0; i < sizeof ASSET_TABLE / sizeof *ASSET_TABLE; i++)
        if (strcmp(path, ASSET_TABLE[i].path) == 0)
            return &ASSET_TABLE[i];
    return NULL;
}
