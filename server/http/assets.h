/* The files built into the binary: the page and the OpenAPI document. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path, *content_type;
    const unsigned char *gzipped, *gzipped_end;
} asset;

/* Returns NULL if there is no such file. */
const asset *assets_find(const char *path);
