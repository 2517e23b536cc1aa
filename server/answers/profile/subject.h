/* The capture that a request is about, and the steps that it chooses. */
#pragma once

#include "ingest/profiles/cache.h"
#include "server/answers/answer.h"
#include "server/answers/json.h"
#include "store/profile/scope.h"

#define PROFILE_SCOPE "partial id device model step_min step_max"

typedef struct {
    GArray *captures; /* All of them. */
    const capture *chosen;
    profile *held;
    profile_scope scope;
    uint64_t bytes_read;
} profile_subject;

/* The capture with that id, or the only one of the run with that name; or NULL. */
const capture *subject_find(const GArray *captures, const char *id);

/* `parameter` names the capture. The request's device, model and steps apply only to "id".
 * Returns false if the request has failed, or the capture is still being read. */
bool subject_open(profile_subject *opened, request *asked, const char *parameter,
                  bool only_outline);
void subject_clear(profile_subject *unused);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(profile_subject, subject_clear)

/* The request's error, or else ANSWER_PENDING with the progress. */
answer *subject_not_ready(const request *asked, uint64_t bytes_read, uint64_t bytes_total);
answer *subject_refusal(const request *asked, const profile_subject *unready);

/* Microseconds, to the picosecond; null for NaN. */
json_t *json_microseconds(double value);

/* The number of a step or a model; null for PROFILE_NONE. */
json_t *json_serial(int64_t number);

/* A step's duration and parts. */
json_t *subject_step_json(const profile *held, const profile_step *step);
/* [{"key", "label"}] for those parts. */
json_t *subject_parts_json(const profile *held);

/* Takes `whole`, and answers with it; or, for format=csv, with the rows of its member `table`. */
answer *subject_answer(request *asked, json_t *whole, const char *table);
