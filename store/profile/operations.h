/* The operations within a scope: on its device, and on the host. */
#pragma once

#include "store/profile/scope.h"

typedef struct {
    const op_type *type;
    op_figures figures;
    double share; /* Of the self time of all on its side. */
} op_row;

typedef struct {
    GArray *rows; /* Of op_row: the device's first, by self time. */
    size_t steps; /* How many of the scope's steps they were seen in. */
    /* The only tasks recorded are of the first iteration, so that is not left out here. */
    bool has_first_iteration;
    bool has_given_figures;
} op_table;

op_table operations_by_type(const profile_scope *scope);

typedef struct {
    const profile_span *span;
    const profile_lane *lane;
} op_instance;

/* An array of the op_instance of the types with this name, longest first. */
GArray *operations_of_type(const profile_scope *scope, const char *name);
