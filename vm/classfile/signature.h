/* Walks descriptors that are known to be legal. */
#pragma once

#include "base/macros.h"

#include <string.h>

enum { MAX_ARGUMENT_WORDS = 255 };

/* The slots that a value of this type letter takes: none for V or a terminator. */
static inline uint32_t type_letter_slots(char letter) {
    return letter == 'J' || letter == 'D' ? 2 : letter && letter != 'V';
}

/* Returns the text after the type at the start of `descriptor`. */
static inline const char *signature_skip_type(const char *descriptor) {
    while (*descriptor == '[') descriptor++;
    return (*descriptor == 'L' ? strchr(descriptor, ';') : descriptor) + 1;
}

/* A class name may hold a parenthesis, so this cannot just search for one. */
static inline const char *signature_return_type(const char *method_descriptor) {
    const char *type = method_descriptor + 1;
    while (*type != ')') type = signature_skip_type(type);
    return type + 1;
}

/* The slots that a list of types takes, up to a terminator or a closing parenthesis. */
static inline uint32_t signature_list_slots(const char *types) {
    uint32_t slots = 0;
    for (; *types && *types != ')'; types = signature_skip_type(types)) slots += type_letter_slots(*types);
    return slots;
}

/* Leaves out the receiver. */
static inline uint32_t signature_argument_words(const char *method_descriptor) {
    return signature_list_slots(method_descriptor + 1);
}
