/* The optimising compiler, for both just-in-time and ahead-of-time code. docs/compiler.md describes it. */
#pragma once

#include "runtime/code.h"

typedef struct {
    Method *method; /* it has bytecode, and its class is linked */
    /* A loop's header, for on-stack replacement. Such code has one parameter, a long: the address of the interpreter's
     * registers, which it reads before its first safepoint. Otherwise NO_OSR_PC. */
    uint32_t osr_pc_units;
    /* For other processes, in which only what the image holds is certain. The code counts ticks. */
    bool is_ahead_of_time;
    bool keeps_unseen_branches; /* leaving them out has failed too often */
    /* The profile is of short runs, so the code keeps a way for classes and branches that it has not seen. */
    bool is_cautious;
    bool is_for_all_apps; /* cautious and small, and assumes nothing of classes that an app may extend */
    bool is_seldom_run;   /* so it is kept small */
} CompileRequest;

/* Set from the command line. */
typedef struct {
    bool checks_ir;
    bool compiles_handlers;    /* all of them, whatever the profile says */
    bool is_verbose;           /* a line on standard error for each compilation */
    const char *dumped_pass;   /* the IR is printed after the passes in this comma-separated list, or "all" */
    const char *skipped_pass;  /* likewise a list */
    const char *dumped_method; /* if set, only methods whose Class.name contains this are dumped */
} CompilerOptions;

extern CompilerOptions compiler_options;

/* Compiles a method and hands the result to code_install. Threads may compile at once. May collect. */
CodeOutcome compiler_compile(Thread *self, CompileRequest request, Code **code);
