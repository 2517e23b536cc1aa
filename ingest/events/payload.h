/* Reads a value that was left on disk, checking it again. Safe on any thread. */
#pragma once

#include "event.pb-c.h"
#include "store/kind.h"
#include "store/location.h"

typedef struct {
    Tb__Event *event;
    const Tb__Value *value; /* NULL if the file no longer holds it. */
} stored_value;

stored_value payload_read(const location *where, const char *tag, data_kind kind);
void payload_clear(stored_value *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stored_value, payload_clear)

/* Each of these takes the legacy and the tensor encoding, and returns NULL for a value that is
 * missing or of the wrong shape. */

/* An encoded image or clip. */
GBytes *payload_sample(const stored_value *read, data_kind kind, size_t sample);

typedef struct {
    double left, right, count;
} histogram_bucket;

/* An array of histogram_bucket. */
GArray *payload_histogram(const stored_value *read);

/* An array of doubles, from a tensor of two dimensions whose `axis` has the size `size`. */
GArray *payload_matrix(const stored_value *read, size_t axis, int64_t size);

/* A tensor whose strings fill its shape. */
const Tb__Tensor *payload_strings(const stored_value *read);

size_t tensor_rank(const Tb__Tensor *tensor);
