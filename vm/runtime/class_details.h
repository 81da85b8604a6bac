/* What only reflection and method handles want to know of a class. It is decoded from the DEX file on first need, and
 * lasts as long as the class. Arrays and primitives have empty details. Nothing here collects. */
#pragma once

#include "dex/attributes.h"
#include "runtime/class.h"

typedef struct OwnMethodHandle OwnMethodHandle;

typedef struct {
    DexClassAttributes attributes;
    const DexReflection *reflection; /* see class_reflection */
    OwnMethodHandle *method_handles; /* see dynamic_link.c; the runtime lock guards it */
} ClassDetails;

ClassDetails *class_details(const Class *class);
const DexReflection *class_reflection(const Class *class);

static inline const DexClassAttributes *class_attributes(const Class *class) {
    return &class_details(class)->attributes;
}

static inline const DexMemberAttributes *field_attributes(const Field *field) {
    return &class_reflection(field->class)->fields[field - field->class->fields];
}

static inline const DexMemberAttributes *method_attributes(const Method *method) {
    return &class_reflection(method->class)->methods[method - method->class->methods];
}

bool class_is_record(const Class *class);
