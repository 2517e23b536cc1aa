/* Lays out the answers of /api/v1/profile and its routes as text. */
#pragma once

#include <glib.h>
#include <jansson.h>

void profile_report(GString *out, json_t *overview, json_t *ranks);
void profile_report_operations(GString *out, json_t *operations);
