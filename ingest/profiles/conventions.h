/* What names mean in the traces of PyTorch, TensorFlow and JAX. */
#pragma once

#include "store/profile/profile.h"

/* What a TensorFlow or JAX line holds, whether it comes as XSpace or as JSON. */
typedef enum {
    LINE_HOST,
    LINE_DEVICE_WORK,
    LINE_DEVICE_STEPS,
    LINE_DEVICE_LABELS, /* They cover the same time as the work. */
} line_use;

line_use convention_line_use(const char *plane, const char *line);

/* "GPU:0" for "/device:GPU:0". The caller frees it. */
char *convention_device_name(const char *plane);

/* Borrows `name`. `category` is Kineto's, or "". */
op_type convention_type(const char *category, const char *name, line_use use);

/* The number in a label such as "ProfilerStep#7" or "train 7"; 0 if it has none. */
int64_t convention_step_number(const char *label);
