/* Modified UTF-8, the text of class files, DEX and JNI. Each UTF-16 unit takes one to three bytes, and U+0000 is
 * C0 80, so no byte is 0. Sizes leave out any terminator. */
#pragma once

#include "base/macros.h"

enum { MUTF8_NUL_LEAD = 0xc0 };

/* Every unit is in its shortest form, but for C0 80. Only then are equal strings equal bytes. */
bool mutf8_is_valid(const char *text, size_t size_bytes);
bool mutf8_is_ascii(const char *text, size_t size_bytes);

/* These two take any bytes, and agree: a byte that starts no whole sequence stands for itself. */
size_t mutf8_utf16_length(const char *text, size_t size_bytes);
/* Returns the number of units written. */
size_t mutf8_to_utf16(const char *text, size_t size_bytes, uint16_t *units);

size_t mutf8_size_of_utf16(const uint16_t *units, size_t length);
size_t mutf8_size_of_latin1(const uint8_t *characters, size_t length);
/* These two add a terminator, and return the size without it. */
size_t mutf8_from_utf16(const uint16_t *units, size_t length, char *text);
size_t mutf8_from_latin1(const uint8_t *characters, size_t length, char *text);

/* Orders valid, terminated strings by their UTF-16 units, as DEX sorts them. */
int mutf8_compare(const char *left, const char *right);
