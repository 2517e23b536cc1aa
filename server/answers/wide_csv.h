/* CSV with a row for each run and step, and a column for each tag. A step that a tag repeats gets
 * a row for each repeat, so that no point is lost. */
#pragma once

#include "server/answers/answer.h"
#include "server/answers/selection.h"

/* Takes the selection. */
answer *wide_csv_answer(request *asked, selection chosen);
