#include "server/answers/markdown.h"

#include <cmark-gfm.h>
#include <glib.h>

char *markdown_to_html(const char *markdown)
{
    return g_strchomp(cmark_markdown_to_html(markdown, strlen(markdown), CMARK_OPT_DEFAULT));
}
