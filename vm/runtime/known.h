/* The classes, fields and methods of the class library that the VM uses by name. The rows are in libcore/jdk17/;
 * all are resolved when the VM first boots, which fails by name if one is missing. A known class is loaded, but not
 * initialised until something uses it.
 *
 *   KNOWN_CLASS(STRING, "java/lang/String")             known_class(CLASS_STRING)
 *   KNOWN_FIELD(STRING, VALUE, "value")                 object_get_object(string, FIELD_STRING_VALUE)
 *   REWRITTEN_FIELD(SYSTEM, OUT, "out")                 the same; the VM stores to it, so it is never a constant
 *   INJECTED_FIELD(CLASS, SIGNERS, 'L')                 the same; a field that the VM adds and Java cannot see
 *   KNOWN_METHOD(THREAD, RUN, "run", "()V")             known_method(METHOD_THREAD_RUN)
 */
#pragma once

#include "runtime/types.h"

typedef enum {
#define KNOWN_CLASS(class, name) CLASS_##class,
#include "runtime/known_rows.def"
    KNOWN_CLASS_COUNT
} KnownClass;

typedef enum {
#define KNOWN_FIELD(class, field, name) FIELD_##class##_##field,
#define INJECTED_FIELD(class, field, type) FIELD_##class##_##field,
#include "runtime/known_rows.def"
    KNOWN_FIELD_COUNT
} KnownField;

typedef enum {
#define KNOWN_METHOD(class, method, name, descriptor) METHOD_##class##_##method,
#include "runtime/known_rows.def"
    KNOWN_METHOD_COUNT
} KnownMethod;
