/* Reads the CSV files that Ascend's msprof and torch_npu export. */
#include "ingest/profiles/table.h"

#include <math.h>

#define NO_MODEL_ID 4294967295.0

typedef struct {
    reading *job;
    text_table lanes;
    GHashTable *model_by_name, *iterations_seen;
    GString *key;
} ascend_reader;

/* Every table starts with these. */
enum {
    DEVICE,
    MODEL,
    STEP,
    OWN_COLUMNS
};
#define COMMON_COLUMNS(step_names, step_required)                                                  \
    [DEVICE] = {"deviceid"}, [MODEL] = {"modelid"}, [STEP] = {step_names, step_required}

static int device_of(ascend_reader *reader, const table *row)
{
    profile *made = reader->job->made;
    const char *id = table_text(row, DEVICE);
    if (!*id && made->devices->len)
        return 0;
    g_string_append(g_string_assign(reader->key, *id ? "NPU:" : "NPU"), id);
    /* A file without the column is of the same device as one with it. */
    if (made->devices->len == 1 && g_str_equal(made->devices->pdata[0], "NPU"))
        g_ptr_array_set_size(made->devices, 0);
    return reading_is_within_limits(reader->job) ? profile_device(made, reader->key->str) : 0;
}

static step_key key_of(table *row)
{
    double model = table_number(row, MODEL), number = table_number(row, STEP);
    return (step_key){isnan(model) || model == NO_MODEL_ID ? PROFILE_NONE : (int64_t)model,
                      isnan(number) ? PROFILE_NONE : (int64_t)number};
}

static double duration_in(table *row, size_t column)
{
    double duration = table_number(row, column);
    if (!(duration >= 0))
        table_fail(row, column, "is not a duration");
    return duration;
}

static uint32_t type_of(ascend_reader *reader, const char *name, const char *core)
{
    bool communicates = !g_ascii_strcasecmp(core, "HCCL") ||
                        !g_ascii_strcasecmp(core, "COMMUNICATION") ||
                        g_str_has_prefix(name, "hcom");
    return profile_type(
        reader->job->made,
        (op_type){name, core, communicates ? WORK_COMMUNICATION : WORK_KERNEL, true});
}

enum {
    TASK_DURATION = OWN_COLUMNS,
    TASK_NAME,
    TASK_TYPE,
    TASK_CORE,
    TASK_START,
    TASK_STREAM,
    TASK_SHAPES,
    TASK_MODEL_NAME,
};

static const table_column TASK_COLUMNS[] = {
    COMMON_COLUMNS("stepid|inferid", NULL),
    [TASK_DURATION] = {"taskduration|duration", "Task Duration(us)"},
    [TASK_NAME] = {"opname|name", "Op Name"},
    [TASK_TYPE] = {"optype|type"},
    [TASK_CORE] = {"tasktype|acceleratorcore"},
    [TASK_START] = {"taskstarttime|starttime"},
    [TASK_STREAM] = {"streamid"},
    [TASK_SHAPES] = {"inputshapes"},
    [TASK_MODEL_NAME] = {"modelname"},
    {NULL},
};

static uint32_t lane_of(ascend_reader *reader, const table *row, const op_type *type)
{
    int device = device_of(reader, row);
    const char *stream = table_text(row, TASK_STREAM);
    const char *name = *stream                     ? "stream "
                       : type->work == WORK_KERNEL ? "compute"
                                                   : "communication";
    g_string_append_c(g_string_truncate(reader->key, 0), (char)(1 + device / 128));
    g_string_append_c(reader->key, (char)(1 + device % 128));
    g_string_append(g_string_append(reader->key, name), stream);
    uint32_t lane = text_table_index(&reader->lanes, reader->key->str);
    profile *made = reader->job->made;
    return lane < made->lanes->len ? lane : profile_add_lane(made, reader->key->str + 2, device);
}

static void add_task(table *row, void *context)
{
    ascend_reader *reader = context;
    profile *made = reader->job->made;
    if (!*table_text(row, TASK_DURATION)) {
        profile_add_note(made, "Tasks without a duration are left out.");
        return;
    }
    const char *name = table_text(row, TASK_NAME), *type = table_text(row, TASK_TYPE);
    /* Level 0 records no types. A name without its serial number is the next best. */
    if (!*type) {
        size_t length = strlen(name);
        while (length > 1 && strchr("_0123456789", name[length - 1]))
            length--;
        type = g_string_truncate(g_string_assign(reader->key, name), length)->str;
    }
    step_key key = key_of(row);
    profile_span added = {.duration = duration_in(row, TASK_DURATION),
                          .type = type_of(reader, type, table_text(row, TASK_CORE)),
                          .detail = profile_detail(made, name, table_text(row, TASK_SHAPES)),
                          .step = profile_step_index(made, key) & PROFILE_MOST_STEPS};
    exact_time start;
    if (table_time(row, TASK_START, &start)) {
        added.start = reading_since_origin(reader->job, start);
    } else {
        made->has_times = false;
        profile_add_note(made, "There is no timeline: tasks' start times are missing, or a "
                               "spreadsheet has rounded them.");
    }
    profile_add_span(made, lane_of(reader, row, profile_type_at(made, added.type)), added);
    const char *model_name = table_text(row, TASK_MODEL_NAME);
    if (*model_name && !g_hash_table_contains(reader->model_by_name, model_name))
        g_hash_table_insert(reader->model_by_name, g_strdup(model_name),
                            g_memdup2(&key.model, sizeof key.model));
}

enum {
    TYPE_NAME = OWN_COLUMNS,
    TYPE_CORE,
    TYPE_COUNT,
    TYPE_TOTAL,
    TYPE_MIN,
    TYPE_MAX,
    TYPE_MODEL_NAME,
};

static const table_column TYPE_COLUMNS[] = {
    COMMON_COLUMNS("stepid", NULL),
    [TYPE_NAME] = {"optype", "OP Type"},
    [TYPE_CORE] = {"coretype"},
    [TYPE_COUNT] = {"count", "Count"},
    [TYPE_TOTAL] = {"totaltime", "Total Time(us)"},
    [TYPE_MIN] = {"mintime"},
    [TYPE_MAX] = {"maxtime"},
    [TYPE_MODEL_NAME] = {"modelname"},
    {NULL},
};

static void add_type(table *row, void *context)
{
    ascend_reader *reader = context;
    const int64_t *model =
        g_hash_table_lookup(reader->model_by_name, table_text(row, TYPE_MODEL_NAME));
    double count = table_number(row, TYPE_COUNT), total = duration_in(row, TYPE_TOTAL);
    if (!(count >= 0))
        table_fail(row, TYPE_COUNT, "is not a count");
    given_figures added = {type_of(reader, table_text(row, TYPE_NAME), table_text(row, TYPE_CORE)),
                           device_of(reader, row),
                           model ? *model : key_of(row).model,
                           {(uint64_t)fmax(count, 0), total, total, table_number(row, TYPE_MIN),
                            table_number(row, TYPE_MAX)}};
    g_array_append_val(reader->job->made->given, added);
}

enum {
    ITERATION_TIME = OWN_COLUMNS,
    ITERATION_FP_TO_BP,
    ITERATION_REFRESH,
    ITERATION_DATA,
    ITERATION_REDUCE,
};

static const table_column ITERATION_COLUMNS[] = {
    COMMON_COLUMNS("iterationid", "Iteration ID"),
    [ITERATION_TIME] = {"iterationtime", "Iteration Time(us)"},
    [ITERATION_FP_TO_BP] = {"fptobptime"},
    [ITERATION_REFRESH] = {"iterationrefresh"},
    [ITERATION_DATA] = {"dataaugbound"},
    [ITERATION_REDUCE] = {"reduceduration"},
    {NULL},
};

static void add_iteration(table *row, void *context)
{
    ascend_reader *reader = context;
    profile_step added = {key_of(row), device_of(reader, row), NAN,
                          table_number(row, ITERATION_TIME), .has_parts = true};
    /* The model is the last column, so a short row lacks it. */
    GArray *steps = reader->job->made->steps;
    if (!*table_text(row, MODEL) && steps->len)
        added.key.model = step_at(steps, steps->len - 1)->key.model;
    added.parts[PART_COMPUTE] = table_number(row, ITERATION_FP_TO_BP);
    added.parts[PART_COMMUNICATION] = table_number(row, ITERATION_REFRESH);
    added.parts[PART_INPUT] = table_number(row, ITERATION_DATA);
    /* One exporter subtracts the wrong way round, which gives absurd values. */
    added.reduce = table_sum(row, ITERATION_REDUCE, added.duration);
    reader->job->made->has_iterations = true;
    /* The files of several models each repeat the others' rows. */
    if (g_hash_table_add(reader->iterations_seen,
                         g_strdup_printf("%d %u", added.device,
                                         profile_step_index(reader->job->made, added.key))))
        g_array_append_val(steps, added);
}

enum {
    STAGE_COMPUTING = OWN_COLUMNS,
    STAGE_COMMUNICATION,
    STAGE_FREE,
    STAGE_STAGE,
    STAGE_BUBBLE,
    STAGE_PREPARING,
};

static const table_column STAGE_COLUMNS[] = {
    COMMON_COLUMNS("step", NULL),
    [STAGE_COMPUTING] = {"computing", "Computing"},
    [STAGE_COMMUNICATION] = {"communicationnotoverlapped", "Communication(Not Overlapped)"},
    [STAGE_FREE] = {"free", "Free"},
    [STAGE_STAGE] = {"stage"},
    [STAGE_BUBBLE] = {"bubble"},
    [STAGE_PREPARING] = {"preparing"},
    {NULL},
};

/* "Preparing" is the part of "Free" before the step's first task, when its data is loaded. */
static void add_stage(table *row, void *context)
{
    ascend_reader *reader = context;
    profile_step added = {key_of(row), device_of(reader, row), NAN, .has_parts = true};
    double idle = duration_in(row, STAGE_FREE), *parts = added.parts;
    parts[PART_COMPUTE] = duration_in(row, STAGE_COMPUTING);
    parts[PART_COMMUNICATION] = duration_in(row, STAGE_COMMUNICATION);
    parts[PART_INPUT] = fmin(idle, fmax(table_number(row, STAGE_PREPARING), 0));
    parts[PART_HOST] = idle - parts[PART_INPUT];
    added.duration = table_number(row, STAGE_STAGE) + fmax(table_number(row, STAGE_BUBBLE), 0);
    if (isnan(added.duration))
        added.duration = parts[PART_COMPUTE] + parts[PART_COMMUNICATION] + idle;
    if (!reader->job->made->has_iterations)
        g_array_append_val(reader->job->made->steps, added);
}

void ascend_read(reading *job, const GPtrArray *paths)
{
    /* Tasks come first: they tell which model a name stands for. */
    static const struct {
        const char *prefix;
        const table_column *columns;
        void (*add_row)(table *, void *);
    } TABLES[] = {
        {"op_summary", TASK_COLUMNS, add_task},
        {"kernel_details", TASK_COLUMNS, add_task},
        {"op_statistic", TYPE_COLUMNS, add_type},
        {"step_trace_time", STAGE_COLUMNS, add_stage},
        {"step_trace", ITERATION_COLUMNS, add_iteration},
    };
    g_autoptr(GHashTable) models = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autofree bool *is_read = g_new0(bool, paths->len);
    ascend_reader reader = {job, text_table_new(), models, seen, key};
    for (size_t t = 0; t < G_N_ELEMENTS(TABLES); t++)
        for (size_t i = 0; i < paths->len && !job->error; i++) {
            g_autofree char *name = g_path_get_basename(paths->pdata[i]);
            if (is_read[i] || !g_str_has_prefix(name, TABLES[t].prefix) ||
                !reading_open(job, paths->pdata[i]))
                continue;
            is_read[i] = true;
            table_read(job, TABLES[t].columns, TABLES[t].add_row, &reader);
        }
    text_table_clear(&reader.lanes);
}
