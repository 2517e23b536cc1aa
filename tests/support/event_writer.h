/* Writes event files through protobuf-c, so that tests do not share the reader's assumptions. */
#pragma once

#include "event.pb-c.h"

#include <glib.h>
#include <stdbool.h>

void write_record(GByteArray *file, const void *payload, size_t size);
void write_event(GByteArray *file, const Tb__Event *event);

void write_header(GByteArray *file, double wall_time);
void write_value(GByteArray *file, double wall_time, int64_t step, Tb__Value *value);

void write_values(GByteArray *file, double wall_time, int64_t step, Tb__Value **values,
                  size_t count);

/* As PyTorch writes a scalar, and as TensorFlow 2 does. */
void write_simple_scalar(GByteArray *file, double wall_time, int64_t step, const char *tag,
                         float value);
void write_tensor_scalar(GByteArray *file, double wall_time, int64_t step, const char *tag,
                         double value, bool is_float64);

Tb__Value simple_scalar(const char *tag, float value);
ProtobufCBinaryData bytes_of(const char *text);
