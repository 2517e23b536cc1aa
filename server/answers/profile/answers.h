/* The answers about profiles (docs/profiles.md). One that is still being read is ANSWER_PENDING. */
#pragma once

#include "server/answers/profile/subject.h"

answer *api_profiles(request *asked);
#define API_PROFILES_PARAMETERS "partial run run_regex format"

answer *api_profile(request *asked);
#define API_PROFILE_PARAMETERS PROFILE_SCOPE " baseline limit format table"

answer *api_profile_operations(request *asked);
#define API_PROFILE_OPERATIONS_PARAMETERS PROFILE_SCOPE " type limit format"

answer *api_profile_ranks(request *asked);
#define API_PROFILE_RANKS_PARAMETERS PROFILE_SCOPE " format"

answer *api_profile_timeline(request *asked);
#define API_PROFILE_TIMELINE_PARAMETERS "partial id device from_us to_us pixels"

/* The "ops" of api_profile, and their "op_count". `baseline` may be NULL. */
void profile_add_ops(json_t *overview, const profile_scope *scope, const profile_scope *baseline,
                     size_t limit);

/* What to tell someone who has no profile. */
extern const char PROFILE_HOW_TO_RECORD[];
