#pragma once

#include "server/http/access.h"
#include "server/http/listen.h"

/* Prints and flushes the URL, and how to reach it from another machine. */
void banner_print(const listener *bound, const site *here, const access_policy *policy);
