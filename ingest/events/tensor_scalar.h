/* Reads a one-element tensor in place. */
#pragma once

#include "ingest/events/wire.h"

/* False unless the bytes are a tensor of exactly one number or bool. */
bool tensor_read_scalar(span tensor, double *value);
