/* Says so on answers about runs that --max_memory kept from loading whole. */
#pragma once

#include "server/answers/answer.h"

bool incomplete_concerns(request *asked);

/* Takes the answer, and returns it marked. With `in_body`, a JSON answer, which must be an object,
 * also gets the member "incomplete", and CSV a column of that name. */
answer *incomplete_mark(answer *reply, bool in_body);
