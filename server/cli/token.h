/* The user's token, which is the same for all their servers and outlasts them. */
#pragma once

#include <stdbool.h>

/* From TBSERVE_TOKEN, or the state file, which is made if need be. If that fails, it says why and
 * gives a token that is not kept. The caller frees it. */
char *token_get(bool *is_kept);
