#pragma once

/* Returns HTML without raw HTML or unsafe links. The caller frees it with g_free. */
char *markdown_to_html(const char *markdown);
