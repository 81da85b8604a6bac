#include "libcore/system/thread_dump.h"

#include "base/file.h"
#include "libcore/system/stack_trace.h"
#include "libcore/system/thread_snapshot.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <unistd.h>

static const char *status_text(JavaThreadStatus status) {
    switch (status) {
    case JAVA_THREAD_RUNNABLE: return "RUNNABLE";
    case JAVA_THREAD_TERMINATED: return "TERMINATED";
    case JAVA_THREAD_BLOCKED: return "BLOCKED (on object monitor)";
    case JAVA_THREAD_SLEEPING: return "TIMED_WAITING (sleeping)";
    case JAVA_THREAD_WAITING: return "WAITING (on object monitor)";
    case JAVA_THREAD_WAITING_TIMED: return "TIMED_WAITING (on object monitor)";
    case JAVA_THREAD_PARKED: return "WAITING (parking)";
    case JAVA_THREAD_PARKED_TIMED: return "TIMED_WAITING (parking)";
    }
    return "NEW";
}

static const char *thread_name(Arena *arena, const ThreadSnapshot *thread) {
    const char *name = string_to_utf8(arena, object_get_object(handle_get(thread->peer), FIELD_THREAD_NAME));
    return name ? name : ""; /* it is still attaching */
}

static void describe_frame(Buffer *text, Arena *arena, BacktraceEntry frame) {
    const Method *method = metadata_at(frame.method);
    const char *place = method->access_flags & ACC_NATIVE ? "Native Method" : class_source_file(method->class);
    int32_t line = method_line_number(method, frame.pc_units);
    buffer_format(text, "\tat %s.%s(%s", class_name(arena, method->class), method->name,
                  place ? place : "Unknown Source");
    if (place && line >= 0) buffer_format(text, ":%d", line);
    buffer_append_text(text, ")\n");
}

static void describe_awaited(Buffer *text, Arena *arena, const ThreadSnapshots *threads, const ThreadSnapshot *thread) {
    const Object *awaited = handle_get(thread->awaited);
    if (!awaited) return;
    buffer_format(text, "\t- waiting %s <%p> (a %s)", thread->status == JAVA_THREAD_BLOCKED ? "to lock" : "on",
                  (const void *)awaited, class_name(arena, object_class(awaited)));
    const ThreadSnapshot *owner = threads_find_owner(threads, thread);
    if (owner) buffer_format(text, " held by \"%s\"", thread_name(arena, owner));
    buffer_append_text(text, "\n");
}

void thread_dump_print(Thread *self) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(text);
    ThreadSnapshots threads = threads_snapshot(self, &arena, (SnapshotRequest){.depth_limit = BACKTRACE_DEPTH_LIMIT});
    buffer_append_text(&text, "Full thread dump roe:\n\n");
    VECTOR_FOR_EACH (thread, &threads) {
        const Object *peer = handle_get(thread->peer);
        buffer_format(
            &text, "\"%s\" #%ld %sprio=%d nid=0x%x\n   java.lang.Thread.State: %s\n", thread_name(&arena, thread),
            thread_snapshot_id(thread), OBJECT_FIELD(bool, peer, FIELD_THREAD_DAEMON) ? "daemon " : "",
            OBJECT_FIELD(int32_t, peer, FIELD_THREAD_PRIORITY), thread->native_id, status_text(thread->status));
        VECTOR_FOR_EACH (frame, &thread->frames) {
            describe_frame(&text, &arena, *frame);
            if (frame == thread->frames.items) describe_awaited(&text, &arena, &threads, thread);
        }
        buffer_append_text(&text, "\n");
    }
    thread_leave_vm(self);
    if (!file_write_all(STDOUT_FILENO, text.items, text.count)) report("cannot write the thread dump: %m");
    thread_enter_vm(self);
}
