#include "libcore/system/stack_trace.h"

#include "libcore/invoke/member_name.h"
#include "libcore/system/process.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"
#include "runtime/string.h"

const char *class_source_file(const Class *class) {
    return dex_class_source_file(class_dex(class), class->definition);
}

/* Leaves the field null for a NULL text. May collect. */
static bool set_text(Thread *self, Handle element, KnownField field, const char *text) {
    if (!text) return true;
    Object *string = string_intern_utf8(self, text);
    if (string) object_set_object(handle_get(element), field, string);
    return string;
}

/* May collect. */
static bool set_class_name(Thread *self, Handle element, const Class *class) {
    Object *name = object_get_object(class_mirror(class), FIELD_CLASS_NAME);
    if (name) {
        object_set_object(handle_get(element), FIELD_TRACE_ELEMENT_CLASS_NAME, name);
        return true;
    }
    SCOPED_ARENA(arena);
    return set_text(self, element, FIELD_TRACE_ELEMENT_CLASS_NAME, class_name(&arena, class));
}

/* May collect. */
static bool fill_element(Thread *self, Handle element, BacktraceEntry frame) {
    const Method *method = metadata_at(frame.method);
    const Class *class = method->class;
    const Module *module = class->package->module;
    const Object *loader = loader_object(class->loader);
    Object *object = handle_get(element);
    object_set_object(object, FIELD_TRACE_ELEMENT_CLASS, class_mirror(class));
    if (loader) {
        object_set_object(object, FIELD_TRACE_ELEMENT_LOADER_NAME, object_get_object(loader, FIELD_CLASS_LOADER_NAME));
    }
    OBJECT_FIELD(int32_t, object, FIELD_TRACE_ELEMENT_LINE) = method_line_number(method, frame.pc_units);
    return set_class_name(self, element, class) &&
           set_text(self, element, FIELD_TRACE_ELEMENT_METHOD_NAME, method->name) &&
           set_text(self, element, FIELD_TRACE_ELEMENT_FILE_NAME, class_source_file(class)) &&
           set_text(self, element, FIELD_TRACE_ELEMENT_MODULE_NAME, module->name) &&
           set_text(self, element, FIELD_TRACE_ELEMENT_MODULE_VERSION, module->version);
}

Object *stack_trace_new(Thread *self, const BacktraceEntry *frames, size_t count) {
    HANDLE_SCOPE(self);
    Object *fresh = array_new_of(self, known_class(CLASS_TRACE_ELEMENT), (int32_t)count);
    if (!fresh) return NULL;
    Handle trace = handle_new(self, fresh), element = handle_new(self, NULL);
    for (size_t i = 0; i < count; i++) {
        handle_set(element, object_new(self, known_class(CLASS_TRACE_ELEMENT)));
        if (!handle_get(element) || !fill_element(self, element, frames[i])) return NULL;
        array_set_object(handle_get(trace), (int32_t)i, handle_get(element));
    }
    return handle_get(trace);
}

/* The class library makes these errors itself, when it is refused memory outside the heap. */
static bool is_refusal_of_memory(const Thread *self, const Class *thrown) {
    if (thrown != known_class(CLASS_OUT_OF_MEMORY_ERROR)) return false;
    for (StackWalk walk = stack_walk_start(self); stack_walk_next(&walk);) {
        const char *maker = walk.method->class->descriptor;
        if (class_is_subclass(thrown, walk.method->class)) continue;
        return strcmp(maker, "Ljava/nio/Bits;") == 0 || strcmp(maker, "Ljdk/internal/misc/Unsafe;") == 0;
    }
    return false;
}

NATIVE(fill_in_stack_trace) {
    if (is_refusal_of_memory(self, object_class(argument_object(arguments, 0)))) exception_note_out_of_memory();
    if (!process_options()->omit_stack_traces) backtrace_fill(self, argument_handle(arguments, 0));
    return value_object(argument_object(arguments, 0));
}

NATIVE(fill_elements_from_throwable) {
    HANDLE_SCOPE(self);
    Handle elements = argument_handle(arguments, 0), throwable = argument_handle(arguments, 1);
    Handle element = handle_new(self, NULL);
    for (int32_t i = 0; i < array_length(handle_get(elements)); i++) {
        if (i >= OBJECT_FIELD(int32_t, handle_get(throwable), FIELD_THROWABLE_DEPTH)) {
            return value_int(throw_without_message(self, CLASS_INDEX_OUT_OF_BOUNDS_EXCEPTION));
        }
        handle_set(element, array_get_object(handle_get(elements), i));
        if (!fill_element(self, element, backtrace_entry(handle_get(throwable), i))) break;
    }
    return NO_VALUE;
}

NATIVE(fill_element_from_frame_info) {
    const Object *info = argument_object(arguments, 1);
    BacktraceEntry frame = {metadata_id(member_name_method(object_get_object(info, FIELD_FRAME_INFO_MEMBER_NAME))),
                            OBJECT_FIELD(uint32_t, info, FIELD_FRAME_INFO_PC)};
    return value_int(fill_element(self, argument_handle(arguments, 0), frame));
}

NATIVE_METHODS(stack_trace_natives) = {
    {"java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", fill_in_stack_trace},
    {"java/lang/StackTraceElement", "initStackTraceElements", NULL, fill_elements_from_throwable},
    {"java/lang/StackTraceElement", "initStackTraceElement", NULL, fill_element_from_frame_info},
};
