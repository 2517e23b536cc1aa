#include "server/answers/hparams/trials.h"

/* The run in the folder above, if it has curves and records no hyperparameters itself. */
static const char *parent_with_curves(const char *run, GHashTable *infos, const json_t *sessions)
{
    g_autofree char *above = g_path_get_dirname(run);
    g_autofree char *root = g_strconcat(above, "/.", NULL);
    const run_info *parent = g_hash_table_lookup(infos, above);
    parent = parent ? parent : g_hash_table_lookup(infos, root);
    return parent && parent->series && !json_object_get(sessions, parent->name) ? parent->name
                                                                                : NULL;
}

/* By parent, the children that look like add_hparams' own: one point for each metric. */
static json_t *find_children(const GArray *runs, const json_t *sessions)
{
    g_autoptr(GHashTable) infos = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < runs->len; i++)
        g_hash_table_insert(infos, g_array_index(runs, run_info, i).name,
                            &g_array_index(runs, run_info, i));
    json_t *children = json_object();
    for (size_t i = 0; i < runs->len; i++) {
        const run_info *child = &g_array_index(runs, run_info, i);
        const char *parent =
            json_object_get(sessions, child->name) && child->points == child->series
                ? parent_with_curves(child->name, infos, sessions)
                : NULL;
        if (parent)
            json_array_append_new(json_member(children, parent, json_array),
                                  json_string(child->name));
    }
    return children;
}

static json_t *hparams_of(const json_t *sessions, const char *run)
{
    return json_object_get(json_object_get(sessions, run), "hparams");
}

/* Children that disagree are a sweep within one writer: their parent's curves are no one's. */
static json_t *agreed_hparams(const json_t *children, const json_t *sessions)
{
    json_t *first = hparams_of(sessions, json_string_value(json_array_get(children, 0)));
    JSON_EACH (child, children)
        if (!json_equal(first, hparams_of(sessions, json_string_value(child))))
            return NULL;
    return first;
}

json_t *trials_find(const site *here)
{
    json_auto_t *records = hparams_records(here);
    const json_t *sessions = json_object_get(records, "sessions");
    g_autoptr(GArray) runs = store_list_runs(here->data);
    json_auto_t *children = find_children(runs, sessions);
    json_auto_t *joined = json_object();
    json_t *trials = json_object();
    JSON_EACH_KEY (parent, children)
        if (agreed_hparams(json_object_get(children, parent), sessions))
            JSON_EACH (child, json_object_get(children, parent)) {
                json_object_set(joined, parent, json_object_get(children, parent));
                json_object_set_new(joined, json_string_value(child), json_null());
            }

    for (size_t i = 0; i < runs->len; i++) {
        const char *run = g_array_index(runs, run_info, i).name;
        json_t *own = json_object_get(joined, run);
        json_t *hparams = own ? agreed_hparams(own, sessions) : hparams_of(sessions, run);
        if (hparams)
            json_object_set_new(trials, run,
                                json_pack("{ss sO s[] so}", "run", run, "hparams", hparams, "runs",
                                          "records", own ? json_incref(own) : json_array()));
    }
    for (size_t i = 0; i < runs->len; i++) {
        const char *run = g_array_index(runs, run_info, i).name;
        json_array_append_new(json_object_get(hparams_nearest(trials, run, NULL), "runs"),
                              json_string(run));
    }
    return trials;
}

char *trials_label(const json_t *trials, const char *run, const GPtrArray *names)
{
    const json_t *hparams = json_object_get(hparams_nearest(trials, run, NULL), "hparams");
    GString *label = g_string_new(NULL);
    for (size_t i = 0; i < names->len; i++) {
        json_t *value = json_object_get(hparams, names->pdata[i]);
        g_autofree char *text = json_to_plain(value);
        if (value)
            g_string_append_printf(label, "%s%s=%s", label->len ? ", " : "",
                                   (char *)names->pdata[i], text);
    }
    return g_string_free(label, !label->len);
}

bool trial_has_record(const json_t *trial, const char *run)
{
    JSON_EACH (record, json_object_get(trial, "records"))
        if (g_str_equal(json_string_value(record), run))
            return true;
    return false;
}
