/* Initialising a class, by the procedure of JVMS 5.5. The runtime lock guards the changes of state. */
#include "runtime/class_trace.h"
#include "runtime/dynamic_link.h"
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/stack.h"
#include "runtime/string.h"
#include "runtime/upcalls.h"

void (*class_initialization_observer)(Thread *self, Class *class, bool has_ended);

static uint32_t endings; /* futex: initialisations that have ended while a thread waited */
static uint32_t waiter_count;

static bool set_static_value(Thread *self, Class *class, const Field *field, const DexValue *value) {
    const Object *object = NULL;
    switch (value->kind) {
    case DEX_VALUE_NULL: return true;
    case DEX_VALUE_STRING: object = resolve_string(self, class->unit, value->index); break;
    case DEX_VALUE_METHOD_TYPE: object = link_method_type(self, class, value->index); break;
    case DEX_VALUE_METHOD_HANDLE: object = link_method_handle(self, class, value->index); break;
    case DEX_VALUE_TYPE: {
        const Class *type = resolve_type(self, class, value->index);
        object = type ? class_mirror(type) : NULL;
        break;
    }
    default: field_set(field, NULL, (Value){.bits = value->bits}); return true;
    }
    if (object) field_set(field, NULL, value_object(object));
    return object != NULL;
}

static bool set_static_values(Thread *self, Class *class) {
    DexValues values = dex_class_static_values(class_dex(class), class->definition);
    DexValue value;
    for (const Field *field = class->fields; dex_values_next(&values, &value); field++) {
        if (!set_static_value(self, class, field, &value)) return false;
    }
    return true;
}

static bool initialize_supertypes(Thread *self, const Class *class) {
    if (class_is_interface(class) || !class->super) return true;
    if (!class_initialize(self, class->super)) return false;
    /* The itable's order is the specification's: depth first, supertypes before the interface itself. */
    for (uint32_t i = class->super->itable_count; i < class->itable_count; i++) {
        Class *interface = class->itable[i].interface;
        if (interface->declares_defaults && !class_initialize(self, interface)) return false;
    }
    return true;
}

static void run_initializer(Thread *self, Class *class) {
    Method *initializer = class_find_declared_method(class, "<clinit>", "()V");
    if (!initializer || !method_is_static(initializer)) return;
    if (class_initialization_observer) class_initialization_observer(self, class, false);
    interpreter_call(self, initializer, NULL);
    if (class_initialization_observer) class_initialization_observer(self, class, true);
}

/* Later uses of the class report a summary of the exception, as HotSpot's do, which keeps no app object alive. */
static void record_failure(Thread *self, Class *class) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handle thrown = handle_new(self, exception_take(self));
    const char *message = string_to_utf8(&arena, object_get_object(handle_get(thrown), FIELD_THROWABLE_MESSAGE));
    const Object *thread_name = self->peer ? object_get_object(ref_decode(self->peer), FIELD_THREAD_NAME) : NULL;
    throw_new(self, CLASS_EXCEPTION_IN_INITIALIZER_ERROR, "Exception %s%s%s [in thread \"%s\"]",
              class_name(&arena, object_class(handle_get(thrown))), message ? ": " : "", message ? message : "",
              thread_name ? string_to_utf8(&arena, thread_name) : "main");
    if (exception_is(self, CLASS_EXCEPTION_IN_INITIALIZER_ERROR)) {
        Object *summary = ref_decode(self->exception);
        const Object *original = handle_get(thrown);
        object_set_object(summary, FIELD_THROWABLE_BACKTRACE, object_get_object(original, FIELD_THROWABLE_BACKTRACE));
        OBJECT_FIELD(int32_t, summary, FIELD_THROWABLE_DEPTH) = OBJECT_FIELD(int32_t, original, FIELD_THROWABLE_DEPTH);
        group_publish(class->group, &class->failure, summary);
    }
    throw_object(self, handle_get(thrown));
}

static void end_initialization(Class *class, ClassState state) {
    RUNTIME_LOCK_SCOPE();
    __atomic_store_n(&class->state, state, __ATOMIC_RELEASE);
    class->initializing_thread = 0;
    class->can_allocate = state == CLASS_STATE_INITIALIZED && !(class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE)) &&
                          class->layout.kind != LAYOUT_MIRROR;
    if (waiter_count) futex_announce(&endings);
}

/* Waits while another thread initialises the class. Returns CLASS_STATE_VERIFIED if that now falls to this one. */
static ClassState claim(Thread *self, Class *class) {
    RUNTIME_LOCK_SCOPE();
    while (class->state == CLASS_STATE_INITIALIZING && class->initializing_thread != self->lock_id) {
        uint32_t seen = endings;
        waiter_count++;
        runtime_unlock();
        thread_wait_on(self, &endings, seen, FOREVER);
        runtime_lock();
        waiter_count--;
    }
    ClassState state = class->state;
    if (state == CLASS_STATE_VERIFIED) {
        class->initializing_thread = self->lock_id;
        __atomic_store_n(&class->state, CLASS_STATE_INITIALIZING, __ATOMIC_RELEASE);
    }
    return state;
}

static bool throw_earlier_failure(Thread *self, const Class *class) {
    SCOPED_ARENA(arena);
    self->exception = class->failure;
    return throw_with_cause(self, CLASS_NO_CLASS_DEF_FOUND_ERROR, "Could not initialize class %s",
                            class_name(&arena, class));
}

bool class_initialize_slowly(Thread *self, Class *class) {
    if (class->initializing_thread == self->lock_id) return true;
    if (!class_link(self, class) || !stack_check_room(self, 0)) return false;
    ClassState state = claim(self, class);
    if (state == CLASS_STATE_FAILED) return throw_earlier_failure(self, class);
    if (state != CLASS_STATE_VERIFIED) return true;

    TraceRecord *traced =
        trace_is_on() ? class_trace_begin(self, class, TRACE_CLASS_INITIALIZATION, trace_now_ns()) : NULL;
    if (set_static_values(self, class) && initialize_supertypes(self, class)) run_initializer(self, class);
    trace_end(traced, !exception_is_pending(self));
    if (!exception_is_pending(self)) {
        end_initialization(class, CLASS_STATE_INITIALIZED);
        return true;
    }
    if (VM->out_of_memory_errors[0]) record_failure(self, class); /* not before the library can throw */
    end_initialization(class, CLASS_STATE_FAILED);
    return !exception_is(self, CLASS_ERROR) && throw_wrapped(self, CLASS_EXCEPTION_IN_INITIALIZER_ERROR);
}
