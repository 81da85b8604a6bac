/* What the runtime needs from the layers above it. */
#pragma once

#include "gc/embedder.h"
#include "runtime/types.h"

/* vm/interp: runs any method, whose class is initialised, on its argument words. */
Value interpreter_call(Thread *self, Method *method, const uint32_t *words);
/* Runs a frame that has all its registers, and whose callers are linked, from its pc to its end. A pending exception is
 * thrown at that pc. The stack from `chunk_start` up to the frame is free for its callees. */
Value interpreter_resume(Thread *self, Frame *frame, uintptr_t chunk_start);
/* vm/arch: maps the page at STUBS_BASE, which the entry point of each method that is not compiled names. */
bool bridges_map_stubs(void);

/* vm/jni: runs the METHOD_IS_JNI method of the top frame, whose registers are its arguments and are roots. */
Value jni_call_native(Thread *self, Frame *frame);
/* Global references, and weak ones. */
void jni_visit_roots(RootVisitor *visit, void *context);
void jni_sweep_weak(WeakVisitor *visit, void *context);
/* The thread is ending: releases Thread.jni_locals, and the monitors that it entered through JNI. */
void jni_thread_ending(Thread *self);
