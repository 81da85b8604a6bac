/* Running the compiler in an app, on any of its threads. */
#pragma once

#include "compiler/compiler.h"

/* The compiler recurses over inlined calls and over the graph, so it gets this much whatever the thread has left. */
#define COMPILER_STACK_BYTES (16 * MIB)

/* compiler_compile, on a stack of its own. */
CodeOutcome jit_compile(Thread *self, CompileRequest request, Code **code);
/* The same, for a thread whose own stack is that large. */
CodeOutcome jit_compile_here(Thread *self, CompileRequest request, Code **code);
/* For -verbose:compiler. */
void jit_report_failure(const Method *method, uint32_t pc_units, Failure failure);
/* Likewise, when a method has lost its ahead-of-time code. */
void jit_report_loss(const Method *method);
/* The time that compiling has taken. */
int64_t jit_total_time_ns(void);
