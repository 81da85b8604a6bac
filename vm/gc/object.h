/* The shape of heap objects, as both the collector and the runtime see it.
 *
 *   instance:  | layout | lock word | fields ...                     |
 *   array:     | layout | lock word | length | unused | elements ... |
 *              0        4           8        12       16
 *
 * Objects are aligned to 8 bytes, and they move: a raw Object * is good until the next call that may collect. */
#pragma once

#include "base/address_space.h"

/* A reference as fields and registers hold it: (address - HEAP_BASE) >> 3. Null is 0. */
typedef uint32_t Ref;
enum { REF_SHIFT = 3, OBJECT_ALIGNMENT = 1 << REF_SHIFT };
/* So much is zero where null points. Compiled type tests rely on it: null has the layout 0, which is as empty. */
enum { NULL_OBJECT_BYTES = 120 };

typedef struct {
    MetadataId layout;  /* its ObjectLayout, which is the start of its Class */
    uint32_t lock_word; /* the runtime's; the collector only copies it */
} Object;

typedef struct {
    Object object;
    int32_t length;
    uint32_t unused; /* elements start at 16, which the class library's aligned views of byte arrays rely on */
    uint8_t elements[];
} Array;

/* The start of a java.lang.Class object. Its class's static fields follow the instance fields, references first. */
typedef struct {
    Object object;
    uint32_t size_bytes;
    uint32_t static_reference_count;
    MetadataId described; /* the Class that it stands for */
} Mirror;

/* The start of a java.lang.ref.Reference. These two fields are not among its layout's reference_offsets. */
typedef struct {
    Object object;
    Ref referent;
    Ref discovered; /* links the pending list; strong */
} ReferenceObject;

typedef enum __attribute__((packed)) {
    LAYOUT_INSTANCE,
    LAYOUT_MIRROR,
    LAYOUT_PRIMITIVE_ARRAY,
    LAYOUT_REFERENCE_ARRAY,
    LAYOUT_SOFT_REFERENCE,
    LAYOUT_WEAK_REFERENCE,
    LAYOUT_FINAL_REFERENCE,
    LAYOUT_PHANTOM_REFERENCE,
} LayoutKind;

typedef struct {
    LayoutKind kind;
    uint8_t element_shift;   /* arrays: log2 of an element's size */
    bool is_unloadable;      /* a live instance must keep `mirror` alive */
    uint32_t instance_bytes; /* a multiple of OBJECT_ALIGNMENT; for an array, its header */
    Ref mirror;              /* a root that the runtime visits */
    uint32_t reference_count;
    const uint32_t *reference_offsets; /* in bytes, ascending, inherited ones included */
} ObjectLayout;

static inline Object *ref_decode_nonnull(Ref ref) {
    return (Object *)(HEAP_BASE + ((uintptr_t)ref << REF_SHIFT));
}

static inline Object *ref_decode(Ref ref) {
    return ref ? ref_decode_nonnull(ref) : NULL;
}

/* HEAP_BASE has no bit among the low 35, so NULL needs no test. */
static inline Ref ref_encode(const Object *object) {
    return (Ref)((uintptr_t)object >> REF_SHIFT);
}

static inline ObjectLayout *object_layout(const Object *object) {
    return metadata_at(object->layout);
}

static inline bool layout_is_array(const ObjectLayout *layout) {
    return layout->kind == LAYOUT_PRIMITIVE_ARRAY || layout->kind == LAYOUT_REFERENCE_ARRAY;
}

static inline size_t layout_array_bytes(const ObjectLayout *layout, int32_t length) {
    return align_up(sizeof(Array) + ((size_t)length << layout->element_shift), OBJECT_ALIGNMENT);
}

static inline size_t object_size_bytes(const Object *object) {
    const ObjectLayout *layout = object_layout(object);
    if (layout_is_array(layout)) return layout_array_bytes(layout, ((const Array *)object)->length);
    return layout->kind == LAYOUT_MIRROR ? ((const Mirror *)object)->size_bytes : layout->instance_bytes;
}
