/* The loops under String, the charsets and Arrays.equals, which an interpreter would take a character at a time.
 *
 * Each is private to the class library and is given no null. Its callers check the ranges, but a StringBuilder that
 * threads share can get past those checks, so they are made again here. */
#include "libcore/system/unsafe.h"
#include "runtime/exception.h"
#include "runtime/kernels.h"
#include "runtime/object.h"

enum { LATIN1 = 1, UTF16 = 2 }; /* bytes to a unit */

static Array *array_at(const uint32_t *arguments, size_t word) {
    return (Array *)ref_decode_nonnull(arguments[word]);
}

/* Throws unless the array has these units, whatever its own elements are. `count` is positive. */
static bool has_units(Thread *self, const Array *array, int32_t start, int32_t count, size_t unit_bytes) {
    size_t length = ((size_t)array->length << object_layout(&array->object)->element_shift) / unit_bytes;
    return (start >= 0 && (size_t)start + (size_t)count <= length) ||
           throw_index_out_of_bounds(self, start < 0 ? start : MAX(start, (int32_t)length), (int32_t)length);
}

NATIVE(string_equals) {
    const Object *string = ref_decode_nonnull(arguments[0]), *other = argument_object(arguments, 1);
    if (string == other) return value_int(true);
    if (!other || other->layout != string->layout ||
        OBJECT_FIELD(int8_t, string, FIELD_STRING_CODER) != OBJECT_FIELD(int8_t, other, FIELD_STRING_CODER)) {
        return value_int(false);
    }
    const Array *left = (Array *)object_get_object(string, FIELD_STRING_VALUE);
    const Array *right = (Array *)object_get_object(other, FIELD_STRING_VALUE);
    return value_int(left->length == right->length && kernel_bytes_equal(left, right));
}

NATIVE(hash_latin1) {
    return value_int(kernel_hash_latin1(array_at(arguments, 0)));
}

NATIVE(hash_utf16) {
    return value_int(kernel_hash_utf16(array_at(arguments, 0)));
}

/* (left, right, left length, right length) */
NATIVE(compare_latin1) {
    const Array *left = array_at(arguments, 0), *right = array_at(arguments, 1);
    int32_t left_count = argument_int(arguments, 2), right_count = argument_int(arguments, 3);
    int32_t count = MIN(left_count, right_count);
    if (count <= 0) return value_int(left_count - right_count);
    if (!has_units(self, left, 0, count, LATIN1) || !has_units(self, right, 0, count, LATIN1)) return NO_VALUE;
    return value_int(kernel_compare_latin1(left, right, left_count, right_count));
}

/* (text, character, start, end) */
NATIVE(find_character_latin1) {
    const Array *text = array_at(arguments, 0);
    int32_t start = argument_int(arguments, 2), end = argument_int(arguments, 3);
    if (start >= end || !has_units(self, text, start, end - start, LATIN1)) return value_int(-1);
    return value_int(kernel_find_byte(text, start, end - start, argument_int(arguments, 1)));
}

/* (text, end, wanted, its length, start) */
NATIVE(find_text_latin1) {
    const Array *text = array_at(arguments, 0), *wanted = array_at(arguments, 2);
    int32_t start = argument_int(arguments, 4), end = argument_int(arguments, 1),
            wanted_count = argument_int(arguments, 3);
    if (start >= end || wanted_count < 0 || !has_units(self, wanted, 0, wanted_count, LATIN1) ||
        !has_units(self, text, start, end - start, LATIN1)) {
        return value_int(-1);
    }
    return value_int(kernel_find_bytes(text, start, end - start, wanted, wanted_count));
}

/* (bytes, start, count) */
NATIVE(has_negatives) {
    const Array *bytes = array_at(arguments, 0);
    int32_t start = argument_int(arguments, 1), count = argument_int(arguments, 2);
    return value_int(count > 0 && has_units(self, bytes, start, count, LATIN1) &&
                     kernel_has_negatives(bytes, start, count));
}

/* These take (source, start, target, start, count). */

static bool can_convert(Thread *self, const uint32_t *arguments, size_t source_unit_bytes, size_t target_unit_bytes) {
    int32_t count = argument_int(arguments, 4);
    return count > 0 && has_units(self, array_at(arguments, 0), argument_int(arguments, 1), count, source_unit_bytes) &&
           has_units(self, array_at(arguments, 2), argument_int(arguments, 3), count, target_unit_bytes);
}

NATIVE(widen) {
    if (!can_convert(self, arguments, LATIN1, UTF16)) return NO_VALUE;
    kernel_widen(array_at(arguments, 0), argument_int(arguments, 1), array_at(arguments, 2), argument_int(arguments, 3),
                 argument_int(arguments, 4));
    return NO_VALUE;
}

static int32_t narrow(Thread *self, const uint32_t *arguments, int32_t highest) {
    if (!can_convert(self, arguments, UTF16, LATIN1)) return 0;
    return kernel_narrow(array_at(arguments, 0), argument_int(arguments, 1), array_at(arguments, 2),
                         argument_int(arguments, 3), argument_int(arguments, 4), highest);
}

NATIVE(narrow_to_ascii) {
    return value_int(narrow(self, arguments, 0x7f));
}

NATIVE(narrow_to_latin1) {
    return value_int(narrow(self, arguments, 0xff));
}

NATIVE(narrow_all_or_nothing) {
    int32_t done = narrow(self, arguments, 0xff);
    return value_int(done == argument_int(arguments, 4) ? done : 0);
}

/* (base, offset, base, offset, count, log2 of an element's size), as Unsafe names memory. -1 means no difference. */
NATIVE(first_difference) {
    int32_t shift = argument_int(arguments, 7);
    size_t size_bytes = (size_t)argument_int(arguments, 6) << shift;
    size_t at = kernel_mismatch(unsafe_address(arguments, 0), unsafe_address(arguments, 3), size_bytes);
    return value_int(at < size_bytes ? (int32_t)(at >> shift) : -1);
}

NATIVE_METHODS(string_loop_natives) = {
    {"java/lang/String", "equals", NULL, string_equals},
    {"java/lang/StringLatin1", "hashCode", "([B)I", hash_latin1},
    {"java/lang/StringLatin1", "compareTo", "([B[BII)I", compare_latin1},
    {"java/lang/StringLatin1", "indexOfChar", NULL, find_character_latin1},
    {"java/lang/StringLatin1", "indexOf", "([BI[BII)I", find_text_latin1},
    {"java/lang/StringLatin1", "inflate", "([BI[CII)V", widen},
    {"java/lang/StringLatin1", "inflate", "([BI[BII)V", widen},
    {"java/lang/StringUTF16", "hashCode", "([B)I", hash_utf16},
    {"java/lang/StringUTF16", "compress", "([CI[BII)I", narrow_all_or_nothing},
    {"java/lang/StringUTF16", "compress", "([BI[BII)I", narrow_all_or_nothing},
    {"java/lang/StringCoding", "hasNegatives", NULL, has_negatives},
    {"java/lang/StringCoding", "implEncodeISOArray", NULL, narrow_to_latin1},
    {"java/lang/StringCoding", "implEncodeAsciiArray", NULL, narrow_to_ascii},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", NULL, narrow_to_latin1},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", NULL, first_difference},
};
