/* Between the VM's members and their java.lang.reflect objects. An object's `slot` is its member's place in the
 * declaring class's `fields` or `methods`. Functions that take `self` may collect and may load classes, and return
 * NULL with an exception pending. */
#pragma once

#include "runtime/class.h"

/* A java.lang.reflect.Field, not null. */
Field *reflection_field_of(const Object *reflected);
/* A java.lang.reflect.Method or Constructor, not null. */
Method *reflection_method_of(const Object *reflected);

MUST_CHECK Object *reflection_field_new(Thread *self, const Field *field);
/* A Constructor for <init>, and otherwise a Method. */
MUST_CHECK Object *reflection_method_new(Thread *self, const Method *method);

bool method_is_constructor(const Method *method);
/* Whether not even reflection may change it: it is final, and static or in a record or a hidden class. */
bool field_is_trusted_final(const Field *field);

/* A Class[] of their mirrors. */
MUST_CHECK Object *reflection_class_array(Thread *self, Class *const *classes, size_t count);

/* These fill a known field of a new object. Absent text or bytes leave it null. */
MUST_CHECK bool reflection_set_text(Thread *self, Handle object, KnownField field, const char *text);
MUST_CHECK bool reflection_set_bytes(Thread *self, Handle object, KnownField field, Bytes bytes);
MUST_CHECK bool reflection_set_type(Thread *self, Handle object, KnownField field, const Class *referrer,
                                    const char *descriptor);
