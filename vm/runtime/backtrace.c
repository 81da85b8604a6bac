/* A backtrace is an int[] of entries. If any of its methods could be unloaded, it is an Object[] instead: that int[],
 * and then the mirrors that keep those methods' classes alive. */
#include "runtime/backtrace.h"

#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/stack.h"

enum { ENTRY_INTS = sizeof(BacktraceEntry) / sizeof(int32_t) };
/* In the first entry's pc: a hidden frame was above it. */
#define BELOW_HIDDEN_FRAME (UINT32_C(1) << 31)

static Class *entry_class(BacktraceEntry entry) {
    return ((const Method *)metadata_at(entry.method))->class;
}

static Object *entries_of(const Object *throwable) {
    Object *backtrace = object_get_object(throwable, FIELD_THROWABLE_BACKTRACE);
    return object_layout(backtrace)->kind == LAYOUT_REFERENCE_ARRAY ? array_get_object(backtrace, 0) : backtrace;
}

static int32_t capture(const Thread *self, const Class *thrown, BacktraceEntry *entries, int32_t capacity) {
    static const char *const own_methods[] = {"fillInStackTrace", "<init>"};
    size_t stage = 0;
    int32_t count = 0;
    uint32_t mark = 0;
    for (StackWalk walk = stack_walk_start(self); count < capacity && stack_walk_next(&walk);) {
        const Method *method = walk.method;
        for (; stage < COUNT_OF(own_methods); stage++) {
            if (strcmp(method->name, own_methods[stage]) == 0 && class_is_subclass(thrown, method->class)) break;
        }
        if (stage < COUNT_OF(own_methods)) continue;
        if (method->is_hidden) {
            mark = BELOW_HIDDEN_FRAME;
        } else {
            entries[count] = (BacktraceEntry){metadata_id(method), walk.pc_units | (count ? 0 : mark)};
            count++;
        }
    }
    return count;
}

bool backtrace_reserve(Thread *self, Handle throwable, int32_t depth) {
    Object *entries = array_new_of(self, primitive_class('I'), depth * ENTRY_INTS);
    object_set_object(handle_get(throwable), FIELD_THROWABLE_BACKTRACE, entries);
    OBJECT_FIELD(int32_t, handle_get(throwable), FIELD_THROWABLE_DEPTH) = 0;
    return entries != NULL;
}

static bool needs_own_mirror(const BacktraceEntry *entries, int32_t index) {
    const Class *class = entry_class(entries[index]);
    return class->layout.is_unloadable && (index == 0 || entry_class(entries[index - 1])->group != class->group);
}

static bool keep_classes_loaded(Thread *self, Handle throwable, const BacktraceEntry *entries, int32_t depth) {
    int32_t count = 0;
    for (int32_t i = 0; i < depth; i++) count += needs_own_mirror(entries, i);
    if (count == 0) return true;
    Object *holder = array_new_of(self, known_class(CLASS_OBJECT), count + 1);
    if (!holder) return false;
    array_set_object(holder, 0, entries_of(handle_get(throwable)));
    for (int32_t i = 0; i < depth; i++) {
        if (needs_own_mirror(entries, i)) array_set_object(holder, count--, class_mirror(entry_class(entries[i])));
    }
    object_set_object(handle_get(throwable), FIELD_THROWABLE_BACKTRACE, holder);
    return true;
}

void backtrace_fill(Thread *self, Handle throwable) {
    BacktraceEntry entries[BACKTRACE_DEPTH_LIMIT];
    int32_t depth = capture(self, object_class(handle_get(throwable)), entries, BACKTRACE_DEPTH_LIMIT);
    if (!backtrace_reserve(self, throwable, depth) || !keep_classes_loaded(self, throwable, entries, depth)) {
        exception_take(self);
        return;
    }
    Object *object = handle_get(throwable);
    BacktraceEntry *kept = ARRAY_ELEMENTS(BacktraceEntry, entries_of(object));
    for (int32_t i = 0; i < depth; i++) kept[i] = entries[i];
    OBJECT_FIELD(int32_t, object, FIELD_THROWABLE_DEPTH) = depth;
}

void backtrace_refill(Thread *self, Object *throwable) {
    Object *array = entries_of(throwable);
    BacktraceEntry *entries = ARRAY_ELEMENTS(BacktraceEntry, array);
    int32_t depth = capture(self, object_class(throwable), entries, array_length(array) / ENTRY_INTS);
    OBJECT_FIELD(int32_t, throwable, FIELD_THROWABLE_DEPTH) = depth;
    /* With no heap to spare for a list of mirrors, these few classes stay loaded for good. */
    RUNTIME_LOCK_SCOPE();
    for (int32_t i = 0; i < depth; i++) group_depend_on(VM->boot_loader->group, entry_class(entries[i]));
}

BacktraceEntry backtrace_entry(const Object *throwable, int32_t index) {
    BacktraceEntry entry = ARRAY_ELEMENTS(BacktraceEntry, entries_of(throwable))[index];
    entry.pc_units &= ~BELOW_HIDDEN_FRAME;
    return entry;
}

bool backtrace_find_thrower(const Object *throwable, BacktraceEntry *entry) {
    if (!object_get_object(throwable, FIELD_THROWABLE_BACKTRACE)) return false;
    if (OBJECT_FIELD(int32_t, throwable, FIELD_THROWABLE_DEPTH) <= 0) return false;
    *entry = ARRAY_ELEMENTS(BacktraceEntry, entries_of(throwable))[0];
    return !(entry->pc_units & BELOW_HIDDEN_FRAME);
}
