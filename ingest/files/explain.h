/* Findings about folders: what cannot be read, and why a logdir has no logs. */
#pragma once

#include "ingest/files/folder.h"

/* `folders` are one root and all below it, the root first. Returns whether they hold any log. */
bool explain_folders(GPtrArray *findings, const GPtrArray *folders);
