#include "server/answers/number.h"

#include <algorithm>
#include <charconv>

char *number_write_double(char *out, double value)
{
    char *end = std::to_chars(out, out + NUMBER_BYTES, value).ptr;
    if (std::none_of(out, end, [](char c) { return c == '.' || c == 'e'; })) {
        *end++ = '.';
        *end++ = '0';
    }
    return end;
}

char *number_write_integer(char *out, int64_t value)
{
    return std::to_chars(out, out + NUMBER_BYTES, value).ptr;
}
