#pragma once

#include "server/answers/answer.h"

/* Takes an answer and returns one that produces its body gzipped. */
answer *gzip_answer(answer *plain);

/* Appends what trusted, complete gzip data holds. */
void gzip_unpack(const unsigned char *gzipped, size_t size, GString *out);
