/* Names and descriptors: "[I", "Ljava/lang/String;", "(IJ)V". Validity follows the JVM's rules, which allow every
 * name that DEX does and more. All text is terminated modified UTF-8. */
#pragma once

#include "base/arena.h"

enum { DESCRIPTOR_MAX_DIMENSIONS = 255 };

/* The end of the field type that starts at `text`, or NULL if none does. "V" is no field type. */
const char *descriptor_skip_type(const char *text);
bool descriptor_is_field_type(const char *descriptor);
/* The number of parameters is not limited here. */
bool descriptor_is_method(const char *descriptor);
bool descriptor_is_field_name(const char *name);
/* Allows <init> and <clinit>. */
bool descriptor_is_method_name(const char *name);

/* These take a type's first character, which may come from a shorty. */
static inline bool descriptor_is_reference(char first) {
    return first == 'L' || first == '[';
}

static inline bool descriptor_is_wide(char first) {
    return first == 'J' || first == 'D';
}

static inline char descriptor_shorty(char first) {
    return first == '[' ? (char)'L' : first;
}

/* The registers that the parameters of a shorty take, without a receiver. */
uint32_t descriptor_shorty_words(const char *shorty);
/* "int" for 'I' and "void" for 'V', or NULL. */
const char *descriptor_primitive_name(char first);

/* "java.lang.String" or "java/lang/String" gives "Ljava/lang/String;". An array's name keeps its form. */
char *descriptor_from_class_name(Arena *arena, const char *name);
/* As Class.getName: "java.lang.String", "[Ljava.lang.String;", "int". */
char *descriptor_to_class_name(Arena *arena, const char *descriptor);
/* As a class file has it: "java/lang/String", "[Ljava/lang/String;". */
char *descriptor_to_internal_name(Arena *arena, const char *descriptor);
/* As Class.getTypeName: "java.lang.String[]". Reads one type, so `descriptor` may point into a method's. */
char *descriptor_to_type_name(Arena *arena, const char *descriptor);
