/* Divides steps' time among the parts. */
#pragma once

#include "store/profile/profile.h"

/* Sets the parts of the steps that have none. An instant goes to the first that is active among:
 * the device's kernels, copies and communication; waiting for input; the host. Where there is no
 * device, the host's operators are the compute. */
void breakdown_fill(const profile *made, GArray *steps, int device);
