/* The user, who may be in no password file: in a container, or behind LDAP for a static binary.
 * GLib's own functions print a warning then. */
#pragma once

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

static inline const char *account_name(void)
{
    const struct passwd *entry = getenv("USER") ? NULL : getpwuid(geteuid());
    return entry ? entry->pw_name : getenv("USER") ?: "USER";
}

static inline const char *account_home(void)
{
    const struct passwd *entry = getenv("HOME") ? NULL : getpwuid(geteuid());
    return entry ? entry->pw_dir : getenv("HOME") ?: "/";
}
