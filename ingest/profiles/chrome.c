/* Streams a Chrome trace: a list of events, by itself or as an object's "traceEvents". */
#include "ingest/profiles/chrome_events.h"
#include "ingest/profiles/json_scanner.h"

#include <inttypes.h>

enum {
    READ_BYTES = 256 << 10,
    LARGEST_VALUE_MB = 64,
};

typedef enum {
    AT_START,
    IN_OBJECT,
    IN_EVENTS,
    AT_END,
} trace_place;

typedef struct {
    trace_place place;
    bool is_first, is_bare_list, has_events;
} trace_state;

static void scan_arguments(json_scanner *in, chrome_event *event)
{
    span name, value;
    for (bool first = scan_expect(in, '{'); scan_member(in, first, &name) && scan_value(in, &value);
         first = false) {
        if (SPAN_IS(name, "name"))
            event->given_name = value;
        else if (SPAN_IS(name, "Input Dims") || SPAN_IS(name, "Input dims") ||
                 SPAN_IS(name, "shape"))
            event->shapes = value;
        else if (SPAN_IS(name, "step_num"))
            event->step_number = value;
        else if (SPAN_IS(name, "step_name"))
            event->step_name = value;
        else if (SPAN_IS(name, "correlation"))
            event->correlation = value;
        else if (SPAN_IS(name, "hlo_op"))
            event->hlo_op = value;
    }
}

static void scan_event(json_scanner *in, chrome_event *event)
{
    span name, ignored;
    for (bool first = scan_expect(in, '{'); scan_member(in, first, &name); first = false) {
        if (SPAN_IS(name, "args") && scan_peek(in) == '{')
            scan_arguments(in, event);
        else
            scan_value(in, SPAN_IS(name, "ph")     ? &event->phase
                           : SPAN_IS(name, "cat")  ? &event->category
                           : SPAN_IS(name, "name") ? &event->name
                           : SPAN_IS(name, "pid")  ? &event->process
                           : SPAN_IS(name, "tid")  ? &event->thread
                           : SPAN_IS(name, "ts")   ? &event->start
                           : SPAN_IS(name, "dur")  ? &event->duration
                                                   : &ignored);
    }
}

static void scan_rank(json_scanner *in, profile *made)
{
    span name, value;
    exact_time number;
    for (bool first = scan_expect(in, '{'); scan_member(in, first, &name) && scan_value(in, &value);
         first = false)
        if (SPAN_IS(name, "rank") && exact_time_parse(value, '.', &number) && number.whole >= 0)
            made->rank = number.whole;
}

/* Reads one event or one other value. After a problem, the state returned means nothing. */
static trace_state advance(json_scanner *in, trace_state state, chrome_builder *builder,
                           profile *made)
{
    trace_state next = state;
    next.is_first = false;
    span name;
    if (state.place == AT_START) {
        bool is_list = scan_peek(in) == '[';
        scan_expect(in, is_list ? '[' : '{');
        return (trace_state){is_list ? IN_EVENTS : IN_OBJECT, true, is_list, is_list};
    }
    if (state.place == IN_OBJECT) {
        if (!scan_member(in, state.is_first, &name))
            next.place = AT_END;
        else if (SPAN_IS(name, "traceEvents") && scan_expect(in, '['))
            next = (trace_state){IN_EVENTS, true, false, true};
        else if (SPAN_IS(name, "distributedInfo") && scan_peek(in) == '{')
            scan_rank(in, made);
        else
            scan_value(in, &name);
    } else if (scan_element(in, state.is_first, ']')) {
        chrome_event event = {0};
        scan_event(in, &event);
        if (!in->problem && !chrome_builder_add(builder, &event))
            in->problem = SCAN_MALFORMED;
    } else {
        next.place = state.is_bare_list ? AT_END : IN_OBJECT;
    }
    return next;
}

/* The format lets a list go unclosed, so that a writer need never finish it. */
static bool may_end_here(trace_state state, const GString *rest)
{
    return state.is_bare_list && strspn(rest->str, ", \t\r\n") == rest->len;
}

void chrome_read(reading *job)
{
    chrome_builder *builder = chrome_builder_new(job);
    g_autoptr(GString) window = g_string_new(NULL);
    trace_state state = {AT_START};
    while (state.place != AT_END && !job->error) {
        size_t held = window->len, wanted = MAX(held, READ_BYTES);
        size_t got =
            reading_read(job, g_string_set_size(window, held + wanted)->str + held, wanted);
        if (job->offset == got &&
            g_str_has_prefix(g_string_truncate(window, got)->str, "\xef\xbb\xbf"))
            memset(window->str, ' ', 3);
        const uint8_t *start = (const uint8_t *)g_string_truncate(window, held + got)->str;
        json_scanner in = {{start, start + window->len}};
        const uint8_t *done = start;
        while (state.place != AT_END) {
            trace_state next = advance(&in, state, builder, job->made);
            if (in.problem)
                break;
            state = next;
            done = in.text.at;
        }
        uint64_t offset = job->offset - span_size(in.text);
        g_string_erase(window, 0, done - start);
        if (in.problem == SCAN_MALFORMED)
            reading_fail(job, "is not a valid trace at byte %" PRIu64, offset);
        else if (in.problem == SCAN_TOO_DEEP)
            reading_fail(job, "is nested over the limit of %d levels at byte %" PRIu64,
                         SCAN_DEEPEST, offset);
        else if (in.problem && window->len >= LARGEST_VALUE_MB << 20)
            reading_fail(job, "has a value over the limit of %d MiB at byte %" PRIu64,
                         LARGEST_VALUE_MB, job->offset - window->len);
        else if (in.problem && !got && may_end_here(state, window))
            break;
        else if (in.problem && !got && !job->error)
            job->is_cut_off = !reading_fail(
                job, "is cut off, or still being written, at byte %" PRIu64, job->offset);
    }
    if (!state.has_events)
        reading_fail(job, "is not a Chrome trace: it has no \"traceEvents\"");
    /* Only the end of gzip data has its checksum. */
    while (reading_read(job, g_string_set_size(window, READ_BYTES)->str, READ_BYTES))
        ;
    chrome_builder_end(builder);
}
