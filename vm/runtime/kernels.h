/* The loops and functions that both a direct native and compiled code call. None collects, throws or blocks.
 *
 * An index or a count is in the units that the function works on, whatever the array's own elements are. The caller has
 * checked the range, and no count is negative. */
#pragma once

#include "gc/object.h"

/* Text and bytes (kernels_text.c) */

/* The two arrays of bytes have the same length. */
int32_t kernel_bytes_equal(const Array *left, const Array *right);
/* The index of the first byte that differs, or `size_bytes`. */
size_t kernel_mismatch(const uint8_t *left, const uint8_t *right, size_t size_bytes);
/* The same between two arrays, from offsets in their objects. */
int64_t kernel_mismatch_at(const Object *left, int64_t left_offset, const Object *right, int64_t right_offset,
                           int64_t size_bytes);
/* As String.hashCode and compareTo have them. */
int32_t kernel_hash_latin1(const Array *text);
int32_t kernel_hash_utf16(const Array *text);
int32_t kernel_compare_latin1(const Array *left, const Array *right, int32_t left_count, int32_t right_count);
/* These give an index in the text, or -1. */
int32_t kernel_find_byte(const Array *text, int32_t start, int32_t count, int32_t wanted);
int32_t kernel_find_bytes(const Array *text, int32_t start, int32_t count, const Array *wanted, int32_t wanted_count);
int32_t kernel_has_negatives(const Array *bytes, int32_t start, int32_t count);
/* From Latin-1 to UTF-16. */
void kernel_widen(const Array *source, int32_t source_start, Array *target, int32_t target_start, int32_t count);
/* The other way. Returns how many characters came before the first one above `highest`, which is 0x7f or 0xff. */
int32_t kernel_narrow(const Array *source, int32_t source_start, Array *target, int32_t target_start, int32_t count,
                      int32_t highest);

/* Arrays (kernels_arrays.c) */

/* Between two arrays of one primitive type, by offsets in bytes from their first elements. */
void kernel_move_primitives(const Array *source, int64_t source_offset, Array *target, int64_t target_offset,
                            int64_t size_bytes);
/* System.arraycopy, unless it would throw or have to look at each element's class. Then it does nothing, and gives 0.
 */
int32_t kernel_try_to_copy(const Object *source, int32_t source_index, Object *target, int32_t target_index,
                           int32_t count);

/* Math (kernels_math.c), where libm's functions are not Java's */

double kernel_sine(double angle);
double kernel_cosine(double angle);
double kernel_tangent(double angle);
double kernel_power(double base, double exponent);
double kernel_logarithm_10(double value);
