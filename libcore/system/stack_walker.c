/* StackWalker's natives. A walk lives in the C frame of callStackWalk, which calls the Java code that consumes it.
 * That code names the walk by its address, and checks that it is on the right thread and that the walk is not over. */
#include "libcore/invoke/member_name.h"
#include "libcore/system/by_name.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"

/* The bits of a walk's mode. */
enum { CLASSES_ONLY = 0x2, FOR_CALLER_CLASS = 0x4, SHOW_HIDDEN = 0x20, LIVE_FRAMES = 0x100 };

typedef struct {
    StackWalk position;
    bool has_frame; /* the position is at a frame that has not been delivered */
    int64_t mode;
} FrameStream;

static void advance(FrameStream *stream) {
    stream->has_frame = stack_walk_next(&stream->position);
}

static bool is_walker_class(const Class *class) {
    return class == known_class(CLASS_STACK_WALKER) || class_is_subclass(class, known_class(CLASS_FRAME_READER));
}

static COLD bool throw_sensitive_caller(Thread *self, const Method *method) {
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_UNSUPPORTED_OPERATION_EXCEPTION,
                     "StackWalker::getCallerClass called from @CallerSensitive '%s' method",
                     method_full_name(&arena, method));
}

/* Returns the index after the last one filled. It collects only in throwing. */
static int32_t fill_batch(Thread *self, FrameStream *stream, Object *frames, int32_t start, int32_t count) {
    bool shows_hidden = (stream->mode & (SHOW_HIDDEN | FOR_CALLER_CLASS)) == SHOW_HIDDEN;
    int32_t index = start;
    for (; stream->has_frame && index - start < count && index < array_length(frames); advance(stream)) {
        const Method *method = stream->position.method;
        if (method->is_hidden && !shows_hidden) continue;
        if (!(stream->mode & CLASSES_ONLY)) {
            Object *info = array_get_object(frames, index);
            member_name_set_method(object_get_object(info, FIELD_FRAME_INFO_MEMBER_NAME), method);
            OBJECT_FIELD(uint32_t, info, FIELD_FRAME_INFO_PC) = stream->position.pc_units;
        } else if (stream->mode & FOR_CALLER_CLASS && index == start && method->is_caller_sensitive) {
            return throw_sensitive_caller(self, method);
        } else {
            array_set_object(frames, index, class_mirror(method->class));
        }
        index++;
    }
    return index;
}

/* (this, long mode, skipFrames, batchSize, startIndex, frames) */
NATIVE(begin_walk) {
    FrameStream stream = {.position = stack_walk_start(self), .mode = argument_long(arguments, 1)};
    if (stream.mode & LIVE_FRAMES) return throw_unsupported(self, "LiveStackFrame");
    int32_t skipped = argument_int(arguments, 3), count = argument_int(arguments, 4),
            start = argument_int(arguments, 5);
    do advance(&stream);
    while (stream.has_frame && is_walker_class(stream.position.method->class));
    for (int32_t i = 0; i < skipped && stream.has_frame; i++) advance(&stream);
    int32_t end = fill_batch(self, &stream, argument_object(arguments, 6), start, count);
    if (exception_is_pending(self)) return NO_VALUE;
    return invoke(self, METHOD_FRAME_READER_CONSUME, argument_object(arguments, 0), (int64_t)&stream, skipped, count,
                  start, end);
}

/* (this, long mode, long anchor, batchSize, startIndex, frames) */
NATIVE(continue_walk) {
    return value_int(fill_batch(self, (FrameStream *)argument_long(arguments, 3), argument_object(arguments, 7),
                                argument_int(arguments, 6), argument_int(arguments, 5)));
}

NATIVE(modes_match) {
    return value_int(true);
}

NATIVE_METHODS(stack_walker_natives) = {
    {"java/lang/StackStreamFactory", "checkStackWalkModes", NULL, modes_match},
    {"java/lang/StackStreamFactory$AbstractStackWalker", "callStackWalk", NULL, begin_walk},
    {"java/lang/StackStreamFactory$AbstractStackWalker", "fetchStackFrames", "(JJII[Ljava/lang/Object;)I",
     continue_walk},
};
