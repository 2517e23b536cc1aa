/* Joins a device's work to the host step that launched it, by Kineto's correlation ids. */
#pragma once

#include "store/profile/profile.h"

typedef struct {
    int64_t correlation;
    double time; /* When the host's call starts, or the device's work ends. */
} launch_time;

/* A host that never waits ends its steps long before their work. If that matters, this moves each
 * step's end to that of its last work. Both arrays are of launch_time, and get sorted. */
void launches_extend_steps(profile *made, GArray *calls, GArray *works);
