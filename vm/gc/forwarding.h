/* What a copied object leaves behind: a layout of 0, and its new place in the lock word. */
#pragma once

#include "gc/object.h"

#include <string.h>

/* 0 if the object has not been copied. */
static inline Ref forwarding_find(const Object *object) {
    return object->layout ? 0 : object->lock_word;
}

static inline Ref forwarding_copy(Object *object, uint8_t *copy, size_t size_bytes) {
    /* Most objects are a few words, which two overlapping moves copy sooner than a call would. */
    enum { MOVE_BYTES = 16 };
    if (size_bytes >= MOVE_BYTES && size_bytes <= 2 * (size_t)MOVE_BYTES) {
        memcpy(copy, object, MOVE_BYTES);
        memcpy(copy + size_bytes - MOVE_BYTES, (uint8_t *)object + size_bytes - MOVE_BYTES, MOVE_BYTES);
    } else {
        memcpy(copy, object, size_bytes);
    }
    *object = (Object){.lock_word = ref_encode((Object *)copy)};
    return object->lock_word;
}
