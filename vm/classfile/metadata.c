#include "classfile/metadata.h"

#include "base/texts.h"

enum { DEEPEST_SKIPPED_VALUE = 64 };

static const char *text_or_null(const ClassFile *file, uint32_t index) {
    return class_file_tag(file, index) == CONSTANT_UTF8 ? file->constants[index].text : NULL;
}

/* Skips a count and that many element values, each after a name if `has_names`. */
static void skip_values(Reader *reader, bool has_names, int depth) {
    if (depth > DEEPEST_SKIPPED_VALUE) reader->failed = true;
    for (uint32_t count = reader_big_u16(reader); count > 0 && !reader->failed; count--) {
        if (has_names) reader_big_u16(reader);
        uint8_t tag = reader_u8(reader);
        if (tag != '[') reader_take(reader, tag == 'e' ? 4 : 2);
        if (tag == '[' || tag == '@') skip_values(reader, tag == '@', depth + 1);
    }
}

uint16_t metadata_notes(const ClassFile *file, Bytes annotations) {
    uint16_t notes = 0;
    Reader reader = reader_over(annotations);
    for (uint32_t count = reader_big_u16(&reader); count > 0 && !reader.failed; count--) {
        const char *type = text_or_null(file, reader_big_u16(&reader));
        if (type) notes |= dex_note_of_annotation(type);
        skip_values(&reader, true, 0);
    }
    return notes;
}

static const char *descriptor_or_null(Pools *pools, uint32_t index) {
    return index ? pools_class_descriptor(pools, index) : NULL;
}

static DexClassList class_list(Pools *pools, IndexTable table) {
    if (!table.count) return (DexClassList){0};
    const char **descriptors = ARENA_ARRAY(pools->arena, const char *, table.count);
    for (uint32_t i = 0; i < table.count; i++)
        descriptors[i] = pools_class_descriptor(pools, index_table_get(table, i));
    return (DexClassList){descriptors, table.count};
}

static DexMemberAttributes member_attributes(const CommonAttributes *common) {
    return (DexMemberAttributes){.signature = common->signature,
                                 .annotations = common->annotations,
                                 .type_annotations = common->type_annotations};
}

DexMemberAttributes metadata_of_field(const ClassFileField *field) {
    return member_attributes(&field->common);
}

DexMemberAttributes metadata_of_method(Pools *pools, const ClassFileMethod *method) {
    DexMemberAttributes attributes = member_attributes(&method->common);
    attributes.parameter_annotations = method->parameter_annotations;
    attributes.annotation_default = method->annotation_default;
    attributes.exceptions = class_list(pools, method->exceptions);
    if (!method->parameters.bytes) return attributes;
    attributes.has_parameters = true;
    attributes.parameter_count = method->parameters.count / 2;
    DexParameter *parameters = ARENA_ARRAY(pools->arena, DexParameter, attributes.parameter_count);
    for (uint32_t i = 0; i < attributes.parameter_count; i++) {
        uint16_t name_index = index_table_get(method->parameters, 2 * i);
        const char *name = text_or_null(pools->file, name_index);
        /* Reflection answers an empty name with MalformedParametersException, as it does a bad index. */
        parameters[i] = (DexParameter){name_index && !name ? "" : name, index_table_get(method->parameters, 2 * i + 1)};
    }
    attributes.parameters = parameters;
    return attributes;
}

static bool is_this_class(const ClassFile *file, uint32_t index) {
    return index && text_equals(file->constants[index].text, file->name);
}

static void add_inner_classes(Pools *pools, DexClassAttributes *attributes) {
    const ClassFile *file = pools->file;
    Texts members = {0};
    for (uint32_t i = 0; i < file->inner_classes.count; i += 4) {
        uint16_t inner = index_table_get(file->inner_classes, i);
        uint16_t outer = index_table_get(file->inner_classes, i + 1);
        if (is_this_class(file, outer)) VECTOR_PUSH_IN(pools->arena, &members, pools_class_descriptor(pools, inner));
        if (attributes->is_inner || !is_this_class(file, inner)) continue;
        attributes->is_inner = true;
        attributes->declaring_class = descriptor_or_null(pools, outer);
        attributes->inner_name = text_or_null(file, index_table_get(file->inner_classes, i + 2));
        attributes->inner_access_flags =
            class_file_clean_flags(file, index_table_get(file->inner_classes, i + 3), true);
    }
    attributes->member_classes = (DexClassList){members.items, (uint32_t)members.count};
}

DexClassAttributes metadata_of_class(Pools *pools) {
    const ClassFile *file = pools->file;
    DexClassAttributes attributes = {
        .signature = file->common.signature,
        .nest_host = descriptor_or_null(pools, file->nest_host),
        .nest_members = class_list(pools, file->nest_members),
        .is_sealed = file->permitted_subclasses.bytes != NULL,
        .permitted_subclasses = class_list(pools, file->permitted_subclasses),
        .enclosing_class = descriptor_or_null(pools, file->enclosing_class),
        .enclosing_method_name = file->constants[file->enclosing_method].text,
        .enclosing_method_descriptor = file->constants[file->enclosing_method].descriptor,
    };
    add_inner_classes(pools, &attributes);
    return attributes;
}

/* Java parses annotations, when asked, and reports their faults itself. So rather than parse them too, this keeps each
 * constant that any two adjacent bytes could name. */
static void mark_named(const ClassFile *file, bool *is_named, Bytes bytes) {
    for (size_t i = 1; i < bytes.size; i++) {
        uint32_t index = (uint32_t)bytes.bytes[i - 1] << 8 | bytes.bytes[i];
        ConstantTag tag = class_file_tag(file, index);
        if (tag >= CONSTANT_UTF8 && tag <= CONSTANT_DOUBLE) is_named[index] = true;
    }
}

static void mark_common(const ClassFile *file, bool *is_named, const CommonAttributes *common) {
    mark_named(file, is_named, common->annotations);
    mark_named(file, is_named, common->type_annotations);
}

static void add_pool(Pools *pools, DexClassReflection *reflection) {
    const ClassFile *file = pools->file;
    bool *is_named = ARENA_ARRAY(pools->arena, bool, file->constant_count);
    mark_common(file, is_named, &file->common);
    for (uint32_t i = 0; i < file->field_count; i++) mark_common(file, is_named, &file->fields[i].common);
    for (uint32_t i = 0; i < file->record_component_count; i++)
        mark_common(file, is_named, &file->record_components[i].common);
    for (uint32_t i = 0; i < file->method_count; i++) {
        mark_common(file, is_named, &file->methods[i].common);
        mark_named(file, is_named, file->methods[i].parameter_annotations);
        mark_named(file, is_named, file->methods[i].annotation_default);
    }
    VECTOR(DexPoolEntry) pool = {0};
    for (uint32_t index = 1; index < file->constant_count; index++) {
        if (!is_named[index]) continue;
        const char *text = text_or_null(file, index);
        DexConstant value = text ? (DexConstant){DEX_VALUE_STRING, 0} : pools_constant(pools, index);
        VECTOR_PUSH_IN(pools->arena, &pool, (DexPoolEntry){(uint16_t)index, value.kind, value.bits, text});
    }
    reflection->pool = pool.items;
    reflection->pool_count = (uint32_t)pool.count;
}

DexClassReflection metadata_for_reflection(Pools *pools) {
    const ClassFile *file = pools->file;
    DexRecordComponent *components = ARENA_ARRAY(pools->arena, DexRecordComponent, file->record_component_count);
    for (uint32_t i = 0; i < file->record_component_count; i++) {
        const ClassFileField *from = &file->record_components[i];
        components[i] = (DexRecordComponent){from->name, from->descriptor, from->common.signature,
                                             from->common.annotations, from->common.type_annotations};
    }
    DexClassReflection reflection = {.annotations = file->common.annotations,
                                     .type_annotations = file->common.type_annotations,
                                     .is_record = file->is_record,
                                     .component_count = file->record_component_count,
                                     .components = components};
    add_pool(pools, &reflection);
    return reflection;
}
