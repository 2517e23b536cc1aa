/* Who gets in (docs/security.md). */
#pragma once

#include "server/answers/request.h"
#include "server/http/listen.h"

#include <microhttpd.h>

typedef struct {
    const char *token;
    char *const *allowed_hosts; /* Ends with NULL. */
    bool requires_token, is_open;
    /* Set by access_prepare. */
    char cookie_name[40], cookie_value[65];
} access_policy;

void access_prepare(access_policy *policy, const listener *bound);

/* Each but the first is a reason to refuse. */
typedef enum {
    ACCESS_GRANTED,
    ACCESS_WRONG_TOKEN,
    ACCESS_TOKEN_REQUIRED,
    ACCESS_OTHER_USER,
    ACCESS_FOREIGN_HOST,
    ACCESS_PROXIED,
    ACCESS_OTHER_SITE,
} access_verdict;

/* `given` is the token among the parameters, or NULL. */
access_verdict access_check(const access_policy *policy, struct MHD_Connection *connection,
                            bool is_own_user, const char *given);

bool access_token_matches(const access_policy *policy, const char *given);

/* A page with a box for the token, or JSON. */
enum MHD_Result access_refuse(struct MHD_Connection *connection, access_verdict why, bool as_page);

/* The Set-Cookie header that stands for the token. The caller frees it. */
char *access_cookie(const access_policy *policy, struct MHD_Connection *connection);
