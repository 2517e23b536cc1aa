#include "server/http/access.h"

#include "server/http/respond.h"

#include <arpa/inet.h>

enum {
    COOKIE_SECONDS = 90 * 24 * 3600
};

static char *sign(const char *key, const char *text)
{
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), text, -1);
}

/* A browser sends its cookies to every port of a host, so this one must not be the token, which
 * opens all of the user's servers. */
void access_prepare(access_policy *policy, const listener *bound)
{
    g_autofree char *purpose = g_strdup_printf("cookie for %d%s", bound->port,
                                               bound->socket_path ? bound->socket_path : "");
    g_autofree char *value = sign(policy->token, purpose), *name = sign(value, "name");
    g_snprintf(policy->cookie_name, sizeof policy->cookie_name, "tbserve-%d-%.8s", bound->port,
               name);
    g_strlcpy(policy->cookie_value, value, sizeof policy->cookie_value);
}

/* Takes a time that depends only on the length of `given`. */
static bool secrets_equal(const char *secret, const char *given)
{
    size_t size = strlen(secret), given_size = given ? strlen(given) : 0;
    volatile size_t difference = size ^ given_size;
    for (size_t i = 0; i < given_size; i++)
        difference |= (unsigned char)(given[i] ^ secret[i % size]);
    return !difference;
}

bool access_token_matches(const access_policy *policy, const char *given)
{
    return secrets_equal(policy->token, given);
}

static bool is_loopback_name(const char *host)
{
    struct in_addr address;
    return !g_ascii_strcasecmp(host, "localhost") || g_str_equal(host, "[::1]") ||
           (inet_pton(AF_INET, host, &address) == 1 &&
            ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

/* The caller frees it. */
static char *without_port(const char *host)
{
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !colon[1 + strspn(colon + 1, "0123456789")];
    return g_ascii_strdown(host, has_port ? colon - host : -1);
}

static bool is_allowed(const access_policy *policy, const char *host)
{
    for (char *const *allowed = policy->allowed_hosts; *allowed; allowed++) {
        g_autofree char *name = without_port(*allowed);
        if (*host && g_str_equal(name, host))
            return true;
    }
    return false;
}

typedef struct {
    unsigned hosts;
    bool is_proxied;
} header_survey;

static enum MHD_Result survey_header(void *context, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                     const char *name, const char *value G_GNUC_UNUSED)
{
    header_survey *found = context;
    found->hosts += !g_ascii_strcasecmp(name, "Host");
    found->is_proxied |= !g_ascii_strcasecmp(name, "Forwarded") ||
                         !g_ascii_strcasecmp(name, "Via") ||
                         !g_ascii_strncasecmp(name, "X-Forwarded-", strlen("X-Forwarded-"));
    return MHD_YES;
}

/* The user's own browser or proxy may be asking on behalf of anyone. */
static access_verdict check_origin(const access_policy *policy, struct MHD_Connection *connection)
{
    header_survey found = {0};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, survey_header, &found);
    g_autofree char *host =
        without_port(found.hosts == 1 ? request_header(connection, "Host") : "");
    if (g_str_equal(request_header(connection, "Sec-Fetch-Site"), "cross-site") &&
        !g_str_equal(request_header(connection, "Sec-Fetch-Mode"), "navigate"))
        return ACCESS_OTHER_SITE;
    if (is_allowed(policy, host))
        return ACCESS_GRANTED;
    return found.is_proxied         ? ACCESS_PROXIED
           : is_loopback_name(host) ? ACCESS_GRANTED
                                    : ACCESS_FOREIGN_HOST;
}

access_verdict access_check(const access_policy *policy, struct MHD_Connection *connection,
                            bool is_own_user, const char *given)
{
    const char *authorization = request_header(connection, MHD_HTTP_HEADER_AUTHORIZATION);
    const char *bearer = g_ascii_strncasecmp(authorization, "Bearer ", strlen("Bearer "))
                             ? NULL
                             : authorization + strlen("Bearer ");
    const char *cookie =
        MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, policy->cookie_name);
    if (policy->is_open || secrets_equal(policy->token, given) ||
        secrets_equal(policy->token, bearer) || secrets_equal(policy->cookie_value, cookie))
        return ACCESS_GRANTED;
    access_verdict verdict = policy->requires_token ? ACCESS_TOKEN_REQUIRED
                             : is_own_user          ? check_origin(policy, connection)
                                                    : ACCESS_OTHER_USER;
    return verdict && (given || bearer) ? ACCESS_WRONG_TOKEN : verdict;
}

char *access_cookie(const access_policy *policy, struct MHD_Connection *connection)
{
    /* With no Path, it is for the page's own folder, wherever a proxy has put that. */
    return g_strdup_printf(
        "%s=%s; HttpOnly; SameSite=Lax; Max-Age=%d%s", policy->cookie_name, policy->cookie_value,
        COOKIE_SECONDS,
        g_str_equal(request_header(connection, "X-Forwarded-Proto"), "https") ? "; Secure" : "");
}

enum MHD_Result access_refuse(struct MHD_Connection *connection, access_verdict why, bool as_page)
{
    static const char *const REASONS[] = {
        [ACCESS_WRONG_TOKEN] = "That is not this server's token.",
        [ACCESS_TOKEN_REQUIRED] = "This server was started with --require_token.",
        [ACCESS_OTHER_USER] =
            "This connection is not known to come from the server's own user on its own machine.",
        [ACCESS_FOREIGN_HOST] = "This request is not addressed to localhost. If that name is yours "
                                "and guarded, give it to --allow_host.",
        [ACCESS_PROXIED] = "This request came through a proxy. If the proxy checks who you are, "
                           "give its host name to --allow_host.",
        [ACCESS_OTHER_SITE] = "This request was made by another site's page.",
    };
    g_autofree char *message = g_strconcat(
        REASONS[why],
        " The token is in the URL that tbserve printed, and \"tbserve token\" prints it.",
        as_page ? "" : " Send it as ?token= or in an \"Authorization: Bearer\" header.", NULL);
    answer *reply = as_page ? answer_new("text/html; charset=utf-8")
                            : answer_json(json_pack("{ss}", "error", message));
    reply->status = MHD_HTTP_UNAUTHORIZED;
    if (as_page)
        g_string_printf(
            reply->body,
            "<!doctype html><html lang=en><meta name=viewport content='width=device-width'>"
            "<meta name=color-scheme content='light dark'><link rel=icon href=data:,>"
            "<title>tbserve</title><style>" RESPOND_INLINE_STYLE "</style>"
            "<h1>tbserve needs its token</h1><p>%s<form method=post>"
            "<input name=token type=password aria-label=Token placeholder=Token autofocus> "
            "<button>Open</button></form>",
            message);
    return respond_with_answer(connection, NULL, reply, false,
                               (extra_header){MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer"});
}
