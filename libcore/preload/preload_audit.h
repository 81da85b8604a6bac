/* Watches what Java code does while the image is made. Whatever it learns about this process would reach every app,
 * so each such touch must be one that jdk17/preload_rules.def allows, or that a repair covers. The audit also records
 * in VM->image the properties that were consumed, and tells native_libraries.h which methods set libraries up. */
#pragma once

#include "base/error.h"
#include "base/texts.h"
#include "runtime/types.h"

/* Before the boot. Files may be read from the two folders, and the initialisers of the `reset` classes may do anything
 * that ends with them. All three must last until preload_audit_end. */
void preload_audit_begin(const char *java_home, const char *inputs, const Texts *reset);
/* For a fork, whose doings reach no image. */
void preload_audit_stop(void);

/* Is told who did what, before it is done. It does not return. */
typedef void TrialFault(const char *who, const char *deed);
/* For a fork that tries a user's classes, which nobody has reviewed: from here on the trial's rules apply too. The
 * `reset` classes have been reset, and may not be used. */
void preload_audit_begin_trial(Thread *self, TrialFault *on_fault);
/* In a trial: some classes may not be initialised at all, even if they have no initialiser to watch. */
void preload_audit_judge_class(const char *descriptor);
/* Descriptors and native memory that are still held are faults. */
void preload_audit_find_leftovers(void);

/* Leaves no trace in the metadata but its records. Reports each fault, and fails if there was one. */
MUST_CHECK bool preload_audit_end(Error *error);
