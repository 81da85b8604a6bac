/* A list of objects whose number is not known beforehand, on its way into a Java array. */
#pragma once

#include "base/vector.h"
#include "runtime/object.h"

typedef VECTOR(Handle) Handles;

/* The handle is made in the caller's scope. */
static inline void handles_add(Thread *self, Arena *arena, Handles *handles, const Object *object) {
    VECTOR_PUSH_IN(arena, handles, handle_new(self, object));
}

/* May collect. */
static inline MUST_CHECK Object *handles_to_array(Thread *self, Class *component, const Handles *handles) {
    Object *array = array_new_of(self, component, (int32_t)handles->count);
    for (size_t i = 0; array && i < handles->count; i++)
        array_set_object(array, (int32_t)i, handle_get(handles->items[i]));
    return array;
}
