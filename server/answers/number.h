/* Numbers as text. Each function writes at most NUMBER_BYTES and returns the end. */
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers)

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NUMBER_BYTES = 48
};

/* The shortest text that reads back as this finite value. It always has a point or an exponent,
 * so that pandas takes a column of whole values for floats. */
char *number_write_double(char *out, double value);

char *number_write_integer(char *out, int64_t value);

#ifdef __cplusplus
}
#endif
