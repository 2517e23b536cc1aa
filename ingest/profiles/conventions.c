#include "ingest/profiles/conventions.h"

line_use convention_line_use(const char *plane, const char *line)
{
    if (!g_str_has_prefix(plane, "/device:") || g_str_has_prefix(plane, "/device:CPU"))
        return LINE_HOST;
    if (g_str_has_prefix(line, "Stream #") || g_str_equal(line, "XLA Ops"))
        return strstr(plane, "GPU") && *line == 'X' ? LINE_DEVICE_LABELS : LINE_DEVICE_WORK;
    return g_str_equal(line, "Steps") ? LINE_DEVICE_STEPS : LINE_DEVICE_LABELS;
}

char *convention_device_name(const char *plane)
{
    const char *name = plane + strlen("/device:");
    return g_strndup(name, strcspn(name, " "));
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (!g_ascii_strncasecmp(name, *prefixes, strlen(*prefixes)))
            return true;
    return false;
}

static work_kind device_work(const char *category, const char *name)
{
    static const char *const COLLECTIVES[] = {"nccl",        "void nccl",      "rccl",
                                              "all-reduce",  "all-gather",     "all-to-all",
                                              "collective-", "reduce-scatter", NULL};
    static const char *const COPIES[] = {"memcpy", "memset", "copy-start", "copy-done", NULL};
    if (starts_with_any(name, COLLECTIVES))
        return WORK_COMMUNICATION;
    return strcasestr(category, "mem") || starts_with_any(name, COPIES) ? WORK_MEMORY : WORK_KERNEL;
}

/* TensorFlow names an operation "scope/name:Type". */
static const char *tensorflow_type(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon && colon > name && (g_ascii_isupper(colon[1]) || colon[1] == '_') &&
                   !strpbrk(colon + 1, ":") && !strpbrk(name, " (")
               ? colon + 1
               : NULL;
}

op_type convention_type(const char *category, const char *name, line_use use)
{
    static const char *const DEVICE_WORK[] = {"kernel", "gpu_mem", "memcpy", "memset", NULL};
    static const char *const DEVICE_LABELS[] = {"gpu_user_annotation", "cuda_sync", NULL};
    static const char *const INPUTS[] = {"enumerate(DataLoader)", "enumerate(DataPipe)",
                                         "IteratorGetNext", NULL};
    if (use == LINE_DEVICE_WORK || starts_with_any(category, DEVICE_WORK))
        return (op_type){name, "", device_work(category, name), true};
    if (use != LINE_HOST || starts_with_any(category, DEVICE_LABELS))
        return (op_type){name, "", WORK_MARKER, true};

    const char *operation = *category ? NULL : tensorflow_type(name);
    op_type type = {operation ? operation : name, "", WORK_RUNTIME};
    if (g_str_has_prefix(name, "ProfilerStep#"))
        type.work = WORK_MARKER;
    else if (starts_with_any(type.name, INPUTS))
        type.work = WORK_INPUT;
    else if (g_str_has_prefix(name, "gloo:") || g_str_has_prefix(type.name, "Collective"))
        type.work = WORK_COMMUNICATION;
    else if (operation || g_str_equal(category, "cpu_op") || g_str_equal(category, "Operator"))
        type.work = WORK_OPERATOR;
    return type;
}

int64_t convention_step_number(const char *label)
{
    return g_ascii_strtoll(label + strcspn(label, "0123456789"), NULL, 10);
}
