#include "runtime/class_details.h"

#include "runtime/loader.h"
#include "runtime/object.h"

ClassDetails *class_details(const Class *class) {
    static ClassDetails none;
    if (!class->unit) return &none;
    MetadataId *slot = &OBJECT_FIELD(MetadataId, class_mirror(class), FIELD_CLASS_DETAILS);
    MetadataId id = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (id) return metadata_at(id);

    RUNTIME_LOCK_SCOPE();
    if (!*slot) {
        ClassDetails *details = ARENA_NEW(&class->group->slots, ClassDetails);
        details->attributes = dex_class_attributes(class_dex(class), class->definition, &class->group->slots);
        __atomic_store_n(slot, metadata_id(details), __ATOMIC_RELEASE);
    }
    return metadata_at(*slot);
}

const DexReflection *class_reflection(const Class *class) {
    static const DexReflection none;
    if (!class->unit) return &none;
    ClassDetails *details = class_details(class);
    const DexReflection *reflection = __atomic_load_n(&details->reflection, __ATOMIC_ACQUIRE);
    if (reflection) return reflection;

    RUNTIME_LOCK_SCOPE();
    if (!details->reflection) {
        reflection = dex_class_reflection(class_dex(class), class->definition, &class->group->slots);
        __atomic_store_n(&details->reflection, reflection, __ATOMIC_RELEASE);
    }
    return details->reflection;
}

bool class_is_record(const Class *class) {
    return class->super == known_class(CLASS_RECORD) && (class->access_flags & ACC_FINAL) &&
           dex_class_notes(class_dex(class), class->definition).is_record;
}
