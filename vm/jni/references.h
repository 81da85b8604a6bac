/* JNI references. A jobject is the address of a root slot, with its kind in the two low bits.
 *
 * Locals lie on the thread's handle stack, so a function makes its result a local only after its own HANDLE_SCOPE has
 * ended. Everything here needs the thread runnable, and nothing collects. */
#pragma once

#include "runtime/class.h"

#include <jni.h>

typedef enum { REFERENCE_LOCAL, REFERENCE_GLOBAL, REFERENCE_WEAK, REFERENCE_KIND_MASK } ReferenceKind;

static inline ReferenceKind jni_reference_kind(jobject reference) {
    return (ReferenceKind)((uintptr_t)reference & REFERENCE_KIND_MASK);
}

static inline Ref *jni_reference_slot(jobject reference) {
    return (Ref *)((uintptr_t)reference & ~(uintptr_t)REFERENCE_KIND_MASK);
}

static inline Object *jni_decode(jobject reference) {
    return reference ? ref_decode(*jni_reference_slot(reference)) : NULL;
}

static inline Class *jni_decode_class(jclass reference) {
    return class_of_mirror(jni_decode(reference));
}

/* These give NULL for a null object, and do nothing with NULL. */
jobject jni_local_new(Thread *self, const Object *object);
void jni_local_delete(Thread *self, jobject reference);
jobject jni_global_new(const Object *object, ReferenceKind kind);
void jni_global_delete(jobject reference);
/* Whether it names a slot that is in use, and for a local one of this thread. It may be any pointer but NULL. */
bool jni_reference_is_valid(Thread *self, jobject reference);
/* Forgets every global and weak reference, when the code that held them has been unloaded. */
void jni_globals_clear(void);

/* The locals of one native call, or of one PushLocalFrame. */
typedef struct {
    HandleStack handles; /* as they were before it */
    size_t first_hole;
    Class *caller; /* whose loader FindClass uses; NULL for the system loader */
    bool is_pushed;
    const char *unchecked_call; /* for -Xcheck:jni: a function after which nothing has asked for an exception yet */
} LocalFrame;

/* What Thread.jni_locals points to. */
typedef struct {
    VECTOR(LocalFrame) frames; /* the first is the thread's own, for calls from outside any native method */
    VECTOR(Ref *) holes;       /* deleted locals, for reuse; those from a frame's `first_hole` on are that frame's */
    VECTOR(jobject) monitors;  /* a global reference for each MonitorEnter that has had no MonitorExit */
} JniThread;

/* Also makes `self` usable as a JNIEnv. */
JniThread *jni_thread(Thread *self);
void jni_thread_free(Thread *self);

static inline LocalFrame *jni_frame(Thread *self) {
    JniThread *state = jni_thread(self);
    return &state->frames.items[state->frames.count - 1];
}

/* Returns what jni_frame_close takes. Closing also closes any frames that native code pushed and left. */
size_t jni_frame_open(Thread *self, Class *caller);
void jni_frame_close(Thread *self, size_t depth);
