/* Decodes what loading and linking need: notes, class attributes and call sites. */
#include "dex/attributes_format.h"

uint16_t dex_note_of_annotation(const char *descriptor) {
    static const struct {
        const char *descriptor;
        uint16_t flag;
    } notes[] = {
        {"Ljdk/internal/reflect/CallerSensitive;", DEX_NOTE_CALLER_SENSITIVE},
        {"Ljdk/internal/vm/annotation/Hidden;", DEX_NOTE_HIDDEN},
        {"Ljdk/internal/vm/annotation/ForceInline;", DEX_NOTE_FORCE_INLINE},
        {"Ljdk/internal/vm/annotation/DontInline;", DEX_NOTE_DONT_INLINE},
        {"Ljdk/internal/vm/annotation/IntrinsicCandidate;", DEX_NOTE_INTRINSIC_CANDIDATE},
        {"Ljava/lang/invoke/LambdaForm$Compiled;", DEX_NOTE_LAMBDA_FORM_COMPILED},
        {"Ljdk/internal/vm/annotation/Stable;", DEX_NOTE_STABLE},
        {"Ljdk/internal/vm/annotation/Contended;", DEX_NOTE_CONTENDED},
        {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", DEX_NOTE_SCOPED},
        {"Ljdk/internal/vm/annotation/ReservedStackAccess;", DEX_NOTE_RESERVED_STACK_ACCESS},
        {"Ljdk/internal/ValueBased;", DEX_NOTE_VALUE_BASED},
    };
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (strcmp(descriptor, notes[i].descriptor) == 0) return notes[i].flag;
    }
    return 0;
}

static bool has_annotation(AnnotationSet set, const char *descriptor) {
    return annotation_set_find(set, descriptor).kind == DEX_VALUE_ANNOTATION;
}

DexClassNotes dex_class_notes(const DexFile *file, const DexClassDef *class_def) {
    AnnotationSet set = annotation_set_of_class(file, class_def);
    DexClassNotes notes = {
        .access_flags = (uint16_t)class_def->access_flags,
        .is_sealed = has_annotation(set, ANNOTATION_PERMITTED_SUBCLASSES),
        .is_record = has_annotation(set, ANNOTATION_RECORD),
        .members = annotation_set_value(set, ANNOTATION_NOTES, DEX_VALUE_ARRAY).items,
    };
    DexValue note = annotation_next_item(&notes.members, DEX_VALUE_LONG);
    if (note.kind == DEX_VALUE_NULL) {
        if (!(notes.access_flags & ACC_INTERFACE)) notes.access_flags |= ACC_SUPER;
        return notes;
    }
    notes.major_version = note_part(note.bits, 0);
    notes.access_flags |= note_part(note.bits, 1) & ACC_SUPER; /* a note cannot contradict what was checked */
    notes.flags = note_part(note.bits, 2);
    notes.minor_version = note_part(note.bits, 3);
    return notes;
}

bool dex_class_is_foreign(const DexFile *file, const DexClassDef *class_def) {
    return dex_class_notes(file, class_def).major_version == 0;
}

DexMemberNote dex_notes_next_member(DexClassNotes *notes) {
    uint16_t position = (uint16_t)notes->members_read++;
    DexValue note = annotation_next_item(&notes->members, DEX_VALUE_LONG);
    if (note.kind == DEX_VALUE_NULL) return (DexMemberNote){.declaration_index = position};
    return (DexMemberNote){
        .declaration_index = note_part(note.bits, 0),
        .temporary_count = note_part(note.bits, 1),
        .flags = note_part(note.bits, 2),
    };
}

static DexClassList class_list(AnnotationSet set, const char *descriptor, const char *name, Arena *arena) {
    DexValue array = annotation_element(set.file, annotation_set_find(set, descriptor), name, DEX_VALUE_ARRAY);
    return annotation_class_list(set.file, array, arena);
}

static const char *one_class(AnnotationSet set, const char *descriptor, const char *name) {
    DexValue type = annotation_element(set.file, annotation_set_find(set, descriptor), name, DEX_VALUE_TYPE);
    return annotation_class(set.file, type);
}

static void decode_inner_class(AnnotationSet set, Arena *arena, DexClassAttributes *attributes) {
    const DexFile *file = set.file;
    DexValue inner = annotation_set_find(set, ANNOTATION_INNER_CLASS);
    attributes->is_inner = inner.kind == DEX_VALUE_ANNOTATION;
    attributes->inner_access_flags = (uint16_t)annotation_element(file, inner, "accessFlags", DEX_VALUE_INT).bits;
    attributes->inner_name = annotation_text(file, annotation_element(file, inner, "name", DEX_VALUE_STRING));
    attributes->enclosing_class = one_class(set, ANNOTATION_ENCLOSING_INITIALIZER, "value");
    /* Android says the same of a member and of a class in an initialiser, and only the latter can be anonymous. */
    const char *outer = one_class(set, ANNOTATION_ENCLOSING_CLASS, "value");
    if (attributes->inner_name || has_annotation(set, ANNOTATION_NOTES)) {
        attributes->declaring_class = outer;
    } else {
        attributes->enclosing_class = outer;
    }
    DexValue method = annotation_set_value(set, ANNOTATION_ENCLOSING_METHOD, DEX_VALUE_METHOD);
    if (method.kind == DEX_VALUE_NULL) return;
    attributes->enclosing_class = dex_method_class_descriptor(file, method.index);
    attributes->enclosing_method_name = dex_method_name(file, method.index);
    attributes->enclosing_method_descriptor =
        dex_proto_descriptor(file, file->methods[method.index].proto_index, arena);
}

DexClassAttributes dex_class_attributes(const DexFile *file, const DexClassDef *class_def, Arena *arena) {
    AnnotationSet set = annotation_set_of_class(file, class_def);
    DexClassAttributes attributes = {
        .signature = annotation_signature(file, annotation_set_find(set, ANNOTATION_SIGNATURE), arena),
        .nest_host = one_class(set, ANNOTATION_NEST_HOST, "host"),
        .nest_members = class_list(set, ANNOTATION_NEST_MEMBERS, "classes", arena),
        .is_sealed = has_annotation(set, ANNOTATION_PERMITTED_SUBCLASSES),
        .permitted_subclasses = class_list(set, ANNOTATION_PERMITTED_SUBCLASSES, "value", arena),
        .member_classes = class_list(set, ANNOTATION_MEMBER_CLASSES, "value", arena),
    };
    decode_inner_class(set, arena, &attributes);
    return attributes;
}

DexOwnerKind dex_class_method_owner_kind(const DexFile *file, const DexClassDef *class_def, uint32_t method_index) {
    AnnotationSet set = annotation_set_of_class(file, class_def);
    DexValues methods = annotation_set_value(set, ANNOTATION_INTERFACE_METHODS, DEX_VALUE_ARRAY).items;
    for (DexValue method; dex_values_next(&methods, &method);) {
        if (method.kind == DEX_VALUE_METHOD && method.index == method_index) return DEX_OWNER_INTERFACE;
    }
    return has_annotation(set, ANNOTATION_NOTES) ? DEX_OWNER_CLASS : DEX_OWNER_UNKNOWN;
}

DexCallSite dex_call_site(const DexFile *file, uint32_t call_site_index) {
    DexCallSite site = {.arguments = dex_values_at(file->bytes + file->call_site_offsets[call_site_index])};
    site.bootstrap_handle_index = annotation_next_item(&site.arguments, DEX_VALUE_METHOD_HANDLE).index;
    site.name_index = annotation_next_item(&site.arguments, DEX_VALUE_STRING).index;
    site.proto_index = annotation_next_item(&site.arguments, DEX_VALUE_METHOD_TYPE).index;
    DexValues after_mark = site.arguments;
    DexValue mark = annotation_next_item(&after_mark, DEX_VALUE_ARRAY);
    site.is_constant = mark.kind == DEX_VALUE_ARRAY && mark.items.remaining == 0;
    if (site.is_constant) site.arguments = after_mark;
    return site;
}

bool dex_call_site_next_argument(DexCallSite *site, DexValue *argument) {
    if (!dex_values_next(&site->arguments, argument)) return false;
    if (argument->kind != DEX_VALUE_ARRAY || argument->items.remaining != 1) return true;
    DexValues reference = argument->items;
    DexValue index = annotation_next_item(&reference, DEX_VALUE_INT);
    if (index.kind == DEX_VALUE_INT) *argument = (DexValue){.kind = DEX_VALUE_DYNAMIC_CONSTANT, .bits = index.index};
    return true;
}
