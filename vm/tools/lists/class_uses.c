#include "tools/lists/class_uses.h"

#include "base/byte_order_mark.h"
#include "base/file.h"
#include "dex/descriptor.h"
#include "libcore/preload/preload_list.h"

#include <jansson.h>

#define LOG_TAG "[class,load"

static bool has_name(const void *entry, const void *name) {
    return text_equals(((const ClassUse *)entry)->name, name);
}

/* Returns whether this is the first run to count. */
static bool count_run(RunCount *count, size_t run) {
    if (count->last_run == run) return false;
    count->last_run = run;
    return ++count->count == 1;
}

static void add_use(ClassUses *uses, const char *name, bool is_initialized) {
    ClassUse *use = hash_table_find(&uses->by_name, hash_text(name), has_name, name);
    if (!use) {
        use = ARENA_NEW(&uses->arena, ClassUse);
        *use = (ClassUse){.name = arena_format(&uses->arena, "%s", name)};
        hash_table_add(&uses->by_name, &uses->arena, hash_text(name), use);
    }
    if (count_run(&use->used, uses->run_count)) VECTOR_PUSH_IN(&uses->arena, &uses->used, use);
    if (is_initialized && count_run(&use->initialized, uses->run_count))
        VECTOR_PUSH_IN(&uses->arena, &uses->initialized, use);
}

/* Only a hidden class has a slash in its name. */
static void add_class(ClassUses *uses, const char *name, bool is_initialized) {
    SCOPED_ARENA(arena);
    const char *descriptor = descriptor_from_class_name(&arena, name);
    if (!strpbrk(name, "/[*") && descriptor_is_field_type(descriptor)) add_use(uses, descriptor, is_initialized);
}

/* Traces */

static const char *text_member(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key)) ?: "";
}

/* An initialiser that starts another must come first, or a cycle between them could end differently. */
static int compare_starts(const void *left, const void *right) {
    const json_t *a = *(const json_t *const *)left, *b = *(const json_t *const *)right;
    double later = json_number_value(json_object_get(a, "ts")) - json_number_value(json_object_get(b, "ts"));
    if (later == 0) later = json_number_value(json_object_get(b, "dur")) - json_number_value(json_object_get(a, "dur"));
    return (later > 0) - (later < 0);
}

static bool add_events(ClassUses *uses, const json_t *trace, const char *path, Error *error) {
    const json_t *all = json_object_get(trace, "traceEvents");
    if (!json_is_array(all)) return error_set(error, "%s is no trace: it has no traceEvents", path);
    if (json_integer_value(json_object_get(json_object_get(trace, "otherData"), "dropped_events")))
        report("%s lacks the last events of its run", path);
    SCOPED_ARENA(arena);
    VECTOR(const json_t *) events = {0};
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *event = json_array_get(all, i);
        if (text_after(text_member(event, "cat"), "class-") &&
            !json_is_true(json_object_get(json_object_get(event, "args"), "hidden"))) {
            VECTOR_PUSH_IN(&arena, &events, event);
        }
    }
    if (events.count) qsort(events.items, events.count, sizeof(const json_t *), compare_starts);
    VECTOR_FOR_EACH (event, &events) {
        add_class(uses, text_member(*event, "name"), text_equals(text_member(*event, "cat"), "class-init"));
    }
    return true;
}

static bool add_trace(ClassUses *uses, const char *text, const char *path, Error *error) {
    json_error_t fault;
    json_t *trace = json_loads(text, JSON_ALLOW_NUL, &fault);
    if (!trace) return error_set(error, "%s:%d: the trace is damaged: %s", path, fault.line, fault.text);
    bool is_added = add_events(uses, trace, path, error);
    json_decref(trace);
    return is_added;
}

/* Logs and lists */

/* `[0.01s][info][class,load  ] NAME source: ...`, among whatever the app has printed. */
static void add_log(ClassUses *uses, const char *text) {
    SCOPED_ARENA(arena);
    while ((text = strstr(text, LOG_TAG))) {
        text += strlen(LOG_TAG);
        const char *name = text_after(text + strspn(text, " "), "] ");
        size_t length = name ? strcspn(name, " \r\n") : 0;
        if (length && text_after(name + length, " source: "))
            add_class(uses, arena_copy_text(&arena, name, length), true);
    }
}

static bool add_list(ClassUses *uses, Buffer *text, const char *path, Error *error) {
    SCOPED_ARENA(arena);
    PreloadList list = {0};
    if (!preload_list_parse(text, path, &arena, &list, error))
        return error_prefix(error, "a record is a trace, a log of -verbose:class or a list");
    uses->replaces_built_in |= list.replaces_built_in;
    VECTOR_FOR_EACH (pattern, &list.initialized) add_use(uses, *pattern, true);
    VECTOR_FOR_EACH (pattern, &list.loaded) add_use(uses, *pattern, false);
    return true;
}

bool class_uses_add_record(ClassUses *uses, const char *path, Error *error) {
    SCOPED_BUFFER(contents);
    if (!file_read(path, &contents, error)) return false;
    if (!contents.count) return error_set(error, "%s is empty", path);
    uses->run_count++;
    const char *text = buffer_text(&contents), *start = byte_order_mark_skip(text);
    if (memmem(text, contents.count, LOG_TAG, strlen(LOG_TAG)) && !strstr(text, "\"traceEvents\"")) {
        /* The app may have printed zeros. */
        for (const char *part = text; part < text + contents.count; part += strlen(part) + 1) add_log(uses, part);
        return true;
    }
    if (start[strspn(start, " \t\r\n")] == '{') return add_trace(uses, start, path, error);
    return add_list(uses, &contents, path, error);
}
