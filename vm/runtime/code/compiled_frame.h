/* A frame of compiled code that stands at a call. It is reached from its callee's machine frame, whose return address
 * names the code and the site. Its thread is the calling one, or stopped. */
#pragma once

#include "arch/x86_64/bridges.h"
#include "gc/embedder.h"
#include "runtime/code/sites.h"

typedef struct {
    MachineFrame *callee, *own;
    const Code *code;
    Site site;
} CompiledFrame;

/* Returns false if C made the call. */
bool compiled_frame_find(MachineFrame *callee, CompiledFrame *frame);

/* Makes the frame deoptimise when its callee returns. */
static inline void compiled_frame_redirect(const CompiledFrame *frame) {
    machine_frame_redirect(frame->callee);
}

/* A narrow value or a reference is zero-extended. A dead value or a virtual object gives 0. */
Value compiled_frame_read(const CompiledFrame *frame, SiteValue value);
Value compiled_frame_read_register(const CompiledFrame *frame, const Scope *scope, uint32_t number);
void compiled_frame_visit_roots(const CompiledFrame *frame, RootVisitor *visit, void *context);

/* unwind.c: passes the pending exception up from a stub. Returns the machine frame from which the stub should return:
 * its own, or that of the last method that the exception ends. Never collects. */
MachineFrame *compiled_frames_unwind(Thread *self, MachineFrame *stub);
/* deoptimize.c: records a failure in the profile, and tells the policy. */
void compiled_frame_note_failure(Thread *self, const CompiledFrame *frame, Failure failure);
