/* Where fields go. At each offset the largest field that is aligned there comes next, so there are no holes but
 * those that no field could fill. */
#include "runtime/class_internal.h"
#include "runtime/loader.h"

/* In order of preference. */
typedef enum { SORT_WIDE, SORT_REFERENCE, SORT_WORD, SORT_HALF, SORT_BYTE, SORT_COUNT } Sort;
static const uint32_t sort_bytes[SORT_COUNT] = {8, 4, 4, 2, 1};

typedef struct {
    Arena *scratch;
    VECTOR(Field *) of_sort[SORT_COUNT];
} Pending;

static void add(Pending *pending, Field *field) {
    static const Sort by_shift[] = {SORT_BYTE, SORT_HALF, SORT_WORD, SORT_WIDE};
    char type = field->descriptor[0];
    Sort sort = type_is_reference(type) ? SORT_REFERENCE : by_shift[type_size_shift(type)];
    VECTOR_PUSH_IN(pending->scratch, &pending->of_sort[sort], field);
}

/* Returns the end of the last field. */
static uint32_t place(const Pending *pending, uint32_t offset_bytes) {
    size_t placed[SORT_COUNT] = {0};
    for (;;) {
        Sort sort = 0;
        bool is_any_left = false;
        for (; sort < SORT_COUNT; sort++) {
            if (placed[sort] == pending->of_sort[sort].count) continue;
            is_any_left = true;
            if (offset_bytes % sort_bytes[sort] == 0) break;
        }
        if (!is_any_left) return offset_bytes;
        if (sort == SORT_COUNT) {
            offset_bytes++;
        } else {
            pending->of_sort[sort].items[placed[sort]++]->offset_bytes = offset_bytes;
            offset_bytes += sort_bytes[sort];
        }
    }
}

static bool is_core_class(const Class *class, const char *descriptor) {
    return !VM->is_bootstrapped && strcmp(class->descriptor, descriptor) == 0;
}

static LayoutKind kind_of(const Class *class) {
    static const struct {
        const char *descriptor;
        LayoutKind kind;
    } special[] = {
        {"Ljava/lang/Class;", LAYOUT_MIRROR},
        {"Ljava/lang/ref/SoftReference;", LAYOUT_SOFT_REFERENCE},
        {"Ljava/lang/ref/WeakReference;", LAYOUT_WEAK_REFERENCE},
        {"Ljava/lang/ref/FinalReference;", LAYOUT_FINAL_REFERENCE},
        {"Ljava/lang/ref/PhantomReference;", LAYOUT_PHANTOM_REFERENCE},
    };
    for (size_t i = 0; i < COUNT_OF(special); i++) {
        if (is_core_class(class, special[i].descriptor)) return special[i].kind;
    }
    return class->super ? class->super->layout.kind : LAYOUT_INSTANCE;
}

/* The collector reads some fields through C structs. Returns where the others start. */
static uint32_t place_fixed_fields(Class *class) {
    if (class->layout.kind == LAYOUT_MIRROR) return sizeof(Mirror);
    if (!is_core_class(class, "Ljava/lang/ref/Reference;")) {
        return class->super ? class->super->fields_end_bytes : sizeof(Object);
    }
    for (Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (strcmp(field->name, "referent") == 0) field->offset_bytes = offsetof(ReferenceObject, referent);
        if (strcmp(field->name, "discovered") == 0) field->offset_bytes = offsetof(ReferenceObject, discovered);
    }
    return sizeof(ReferenceObject);
}

static void list_references(Class *class, const Pending *pending) {
    const ObjectLayout *inherited = class->super ? &class->super->layout : &(ObjectLayout){0};
    size_t own_count = pending->of_sort[SORT_REFERENCE].count;
    class->layout.reference_count = inherited->reference_count + (uint32_t)own_count;
    class->layout.reference_offsets = inherited->reference_offsets;
    if (own_count == 0) return;
    uint32_t *offsets = ARENA_ARRAY(&class->group->records, uint32_t, class->layout.reference_count);
    class->layout.reference_offsets = offsets;
    for (uint32_t i = 0; i < inherited->reference_count; i++) *offsets++ = inherited->reference_offsets[i];
    VECTOR_FOR_EACH (field, &pending->of_sort[SORT_REFERENCE]) *offsets++ = (*field)->offset_bytes;
}

void layout_instance_fields(Class *class) {
    SCOPED_ARENA(scratch);
    Pending pending = {.scratch = &scratch};
    class->layout.kind = kind_of(class);
    uint32_t start_bytes = place_fixed_fields(class);
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (!field_is_static(&class->fields[i]) && !class->fields[i].offset_bytes) add(&pending, &class->fields[i]);
    }
    VECTOR(Field *) injected = {0};
    for (KnownField known = 0; known < KNOWN_FIELD_COUNT && !VM->is_bootstrapped; known++) {
        char type = known_injected_type(known, class->descriptor);
        if (!type) continue;
        Field *field = ARENA_NEW(&scratch, Field);
        *field = (Field){.descriptor = arena_copy_text(&scratch, &type, 1), .field_index = known};
        VECTOR_PUSH_IN(&scratch, &injected, field);
        add(&pending, field);
    }
    class->fields_end_bytes = place(&pending, start_bytes);
    class->layout.instance_bytes = (uint32_t)align_up(class->fields_end_bytes, OBJECT_ALIGNMENT);
    VECTOR_FOR_EACH (field, &injected)
        VM->known_field_offsets[(*field)->field_index] = (uint16_t)(*field)->offset_bytes;
    list_references(class, &pending);
}

uint32_t layout_static_fields(Class *class, uint32_t *reference_count) {
    SCOPED_ARENA(scratch);
    Pending primitives = {.scratch = &scratch};
    uint32_t offset_bytes = known_class(CLASS_CLASS)->layout.instance_bytes;
    *reference_count = 0;
    for (uint32_t i = 0; i < class->field_count && field_is_static(&class->fields[i]); i++) {
        Field *field = &class->fields[i];
        if (type_is_reference(field->descriptor[0])) {
            field->offset_bytes = offset_bytes;
            offset_bytes += sizeof(Ref);
            ++*reference_count;
        } else {
            add(&primitives, field);
        }
    }
    return (uint32_t)align_up(place(&primitives, offset_bytes), OBJECT_ALIGNMENT);
}
