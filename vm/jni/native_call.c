/* The call from Java into a JNI method's C function. */
#include "jni/binding.h"
#include "jni/environment.h"
#include "runtime/exception.h"
#include "runtime/intrusion.h"
#include "runtime/monitor.h"
#include "runtime/natives.h"
#include "runtime/stack.h"
#include "runtime/upcalls.h"

void (*jni_call_observer)(Thread *self, Method *method, void *function);

static Object *receiver_or_class(const Frame *frame) {
    return method_is_static(frame->method) ? class_mirror(frame->method->class) : argument_object(frame->registers, 0);
}

/* References are passed as new locals, so that the function may delete them and leave the frame whole. */
static Value call_function(Thread *self, Frame *frame, Binding *binding) {
    jobject references[binding->interface.nargs];
    void *addresses[binding->interface.nargs];
    size_t depth = jni_frame_open(self, frame->method->class);
    references[1] = jni_local_new(self, receiver_or_class(frame));
    addresses[0] = &self;
    addresses[1] = &references[1];
    uint32_t *word = frame->registers + !method_is_static(frame->method);
    for (unsigned i = 2; i < binding->interface.nargs; i++) {
        char type = binding->shorty[i - 1];
        if (type == 'L') {
            references[i] = jni_local_new(self, ref_decode(*word));
            addresses[i] = &references[i];
        } else if (type_word_count(type) == 2) {
            addresses[i] = memcpy(&references[i], word, sizeof(jlong)); /* a register pair may not be aligned */
        } else {
            addresses[i] = word;
        }
        word += type_word_count(type);
    }

    jvalue result = {.j = 0};
    uint32_t outer_critical_depth = self->critical_depth;
    self->critical_depth = 0;
    thread_leave_vm(self);
    ffi_call(&binding->interface, FFI_FN(binding->function), &result, addresses);
    if (!self->critical_depth) thread_enter_vm(self);
    self->critical_depth = outer_critical_depth;

    Value value = exception_is_pending(self) ? NO_VALUE : jni_import_value(binding->shorty[0], result);
    jni_frame_close(self, depth);
    return value;
}

static Value call_synchronized(Thread *self, Frame *frame, Binding *binding) {
    monitor_enter(self, receiver_or_class(frame));
    Value result = call_function(self, frame, binding);
    return monitor_exit(self, receiver_or_class(frame)) ? result : NO_VALUE;
}

Value jni_call_native(Thread *self, Frame *frame) {
    Binding *binding = jni_binding_resolve(self, frame->method);
    if (!binding) return NO_VALUE;
    if (UNLIKELY(jni_call_observer)) jni_call_observer(self, frame->method, binding->function);
    Value result = (binding->is_synchronized ? call_synchronized : call_function)(self, frame, binding);
    return intrusion_check(self) ? result : NO_VALUE;
}
