#include "runtime/class_trace.h"

#include "dex/descriptor.h"
#include "runtime/class.h"
#include "runtime/object.h"
#include "runtime/string.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

static TraceLoader loader_kind(const Loader *loader) {
    if (loader == VM->boot_loader) return TRACE_BOOT_LOADER;
    if (loader == VM->platform_loader) return TRACE_PLATFORM_LOADER;
    return loader == VM->app_loader ? TRACE_APP_LOADER : TRACE_OTHER_LOADER;
}

static TraceRecord *add(const Thread *self, const TraceRecord *record, const char *name, Arena *arena) {
    if (!trace_knows_thread()) {
        const Object *peer = ref_decode(self->peer);
        trace_name_thread(peer ? string_to_utf8(arena, object_get_object(peer, FIELD_THREAD_NAME)) : NULL);
    }
    return trace_add(record, name);
}

TraceRecord *class_trace_begin(const Thread *self, const Class *class, TraceKind kind, int64_t start_ns) {
    SCOPED_ARENA(arena);
    TraceRecord record = {.kind = kind,
                          .flags = class->is_hidden ? TRACE_HIDDEN : 0,
                          .detail = loader_kind(class->loader),
                          .start_ns = start_ns};
    char *name = descriptor_to_class_name(&arena, class->descriptor);
    /* A hidden class has no suffix yet while it is loaded, and its events are to have one name. */
    if (class->is_hidden && kind != TRACE_CLASS_LOAD) *strrchr(name, '+') = 0;
    return add(self, &record, name, &arena);
}

void class_trace_first_request(const Thread *self, const Class *class) {
    TraceRecord *record = class_trace_begin(self, class, TRACE_CLASS_LOAD, trace_now_ns());
    if (record) record->flags |= TRACE_FROM_IMAGE;
    trace_end(record, true);
}

TraceRecord *class_trace_begin_compilation(const Thread *self, const Method *method, bool is_for_loop) {
    SCOPED_ARENA(arena);
    TraceRecord record = {
        .kind = TRACE_COMPILATION, .flags = is_for_loop ? TRACE_LOOP_ENTRY : 0, .start_ns = trace_now_ns()};
    return add(self, &record, arena_format(&arena, "%s.%s", class_name(&arena, method->class), method->name), &arena);
}
