/* What the encoder and the decoders of attributes agree on. docs/dex.md describes each annotation. */
#pragma once

#include "dex/attributes.h"

#define ANNOTATION_DEFAULT "Ldalvik/annotation/AnnotationDefault;"
#define ANNOTATION_ENCLOSING_CLASS "Ldalvik/annotation/EnclosingClass;"
#define ANNOTATION_ENCLOSING_METHOD "Ldalvik/annotation/EnclosingMethod;"
#define ANNOTATION_INNER_CLASS "Ldalvik/annotation/InnerClass;"
#define ANNOTATION_MEMBER_CLASSES "Ldalvik/annotation/MemberClasses;"
#define ANNOTATION_METHOD_PARAMETERS "Ldalvik/annotation/MethodParameters;"
#define ANNOTATION_NEST_HOST "Ldalvik/annotation/NestHost;"
#define ANNOTATION_NEST_MEMBERS "Ldalvik/annotation/NestMembers;"
#define ANNOTATION_PERMITTED_SUBCLASSES "Ldalvik/annotation/PermittedSubclasses;"
#define ANNOTATION_RECORD "Ldalvik/annotation/Record;"
#define ANNOTATION_SIGNATURE "Ldalvik/annotation/Signature;"
#define ANNOTATION_THROWS "Ldalvik/annotation/Throws;"
#define ANNOTATION_ENCLOSING_INITIALIZER "Lroe/annotation/EnclosingInitializer;"
#define ANNOTATION_INTERFACE_METHODS "Lroe/annotation/InterfaceMethods;"
#define ANNOTATION_NOTES "Lroe/annotation/Notes;"
#define ANNOTATION_REFLECTION "Lroe/annotation/Reflection;"

/* A note is a long of four 16-bit parts, lowest first, so that the usual ones are short.
 *   class:  major version | access flags      | flags | minor version
 *   member: declaration index | temporary count | flags | 0 */
static inline uint64_t note_pack(uint16_t first, uint16_t second, uint16_t third, uint16_t fourth) {
    return first | (uint64_t)second << 16 | (uint64_t)third << 32 | (uint64_t)fourth << 48;
}

static inline uint16_t note_part(uint64_t note, int position) {
    return (uint16_t)(note >> 16 * position);
}

/* NULL if absent. */
const DexPoolEntry *dex_pool_entry_find(const DexClassReflection *of_class, uint32_t index);

/* Reading annotations. Whatever is absent, or not of the kind asked for, reads as a value of kind NULL. */

typedef struct {
    const DexFile *file;
    const uint32_t *offsets;
    uint32_t count;
} AnnotationSet;

AnnotationSet annotation_set_at(const DexFile *file, uint32_t offset);
AnnotationSet annotation_set_of_class(const DexFile *file, const DexClassDef *class_def);
/* The offset that a run of a directory gives a member, or 0. */
uint32_t annotation_directory_find(const DexMemberAnnotations *run, uint32_t count, uint32_t member_index);
/* Finds a system annotation. */
DexValue annotation_set_find(AnnotationSet set, const char *descriptor);
DexValue annotation_element(const DexFile *file, DexValue annotation, const char *name, DexValueKind kind);
/* The element "value" of a system annotation. */
DexValue annotation_set_value(AnnotationSet set, const char *descriptor, DexValueKind kind);
/* The next item of an array. */
DexValue annotation_next_item(DexValues *items, DexValueKind kind);

/* NULL unless the value is a string. */
const char *annotation_text(const DexFile *file, DexValue value);
/* NULL unless the value is a reference type. */
const char *annotation_class(const DexFile *file, DexValue value);
DexClassList annotation_class_list(const DexFile *file, DexValue array, Arena *arena);
/* Joins the pieces of a Signature annotation. */
const char *annotation_signature(const DexFile *file, DexValue annotation, Arena *arena);

/* Android's own annotations, converted to the bytes of class files (android_annotations.c). */

typedef struct AnnotationConverter AnnotationConverter;

AnnotationConverter *annotation_converter_new(const DexFile *file, Arena *arena);
/* The runtime-visible annotations of a set. */
Bytes annotation_convert_set(AnnotationConverter *converter, AnnotationSet set);
/* `offset` is that of a list of sets, one for each parameter. */
Bytes annotation_convert_parameters(AnnotationConverter *converter, uint32_t offset);
/* An array of annotations, with an array of their visibilities, as a record's component has. */
Bytes annotation_convert_array(AnnotationConverter *converter, DexValue annotations, DexValue visibilities);
/* An element's default. */
Bytes annotation_convert_value(AnnotationConverter *converter, DexValue value);
/* The entries that all those bytes refer to. */
const DexPoolEntry *annotation_converter_pool(const AnnotationConverter *converter, uint32_t *count);
