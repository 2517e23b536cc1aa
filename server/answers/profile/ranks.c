/* /api/v1/profile/ranks: the mean step of each device of each capture of one recording. */
#include "server/answers/profile/answers.h"
#include "server/answers/profile/launch.h"
#include "store/profile/verdict.h"

static void add_devices(json_t *ranks, GArray *means, const worker *rank, const profile_scope *like)
{
    const profile *outline = rank->outline;
    for (size_t device = 0; device < MAX(outline->devices->len, 1); device++) {
        scope_choice choice = like->choice;
        choice.device = (int)device;
        g_auto(profile_scope) scope = scope_make(outline, choice);
        const char *name = outline->devices->len ? outline->devices->pdata[device] : NULL;
        json_t *row = json_pack(
            "{ss so so sI}", "id", rank->file->id, "rank", json_serial(outline->rank), "device",
            name ? json_name(name) : json_null(), "steps", (json_int_t)scope.kept);
        json_object_update_new(row, subject_step_json(like->held, &scope.mean));
        json_array_append_new(ranks, row);
        g_array_append_val(means, scope.mean);
    }
}

static const char *why_no_straggler(const GArray *means)
{
    if (means->len < 2)
        return "There is one rank.";
    return verdict_communicates(step_at(means, 0), means->len)
               ? "No rank stands out: none works for over a tenth of a step longer than the next."
               : "No time in communication is recorded, so none is known to wait for another.";
}

static json_t *conclude(json_t *ranks, const GArray *means)
{
    int straggler = verdict_straggler((const profile_step *)(void *)means->data, means->len);
    JSON_EACH (row, ranks)
        json_object_set_new(row, "straggler", json_boolean((int)row_index == straggler));
    if (straggler < 0)
        return json_string(why_no_straggler(means));
    const profile_step *slow = step_at(means, (size_t)straggler);
    g_autofree char *own = verdict_duration(verdict_own_time(slow));
    g_autofree char *whole = verdict_duration(slow->duration);
    const json_t *row = json_array_get(ranks, (size_t)straggler);
    g_autofree char *number = json_to_plain(json_object_get(row, "rank"));
    g_autofree char *rank = *number ? g_strdup_printf("rank %s, ", number) : g_strdup("");
    return json_sprintf("The straggler is %s%s%s%s. It spends %s of its %s outside communication, "
                        "more than any other.",
                        rank, json_text_at(row, "id"), *json_text_at(row, "device") ? ", " : "",
                        json_text_at(row, "device"), own, whole);
}

answer *api_profile_ranks(request *asked)
{
    g_auto(profile_subject) subject = {0};
    if (!subject_open(&subject, asked, "id", true))
        return subject_refusal(asked, &subject);
    json_auto_t *ranks = json_array(), *notes = json_array();
    g_autoptr(GArray) means = g_array_new(false, false, sizeof(profile_step));
    g_autoptr(GArray) workers = workers_new();
    uint64_t bytes_read = 0, bytes_total = 0;
    bool is_pending = false;
    for (size_t i = 0; i < subject.captures->len; i++) {
        const capture *rank = &g_array_index(subject.captures, capture, i);
        if (rank->recording != subject.chosen->recording)
            continue;
        cache_answer found = profile_cache_get(asked->site->profiles, rank, true);
        bytes_read += found.bytes_read;
        bytes_total += rank->bytes;
        is_pending |= !found.ready && !found.error;
        g_array_append_vals(workers, &(worker){rank, found.ready, found.error}, 1);
    }
    if (is_pending)
        return subject_not_ready(asked, bytes_read, bytes_total);

    workers_keep_launch_of(workers, subject.chosen);
    for (size_t i = 0; i < workers->len; i++) {
        const worker *rank = worker_at(workers, i);
        if (rank->outline)
            add_devices(ranks, means, rank, &subject.scope);
        if (rank->error)
            json_array_append_new(notes, json_name(rank->error));
    }
    return subject_answer(asked,
                          json_pack("{so sO so sO}", "summary", conclude(ranks, means), "notes",
                                    notes, "parts", subject_parts_json(subject.held), "ranks",
                                    ranks),
                          "ranks");
}
