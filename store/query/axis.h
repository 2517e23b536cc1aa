/* Places the points of a series along an x axis. */
#pragma once

#include "store/view.h"

typedef enum {
    AXIS_STEP,
    AXIS_RELATIVE, /* Seconds since the series' earliest point. */
    AXIS_WALL_TIME,
    AXIS_TAG,   /* Another tag's value at the same step, or else at its nearest earlier one. */
    AXIS_ORDER, /* 0, 1, 2 and so on, for a series whose steps do not advance. */
} axis_kind;

typedef struct {
    axis_kind kind;
    double origin;  /* AXIS_RELATIVE */
    GArray *lookup; /* AXIS_TAG: points, by step. */
} axis;

/* `x_points` is the other tag's view for AXIS_TAG, and may be NULL. */
axis axis_make(axis_kind kind, const view *placed, const view *x_points);
void axis_clear(axis *unused);

/* Decodes the piece's steps and values, and sets each point's x; NaN if it has none. `first` is
 * the index of the piece's first point in its view. `extra` names further columns to decode.
 * On the step axis `x` may be NULL. */
void axis_place(const axis *along, const piece *part, uint64_t first, column_set extra,
                point_block *block, double *x);

/* Sets bounds on the piece's x without decoding it, if that is possible. */
bool axis_bounds(const axis *along, const piece *part, uint64_t first, double *low, double *high);
