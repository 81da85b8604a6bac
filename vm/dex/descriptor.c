#include "dex/descriptor.h"

#include "base/texts.h"

#include <string.h>

static const char *skip_unqualified_name(const char *text) {
    static const bool ends_name[UINT8_MAX + 1] = {
        ['\0'] = true, ['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
    while (!ends_name[(uint8_t)*text]) text++;
    return text;
}

const char *descriptor_skip_type(const char *text) {
    const char *start = text;
    while (*text == '[') text++;
    if (text - start > DESCRIPTOR_MAX_DIMENSIONS) return NULL;
    if (*text != 'L') return *text != 'V' && descriptor_primitive_name(*text) ? text + 1 : NULL;
    do {
        const char *name = text + 1;
        text = skip_unqualified_name(name);
        if (text == name) return NULL;
    } while (*text == '/');
    return *text == ';' ? text + 1 : NULL;
}

bool descriptor_is_field_type(const char *descriptor) {
    const char *end = descriptor_skip_type(descriptor);
    return end && !*end;
}

bool descriptor_is_method(const char *descriptor) {
    if (*descriptor != '(') return false;
    const char *at = descriptor + 1;
    while (at && *at != ')') at = descriptor_skip_type(at);
    return at && (strcmp(at + 1, "V") == 0 || descriptor_is_field_type(at + 1));
}

bool descriptor_is_field_name(const char *name) {
    return *name && !*skip_unqualified_name(name);
}

bool descriptor_is_method_name(const char *name) {
    if (*name == '<') return strcmp(name, "<init>") == 0 || strcmp(name, "<clinit>") == 0;
    return descriptor_is_field_name(name) && !strpbrk(name, "<>");
}

uint32_t descriptor_shorty_words(const char *shorty) {
    uint32_t words = 0;
    for (const char *at = shorty + 1; *at; at++) words += descriptor_is_wide(*at) ? 2 : 1;
    return words;
}

const char *descriptor_primitive_name(char first) {
    switch (first) {
    case 'V': return "void";
    case 'Z': return "boolean";
    case 'B': return "byte";
    case 'C': return "char";
    case 'S': return "short";
    case 'I': return "int";
    case 'J': return "long";
    case 'F': return "float";
    case 'D': return "double";
    default: return NULL;
    }
}

char *descriptor_from_class_name(Arena *arena, const char *name) {
    size_t length = strlen(name);
    if (*name == '[') return text_replace_all(arena_copy_text(arena, name, length), '.', '/');
    char *descriptor = arena_allocate(arena, length + sizeof "L;", 1);
    descriptor[0] = 'L';
    *(char *)mempcpy(descriptor + 1, name, length) = ';';
    return text_replace_all(descriptor, '.', '/');
}

char *descriptor_to_internal_name(Arena *arena, const char *descriptor) {
    if (*descriptor == 'L') return arena_copy_text(arena, descriptor + 1, strlen(descriptor) - 2);
    const char *name = *descriptor == '[' ? descriptor : descriptor_primitive_name(*descriptor);
    return arena_copy_text(arena, name, strlen(name));
}

char *descriptor_to_class_name(Arena *arena, const char *descriptor) {
    return text_replace_all(descriptor_to_internal_name(arena, descriptor), '/', '.');
}

char *descriptor_to_type_name(Arena *arena, const char *descriptor) {
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    const char *name = *element == 'L' ? element + 1 : descriptor_primitive_name(*element);
    size_t length = strcspn(name, ";");
    char *text = arena_allocate(arena, length + 2 * dimensions + 1, 1);
    char *end = mempcpy(text, name, length);
    for (size_t i = 0; i < dimensions; i++) end = stpcpy(end, "[]");
    return text_replace_all(text, '/', '.');
}
