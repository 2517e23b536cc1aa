#pragma once

#include <stddef.h>

/* Renders any bytes as CommonMark with tables. HTML in them stays text, an image becomes a link
 * and unsafe links lead nowhere. The caller frees the result with g_free. */
char *markdown_to_html(const char *markdown, size_t size);
