/* Encodes a class's attributes as annotations. An annotation's elements must be in alphabetical order, so they are
 * written in that order here. */
#include "dex/attributes_format.h"
#include "dex/writer_state.h"

typedef struct {
    DexWriter *writer;
    Section *section; /* of annotations */
    AnnotationWriter annotations;
    size_t element_count_position;
} Encoder;

static void put(Encoder *self, DexValueKind kind, uint64_t bits) {
    section_append_value(self->section, kind, bits);
}

static void put_text(Encoder *self, const char *text) {
    put(self, text ? DEX_VALUE_STRING : DEX_VALUE_NULL, text ? dex_writer_string(self->writer, text) : 0);
}

static void put_type(Encoder *self, const char *descriptor) {
    put(self, DEX_VALUE_TYPE, dex_writer_type(self->writer, descriptor));
}

static void put_bytes(Encoder *self, Bytes bytes) {
    put(self, bytes.bytes ? DEX_VALUE_ARRAY : DEX_VALUE_NULL, bytes.size);
    for (size_t i = 0; bytes.bytes && i < bytes.size; i++) put(self, DEX_VALUE_BYTE, bytes.bytes[i]);
}

/* Starts the body of an annotation. Only the innermost one can be given more elements. */
static void start_body(Encoder *self, const char *descriptor) {
    section_append_fixup(self->section, FIXUP_INDEX_LEB128, DEX_TYPES, dex_writer_type(self->writer, descriptor));
    self->element_count_position = self->section->bytes.count;
    buffer_append_u8(&self->section->bytes, 0);
}

static void start_element(Encoder *self, const char *name) {
    self->section->bytes.items[self->element_count_position]++;
    section_append_fixup(self->section, FIXUP_INDEX_LEB128, DEX_STRINGS, dex_writer_string(self->writer, name));
}

static void start_array_element(Encoder *self, const char *name, size_t count) {
    start_element(self, name);
    put(self, DEX_VALUE_ARRAY, count);
}

static void start_annotation(Encoder *self, const char *descriptor) {
    VECTOR_PUSH_IN(&self->annotations.arena, &self->annotations.set,
                   (WrittenAnnotation){descriptor, writer_start_item(self->writer, SECTION_ANNOTATIONS)});
    buffer_append_u8(&self->section->bytes, DEX_VISIBILITY_SYSTEM);
    start_body(self, descriptor);
}

/* Returns its offset, or DEX_NO_INDEX if it has no annotation. */
static uint32_t finish_set(Encoder *self, Bytes java_annotations) {
    Reader reader = reader_over(java_annotations);
    if (self->writer->is_for_export) annotation_writer_add(&self->annotations, &reader);
    return annotation_writer_finish_set(&self->annotations);
}

static void add_class(Encoder *self, const char *annotation, const char *element, const char *descriptor) {
    if (!descriptor) return;
    start_annotation(self, annotation);
    start_element(self, element);
    put_type(self, descriptor);
}

static void add_classes(Encoder *self, const char *annotation, const char *element, DexClassList list) {
    start_annotation(self, annotation);
    start_array_element(self, element, list.count);
    for (uint32_t i = 0; i < list.count; i++) put_type(self, list.descriptors[i]);
}

/* A signature is cut before and after each class's name, so that the pieces are strings that the file has anyway. */
static size_t piece_length(const char *rest) {
    if (*rest != 'L') return strcspn(rest, "L");
    size_t length = strcspn(rest, ";<");
    return length + (rest[length] != 0);
}

static void put_signature_element(Encoder *self, const char *signature) {
    if (!self->writer->is_for_export) {
        start_array_element(self, "value", 1);
        put_text(self, signature);
        return;
    }
    size_t count = 0;
    for (const char *rest = signature; *rest; rest += piece_length(rest)) count++;
    start_array_element(self, "value", count);
    for (size_t length; *signature; signature += length) {
        length = piece_length(signature);
        put(self, DEX_VALUE_STRING, writer_string_of_bytes(self->writer, signature, length));
    }
}

static void add_signature(Encoder *self, const char *signature) {
    if (!signature) return;
    start_annotation(self, ANNOTATION_SIGNATURE);
    put_signature_element(self, signature);
}

static void add_bytes_element(Encoder *self, const char *name, Bytes bytes) {
    if (!bytes.bytes) return;
    start_element(self, name);
    put_bytes(self, bytes);
}

/* Members. */

static void add_parameters(Encoder *self, const DexParameter *parameters, uint32_t count) {
    start_annotation(self, ANNOTATION_METHOD_PARAMETERS);
    start_array_element(self, "accessFlags", count);
    for (uint32_t i = 0; i < count; i++) put(self, DEX_VALUE_INT, parameters[i].access_flags);
    start_array_element(self, "names", count);
    for (uint32_t i = 0; i < count; i++) put_text(self, parameters[i].name);
}

static uint32_t add_member_set(Encoder *self, const DexMemberAttributes *member) {
    if (member->has_parameters) add_parameters(self, member->parameters, member->parameter_count);
    add_signature(self, member->signature);
    if (member->exceptions.count) add_classes(self, ANNOTATION_THROWS, "value", member->exceptions);
    if (member->annotation_default.bytes || member->annotations.bytes || member->parameter_annotations.bytes ||
        member->type_annotations.bytes) {
        start_annotation(self, ANNOTATION_REFLECTION);
        add_bytes_element(self, "annotationDefault", member->annotation_default);
        add_bytes_element(self, "annotations", member->annotations);
        add_bytes_element(self, "parameterAnnotations", member->parameter_annotations);
        add_bytes_element(self, "typeAnnotations", member->type_annotations);
    }
    return finish_set(self, member->annotations);
}

/* Classes. */

static void add_inner_class(Encoder *self, const DexClassAttributes *attributes) {
    DexWriter *writer = self->writer;
    add_class(self, ANNOTATION_ENCLOSING_CLASS, "value", attributes->declaring_class);
    if (attributes->enclosing_method_name) {
        uint32_t class_id = dex_writer_type(writer, attributes->enclosing_class);
        uint32_t name_id = dex_writer_string(writer, attributes->enclosing_method_name);
        uint32_t proto_id = dex_writer_proto(writer, attributes->enclosing_method_descriptor);
        start_annotation(self, ANNOTATION_ENCLOSING_METHOD);
        start_element(self, "value");
        put(self, DEX_VALUE_METHOD, dex_writer_method(writer, class_id, name_id, proto_id));
    }
    if (attributes->is_inner) {
        start_annotation(self, ANNOTATION_INNER_CLASS);
        start_element(self, "accessFlags");
        put(self, DEX_VALUE_INT, attributes->inner_access_flags);
        start_element(self, "name");
        put_text(self, attributes->inner_name);
    }
    if (attributes->member_classes.count) {
        add_classes(self, ANNOTATION_MEMBER_CLASSES, "value", attributes->member_classes);
    }
}

static void add_record(Encoder *self, const DexRecordComponent *components, uint32_t count) {
    start_annotation(self, ANNOTATION_RECORD);
    start_array_element(self, "componentNames", count);
    for (uint32_t i = 0; i < count; i++) put_text(self, components[i].name);
    start_array_element(self, "componentSignatures", count);
    size_t record_position = self->element_count_position;
    for (uint32_t i = 0; i < count; i++) {
        put(self, components[i].signature ? DEX_VALUE_ANNOTATION : DEX_VALUE_NULL, 0);
        if (!components[i].signature) continue;
        start_body(self, ANNOTATION_SIGNATURE);
        put_signature_element(self, components[i].signature);
    }
    self->element_count_position = record_position;
    start_array_element(self, "componentTypes", count);
    for (uint32_t i = 0; i < count; i++) put_type(self, components[i].descriptor);
}

static void add_notes(Encoder *self, const DexClassSpec *spec, const DexMemberSpec *const *members) {
    uint32_t count = spec->field_count + spec->method_count;
    start_annotation(self, ANNOTATION_NOTES);
    start_array_element(self, "value", 1 + count);
    put(self, DEX_VALUE_LONG,
        note_pack(spec->major_version, spec->access_flags, spec->note_flags, spec->minor_version));
    for (uint32_t i = 0; i < count; i++) {
        const DexMemberSpec *member = members[i];
        uint16_t declaration_index = (uint16_t)(member - (i < spec->field_count ? spec->fields : spec->methods));
        uint16_t temporary_count = member->code ? member->code->temporary_count : 0;
        put(self, DEX_VALUE_LONG, note_pack(declaration_index, temporary_count, member->note_flags, 0));
    }
}

static void add_class_reflection(Encoder *self, const DexClassReflection *reflection) {
    uint32_t component_count = reflection->component_count;
    if (!reflection->annotations.bytes && !reflection->type_annotations.bytes && !component_count &&
        !reflection->pool_count) {
        return;
    }
    start_annotation(self, ANNOTATION_REFLECTION);
    add_bytes_element(self, "annotations", reflection->annotations);
    if (component_count) start_array_element(self, "components", 2 * (size_t)component_count);
    for (uint32_t i = 0; i < component_count; i++) {
        put_bytes(self, reflection->components[i].annotations);
        put_bytes(self, reflection->components[i].type_annotations);
    }
    if (reflection->pool_count) start_array_element(self, "pool", 2 * (size_t)reflection->pool_count);
    for (uint32_t i = 0; i < reflection->pool_count; i++) {
        const DexPoolEntry *entry = &reflection->pool[i];
        put(self, DEX_VALUE_INT, entry->index);
        put(self, entry->kind,
            entry->kind == DEX_VALUE_STRING ? dex_writer_string(self->writer, entry->text) : entry->bits);
    }
    add_bytes_element(self, "typeAnnotations", reflection->type_annotations);
}

static uint32_t add_class_set(Encoder *self, const DexClassSpec *spec, const DexMemberSpec *const *members) {
    const DexClassAttributes *attributes = &spec->attributes;
    add_inner_class(self, attributes);
    add_class(self, ANNOTATION_NEST_HOST, "host", attributes->nest_host);
    if (attributes->nest_members.count) add_classes(self, ANNOTATION_NEST_MEMBERS, "classes", attributes->nest_members);
    if (attributes->is_sealed)
        add_classes(self, ANNOTATION_PERMITTED_SUBCLASSES, "value", attributes->permitted_subclasses);
    if (spec->reflection.is_record) add_record(self, spec->reflection.components, spec->reflection.component_count);
    add_signature(self, attributes->signature);
    if (!attributes->enclosing_method_name) {
        add_class(self, ANNOTATION_ENCLOSING_INITIALIZER, "value", attributes->enclosing_class);
    }
    if (spec->interface_method_count) {
        start_annotation(self, ANNOTATION_INTERFACE_METHODS);
        start_array_element(self, "value", spec->interface_method_count);
        for (uint32_t i = 0; i < spec->interface_method_count; i++)
            put(self, DEX_VALUE_METHOD, spec->interface_method_ids[i]);
    }
    add_notes(self, spec, members);
    add_class_reflection(self, &spec->reflection);
    if (self->writer->is_for_export)
        annotation_writer_add_defaults(&self->annotations, spec, members + spec->field_count);
    return finish_set(self, spec->reflection.annotations);
}

/* Returns how many of the members have annotations. */
static uint32_t add_member_sets(Encoder *self, DexPool pool, const DexMemberSpec *const *members, uint32_t count) {
    Section *directories = &self->writer->sections[SECTION_DIRECTORIES];
    uint32_t annotated_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = add_member_set(self, &members[i]->attributes);
        if (offset == DEX_NO_INDEX) continue;
        section_append_fixup(directories, FIXUP_INDEX_32, pool, members[i]->id);
        section_append_offset(directories, SECTION_ANNOTATION_SETS, offset);
        annotated_count++;
    }
    return annotated_count;
}

/* Returns how many of the methods have annotated parameters. */
static uint32_t add_parameter_sets(Encoder *self, const DexMemberSpec *const *methods, uint32_t count) {
    Section *directories = &self->writer->sections[SECTION_DIRECTORIES];
    uint32_t annotated_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Bytes bytes = methods[i]->attributes.parameter_annotations;
        if (!bytes.size) continue;
        section_append_fixup(directories, FIXUP_INDEX_32, DEX_METHODS, methods[i]->id);
        section_append_offset(directories, SECTION_ANNOTATION_SET_LISTS,
                              annotation_writer_add_parameters(&self->annotations, bytes));
        annotated_count++;
    }
    return annotated_count;
}

uint32_t writer_add_attributes(DexWriter *writer, const DexClassSpec *spec, const ClassMembers *members) {
    Encoder self = {.writer = writer,
                    .section = &writer->sections[SECTION_ANNOTATIONS],
                    .annotations = {.writer = writer, .reflection = &spec->reflection}};
    Section *directories = &writer->sections[SECTION_DIRECTORIES];
    uint32_t offset = writer_start_item(writer, SECTION_DIRECTORIES);
    section_append_offset(directories, SECTION_ANNOTATION_SETS, add_class_set(&self, spec, members->in_member_order));
    buffer_extend(&directories->bytes, sizeof(DexAnnotationsDirectory) - sizeof(uint32_t));
    DexAnnotationsDirectory directory = {0};
    directory.field_count = add_member_sets(&self, DEX_FIELDS, members->by_index, spec->field_count);
    directory.method_count =
        add_member_sets(&self, DEX_METHODS, members->by_index + spec->field_count, spec->method_count);
    if (writer->is_for_export)
        directory.parameter_count =
            add_parameter_sets(&self, members->by_index + spec->field_count, spec->method_count);
    memcpy(directories->bytes.items + offset, &directory, sizeof directory);
    arena_free(&self.annotations.arena);
    return offset;
}

/* No bootstrap argument of the JVM is an array, so arrays are free for us: an empty one in front of the arguments
 * marks a dynamic constant, and one that holds a call site's index is a reference to that constant. */
void section_append_call_site(Section *section, const DexCallSiteSpec *site) {
    buffer_append_leb128(&section->bytes, 3 + site->is_constant + site->argument_count);
    section_append_value(section, DEX_VALUE_METHOD_HANDLE, site->bootstrap_handle_id);
    section_append_value(section, DEX_VALUE_STRING, site->name_id);
    section_append_value(section, DEX_VALUE_METHOD_TYPE, site->proto_id);
    if (site->is_constant) section_append_value(section, DEX_VALUE_ARRAY, 0);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        if (site->arguments[i].kind == DEX_VALUE_DYNAMIC_CONSTANT) section_append_value(section, DEX_VALUE_ARRAY, 1);
        section_append_value(section, site->arguments[i].kind, site->arguments[i].bits);
    }
}
