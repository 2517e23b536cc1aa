/* Says so on answers about runs that --max_memory kept from loading whole. */
#pragma once

#include "server/answers/answer.h"

/* Takes the answer, and returns it marked if the request may concern such a run. With `in_body`,
 * a JSON object also gets the member "incomplete", and CSV a column of that name. */
answer *incomplete_mark(request *asked, answer *reply, bool in_body);
