/* Keeps the marks on which compiled code's assumptions rest: Method.is_overridden, Field.is_rewritten, and a Class's
 * has_subclass, implementor and has_new_targets. A mark only ever moves towards assuming less, and is written only when
 * it changes.
 */
#pragma once

#include "runtime/code.h"

/* Class.implementor, when no one class covers all the instances. */
enum { SEVERAL_IMPLEMENTORS = 1 };

/* These invalidate the code that assumed otherwise, for which they stop the world. So they may collect. */

/* For a class that has its tables, before it can have an instance. */
void assumptions_note_class(Thread *self, const Class *class);
/* Before a CallSite of this class is given a new target. */
void assumptions_note_new_target(Thread *self, Class *class);
/* Before Unsafe, reflection or JNI may write a static final field. */
void assumptions_note_final_store(Thread *self, Field *field);
