/* Images and audio clips, fetched one at a time by key. */
#pragma once

#include "server/answers/items.h"

/* A key names a series and a point in it, never a file. It is safe in a URL and in JSON. */
void blob_write_key(GString *out, const item *one, size_t sample);

/* Takes the key from `blob_key`, or from `imageId`. */
answer *blob_answer(request *asked);
