/* The layouts of custom scalars. */
#pragma once

#include "server/answers/answer.h"

/* All runs' layouts as one, in TensorBoard's shape; an empty object if there is none. */
answer *layouts_answer(request *asked);
