/* Decodes what only reflection needs. A class that we translated carries its annotations as class-file bytes, and
 * any other has Android's, which are converted. */
#include "base/hash_table.h"
#include "dex/attributes_format.h"

typedef struct {
    const DexFile *file;
    Arena *arena;
    AnnotationConverter *converter; /* NULL for a class of ours */
    HashTable defaults;             /* with a converter: the DexValue of each element's default, by name */
} Decoder;

static DexValues array_element(const Decoder *self, DexValue annotation, const char *name) {
    return annotation_element(self->file, annotation, name, DEX_VALUE_ARRAY).items;
}

static Bytes decode_bytes(const Decoder *self, DexValue array) {
    if (array.kind != DEX_VALUE_ARRAY) return (Bytes){0};
    size_t size = array.items.remaining;
    uint8_t *bytes = arena_allocate(self->arena, size, 1);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)annotation_next_item(&array.items, DEX_VALUE_BYTE).bits;
    return (Bytes){bytes, size};
}

static Bytes bytes_element(const Decoder *self, DexValue annotation, const char *name) {
    return decode_bytes(self, annotation_element(self->file, annotation, name, DEX_VALUE_ARRAY));
}

static Bytes decode_annotations(const Decoder *self, AnnotationSet set, DexValue raw) {
    return self->converter ? annotation_convert_set(self->converter, set) : bytes_element(self, raw, "annotations");
}

/* Members. */

static void decode_parameters(const Decoder *self, DexValue annotation, DexMemberAttributes *method) {
    if (annotation.kind != DEX_VALUE_ANNOTATION) return;
    DexValues flags = array_element(self, annotation, "accessFlags");
    DexValues names = array_element(self, annotation, "names");
    DexParameter *parameters = ARENA_ARRAY(self->arena, DexParameter, names.remaining);
    method->has_parameters = true;
    method->parameter_count = names.remaining;
    method->parameters = parameters;
    for (uint32_t i = 0; i < method->parameter_count; i++) {
        parameters[i].name = annotation_text(self->file, annotation_next_item(&names, DEX_VALUE_STRING));
        parameters[i].access_flags = (uint16_t)annotation_next_item(&flags, DEX_VALUE_INT).bits;
    }
}

static void decode_member(const Decoder *self, uint32_t set_offset, DexMemberAttributes *member) {
    if (!set_offset) return;
    AnnotationSet set = annotation_set_at(self->file, set_offset);
    DexValue raw = annotation_set_find(set, ANNOTATION_REFLECTION);
    DexValue exceptions = annotation_set_value(set, ANNOTATION_THROWS, DEX_VALUE_ARRAY);
    member->signature = annotation_signature(self->file, annotation_set_find(set, ANNOTATION_SIGNATURE), self->arena);
    member->annotations = decode_annotations(self, set, raw);
    member->type_annotations = bytes_element(self, raw, "typeAnnotations");
    member->parameter_annotations = bytes_element(self, raw, "parameterAnnotations");
    member->annotation_default = bytes_element(self, raw, "annotationDefault");
    member->exceptions = annotation_class_list(self->file, exceptions, self->arena);
    decode_parameters(self, annotation_set_find(set, ANNOTATION_METHOD_PARAMETERS), member);
}

static int compare_member_index(const void *key, const void *item) {
    uint32_t wanted = *(const uint32_t *)key;
    uint32_t index = ((const DexMemberAnnotations *)item)->member_index;
    return (wanted > index) - (wanted < index);
}

uint32_t annotation_directory_find(const DexMemberAnnotations *run, uint32_t count, uint32_t member_index) {
    const DexMemberAnnotations *found = bsearch(&member_index, run, count, sizeof *run, compare_member_index);
    return found ? found->offset : 0;
}

static bool has_name(const void *entry, const void *key) {
    return ((const DexValue *)entry)->name_index == *(const uint32_t *)key;
}

static void index_android_defaults(Decoder *self, AnnotationSet class_set) {
    DexValues elements = annotation_set_value(class_set, ANNOTATION_DEFAULT, DEX_VALUE_ANNOTATION).items;
    for (DexValue element; dex_values_next(&elements, &element);) {
        DexValue *entry = arena_copy(self->arena, &element, sizeof element);
        hash_table_add(&self->defaults, self->arena, hash_word(element.name_index), entry);
    }
}

static void convert_android_method(const Decoder *self, uint32_t method_index, uint32_t parameters_offset,
                                   DexMemberAttributes *method) {
    uint32_t name_index = self->file->methods[method_index].name_index;
    const DexValue *value = hash_table_find(&self->defaults, hash_word(name_index), has_name, &name_index);
    if (value) method->annotation_default = annotation_convert_value(self->converter, *value);
    if (parameters_offset)
        method->parameter_annotations = annotation_convert_parameters(self->converter, parameters_offset);
}

static void decode_members(const Decoder *self, const DexClassDef *class_def, DexReflection *reflection) {
    DexMembers members = dex_class_members(self->file, class_def);
    DexMemberAttributes *fields = ARENA_ARRAY(self->arena, DexMemberAttributes, dex_members_field_count(&members));
    DexMemberAttributes *methods = ARENA_ARRAY(self->arena, DexMemberAttributes, dex_members_method_count(&members));
    reflection->fields = fields;
    reflection->methods = methods;
    if (!class_def->annotations_offset) return;
    const DexAnnotationsDirectory *directory = (const void *)(self->file->bytes + class_def->annotations_offset);
    const DexMemberAnnotations *method_run = directory->members + directory->field_count;
    const DexMemberAnnotations *parameter_run = method_run + directory->method_count;
    for (DexMember field; dex_members_next_field(&members, &field); fields++) {
        decode_member(self, annotation_directory_find(directory->members, directory->field_count, field.index), fields);
    }
    for (DexMember method; dex_members_next_method(&members, &method); methods++) {
        decode_member(self, annotation_directory_find(method_run, directory->method_count, method.index), methods);
        if (!self->converter) continue;
        uint32_t parameters_offset = annotation_directory_find(parameter_run, directory->parameter_count, method.index);
        convert_android_method(self, method.index, parameters_offset, methods);
    }
}

/* Classes. */

static void decode_record(const Decoder *self, DexValue record, DexValue raw, DexClassReflection *reflection) {
    if (record.kind != DEX_VALUE_ANNOTATION) return;
    const DexFile *file = self->file;
    DexValues names = array_element(self, record, "componentNames");
    DexValues types = array_element(self, record, "componentTypes");
    DexValues signatures = array_element(self, record, "componentSignatures");
    DexValues annotations = array_element(self, record, "componentAnnotations");
    DexValues visibilities = array_element(self, record, "componentAnnotationVisibilities");
    DexValues raw_pairs = array_element(self, raw, "components");
    DexRecordComponent *component = ARENA_ARRAY(self->arena, DexRecordComponent, names.remaining);
    reflection->is_record = true;
    reflection->components = component;
    for (;; component++, reflection->component_count++) {
        DexValue name = annotation_next_item(&names, DEX_VALUE_STRING);
        DexValue type = annotation_next_item(&types, DEX_VALUE_TYPE);
        if (name.kind == DEX_VALUE_NULL || type.kind == DEX_VALUE_NULL) return;
        component->name = dex_string(file, name.index);
        component->descriptor = dex_type_descriptor(file, type.index);
        component->signature =
            annotation_signature(file, annotation_next_item(&signatures, DEX_VALUE_ANNOTATION), self->arena);
        component->annotations = decode_bytes(self, annotation_next_item(&raw_pairs, DEX_VALUE_ARRAY));
        component->type_annotations = decode_bytes(self, annotation_next_item(&raw_pairs, DEX_VALUE_ARRAY));
        if (!self->converter) continue;
        component->annotations =
            annotation_convert_array(self->converter, annotation_next_item(&annotations, DEX_VALUE_ARRAY),
                                     annotation_next_item(&visibilities, DEX_VALUE_ARRAY));
    }
}

static const DexPoolEntry *decode_pool(const Decoder *self, DexValues pairs, uint32_t *count) {
    *count = pairs.remaining / 2;
    DexPoolEntry *pool = ARENA_ARRAY(self->arena, DexPoolEntry, *count);
    for (uint32_t i = 0; i < *count; i++) {
        uint16_t index = (uint16_t)annotation_next_item(&pairs, DEX_VALUE_INT).bits;
        DexValue value;
        dex_values_next(&pairs, &value);
        pool[i] = (DexPoolEntry){index, value.kind, value.bits, annotation_text(self->file, value)};
    }
    return pool;
}

const DexReflection *dex_class_reflection(const DexFile *file, const DexClassDef *class_def, Arena *arena) {
    Decoder self = {.file = file, .arena = arena};
    AnnotationSet set = annotation_set_of_class(file, class_def);
    if (annotation_set_find(set, ANNOTATION_NOTES).kind == DEX_VALUE_NULL) {
        self.converter = annotation_converter_new(file, arena);
        index_android_defaults(&self, set);
    }
    DexReflection *reflection = ARENA_NEW(arena, DexReflection);
    DexClassReflection *of_class = &reflection->of_class;
    DexValue raw = annotation_set_find(set, ANNOTATION_REFLECTION);
    of_class->annotations = decode_annotations(&self, set, raw);
    of_class->type_annotations = bytes_element(&self, raw, "typeAnnotations");
    decode_record(&self, annotation_set_find(set, ANNOTATION_RECORD), raw, of_class);
    decode_members(&self, class_def, reflection);
    of_class->pool = self.converter ? annotation_converter_pool(self.converter, &of_class->pool_count)
                                    : decode_pool(&self, array_element(&self, raw, "pool"), &of_class->pool_count);
    return reflection;
}

static int compare_pool_index(const void *key, const void *item) {
    uint32_t wanted = *(const uint32_t *)key;
    uint32_t index = ((const DexPoolEntry *)item)->index;
    return (wanted > index) - (wanted < index);
}

const DexPoolEntry *dex_reflection_find_pool_entry(const DexReflection *reflection, uint32_t index) {
    return dex_pool_entry_find(&reflection->of_class, index);
}

const DexPoolEntry *dex_pool_entry_find(const DexClassReflection *of_class, uint32_t index) {
    if (!of_class->pool_count) return NULL;
    return bsearch(&index, of_class->pool, of_class->pool_count, sizeof(DexPoolEntry), compare_pool_index);
}
