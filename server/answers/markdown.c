#include "server/answers/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <glib.h>
#include <pthread.h>
#include <stdbool.h>

enum {
    MOST_CELLS = 100000,
    MOST_IMAGES = 500,
};

static cmark_node *node_with_text(cmark_node_type type, cmark_node *source)
{
    cmark_node *node = cmark_node_new(type);
    cmark_node_set_literal(node, cmark_node_get_literal(source));
    return node;
}

/* Returns what to show in the node's place, or NULL if it is harmless. Dropping HTML instead
 * would lose a model's "<unk>". */
static cmark_node *defuse(cmark_node *node)
{
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK)
        return node_with_text(
            type == CMARK_NODE_HTML_INLINE ? CMARK_NODE_TEXT : CMARK_NODE_CODE_BLOCK, node);
    if (type != CMARK_NODE_IMAGE)
        return NULL;
    cmark_node *link = cmark_node_new(CMARK_NODE_LINK);
    cmark_node_set_url(link, cmark_node_get_url(node));
    while (cmark_node_first_child(node) &&
           cmark_node_append_child(link, cmark_node_first_child(node)))
        continue;
    return link;
}

static void defuse_all(cmark_node *document)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER)
            g_ptr_array_add(nodes, cmark_iter_get_node(walk));
    cmark_iter_free(walk);
    /* Children first, so that none is visited after its parent was freed. */
    for (size_t i = nodes->len; i-- > 0;) {
        cmark_node *replacement = defuse(nodes->pdata[i]);
        if (!replacement)
            continue;
        if (!cmark_node_insert_before(nodes->pdata[i], replacement))
            cmark_node_free(replacement);
        cmark_node_free(nodes->pdata[i]);
    }
}

/* A table pads every row to its header's width, and nested images cost by their depth. */
static bool is_too_costly(const char *text)
{
    size_t lines = 1, bars = 0, most_bars = 0, images = 0;
    for (; *text; text++) {
        lines += *text == '\n';
        bars = *text == '\n' ? 0 : bars + (*text == '|');
        most_bars = MAX(bars, most_bars);
        images += text[0] == '!' && text[1] == '[';
    }
    return lines * most_bars > MOST_CELLS || images > MOST_IMAGES;
}

char *markdown_to_html(const char *markdown, size_t size)
{
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    pthread_once(&registered, cmark_gfm_core_extensions_ensure_registered);
    g_autofree char *valid = g_utf8_make_valid(size ? markdown : "", (gssize)size);
    if (is_too_costly(valid))
        return g_markup_printf_escaped("<pre>%s</pre>", valid);
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, valid, strlen(valid));
    cmark_node *document = cmark_parser_finish(parser);
    defuse_all(document);
    char *html = cmark_render_html(document, CMARK_OPT_DEFAULT, NULL);
    cmark_node_free(document);
    cmark_parser_free(parser);
    return g_strchomp(html);
}
