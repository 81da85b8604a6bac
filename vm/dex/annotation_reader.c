/* Finds things in annotations whose structure is checked but whose shape may be anything. */
#include "dex/attributes_format.h"
#include "dex/descriptor.h"

static const DexValue absent = {.kind = DEX_VALUE_NULL};

AnnotationSet annotation_set_at(const DexFile *file, uint32_t offset) {
    const DexOffsetList *list = (const DexOffsetList *)(file->bytes + offset);
    return (AnnotationSet){file, list->offsets, offset ? list->count : 0};
}

AnnotationSet annotation_set_of_class(const DexFile *file, const DexClassDef *class_def) {
    const DexAnnotationsDirectory *directory = (const void *)(file->bytes + class_def->annotations_offset);
    return annotation_set_at(file, class_def->annotations_offset ? directory->class_set_offset : 0);
}

DexValue annotation_set_find(AnnotationSet set, const char *descriptor) {
    for (uint32_t i = 0; i < set.count; i++) {
        const uint8_t *item = set.file->bytes + set.offsets[i];
        if (*item != DEX_VISIBILITY_SYSTEM) continue;
        DexValue annotation = dex_value_annotation_at(item + 1);
        if (strcmp(dex_type_descriptor(set.file, annotation.index), descriptor) == 0) return annotation;
    }
    return absent;
}

DexValue annotation_element(const DexFile *file, DexValue annotation, const char *name, DexValueKind kind) {
    DexValue element;
    while (annotation.kind == DEX_VALUE_ANNOTATION && dex_values_next(&annotation.items, &element)) {
        if (element.kind == kind && strcmp(dex_string(file, element.name_index), name) == 0) return element;
    }
    return absent;
}

DexValue annotation_set_value(AnnotationSet set, const char *descriptor, DexValueKind kind) {
    return annotation_element(set.file, annotation_set_find(set, descriptor), "value", kind);
}

DexValue annotation_next_item(DexValues *items, DexValueKind kind) {
    DexValue item;
    return dex_values_next(items, &item) && item.kind == kind ? item : absent;
}

const char *annotation_text(const DexFile *file, DexValue value) {
    return value.kind == DEX_VALUE_STRING ? dex_string(file, value.index) : NULL;
}

const char *annotation_class(const DexFile *file, DexValue value) {
    const char *descriptor = value.kind == DEX_VALUE_TYPE ? dex_type_descriptor(file, value.index) : NULL;
    return descriptor && descriptor_is_reference(*descriptor) ? descriptor : NULL;
}

DexClassList annotation_class_list(const DexFile *file, DexValue array, Arena *arena) {
    if (!array.items.remaining) return (DexClassList){0};
    const char **descriptors = ARENA_ARRAY(arena, const char *, array.items.remaining);
    uint32_t count = 0;
    for (DexValue item; dex_values_next(&array.items, &item);) {
        descriptors[count] = annotation_class(file, item);
        if (descriptors[count]) count++;
    }
    return (DexClassList){descriptors, count};
}

const char *annotation_signature(const DexFile *file, DexValue annotation, Arena *arena) {
    DexValues pieces = annotation_element(file, annotation, "value", DEX_VALUE_ARRAY).items;
    if (pieces.remaining <= 1) return annotation_text(file, annotation_next_item(&pieces, DEX_VALUE_STRING));
    SCOPED_BUFFER(joined);
    for (DexValue piece; dex_values_next(&pieces, &piece);) {
        /* No class file could hold a longer one, and pieces may repeat one long string without end. */
        if (piece.kind != DEX_VALUE_STRING || joined.count > UINT16_MAX) return NULL;
        buffer_append_text(&joined, dex_string(file, piece.index));
    }
    return arena_copy_text(arena, buffer_text(&joined), joined.count);
}
