/* The loops under String, the charsets and Arrays.equals, which an interpreter would take a character at a time.
 *
 * Each is private to the class library and is given no null. Its callers check the ranges, but a StringBuilder that
 * threads share can get past those checks, so they are made again here. */
#include "libcore/system/unsafe.h"
#include "runtime/exception.h"
#include "runtime/object.h"

typedef uint8_t Latin1;
typedef uint16_t Utf16;

/* The start of `count` units in the array that `word` holds, whatever its own elements are. Out of range, it throws
 * and gives NULL. */
static void *units_at(Thread *self, const uint32_t *arguments, size_t word, int32_t start, int32_t count,
                      size_t unit_bytes) {
    Array *array = (Array *)ref_decode_nonnull(arguments[word]);
    size_t length = ((size_t)array->length << object_layout(&array->object)->element_shift) / unit_bytes;
    if (count <= 0) return array->elements;
    if (start >= 0 && (size_t)start + (size_t)count <= length) return array->elements + (size_t)start * unit_bytes;
    throw_index_out_of_bounds(self, start < 0 ? start : MAX(start, (int32_t)length), (int32_t)length);
    return NULL;
}

#define UNITS(Unit, word, start, count) ((Unit *)units_at(self, arguments, word, start, count, sizeof(Unit)))

/* The index of the first byte that differs, or `size_bytes`. */
static size_t mismatch(const uint8_t *left, const uint8_t *right, size_t size_bytes) {
    size_t at = 0;
    while (size_bytes - at >= sizeof(uint64_t) && memcmp(left + at, right + at, sizeof(uint64_t)) == 0)
        at += sizeof(uint64_t);
    while (at < size_bytes && left[at] == right[at]) at++;
    return at;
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
    return value_int(left->length == right->length &&
                     memcmp(left->elements, right->elements, (size_t)left->length) == 0);
}

#define DEFINE_HASH(name, Unit)                                                                \
    NATIVE(name) {                                                                             \
        const Object *value = ref_decode_nonnull(arguments[0]);                                \
        int32_t hash = 0, count = array_length(value) / (int32_t)sizeof(Unit);                 \
        for (int32_t i = 0; i < count; i++) hash = 31 * hash + ARRAY_ELEMENTS(Unit, value)[i]; \
        return value_int(hash);                                                                \
    }
DEFINE_HASH(hash_latin1, Latin1)
DEFINE_HASH(hash_utf16, Utf16)

/* (left, right, left length, right length) */
NATIVE(compare_latin1) {
    int32_t left_count = argument_int(arguments, 2), right_count = argument_int(arguments, 3);
    int32_t count = MAX(MIN(left_count, right_count), 0);
    const Latin1 *left = UNITS(Latin1, 0, 0, count), *right = left ? UNITS(Latin1, 1, 0, count) : NULL;
    if (!right) return NO_VALUE;
    size_t at = mismatch(left, right, (size_t)count);
    return value_int(at < (size_t)count ? left[at] - right[at] : left_count - right_count);
}

static Value find_latin1(Thread *self, const uint32_t *arguments, int32_t start, int32_t end, const Latin1 *wanted,
                         int32_t wanted_count) {
    const Latin1 *text = start < end ? UNITS(Latin1, 0, start, end - start) : NULL;
    const Latin1 *found = text ? memmem(text, (size_t)(end - start), wanted, (size_t)wanted_count) : NULL;
    return value_int(found ? start + (int32_t)(found - text) : -1);
}

/* (text, character, start, end) */
NATIVE(find_character_latin1) {
    Latin1 wanted = (Latin1)arguments[1];
    return find_latin1(self, arguments, argument_int(arguments, 2), argument_int(arguments, 3), &wanted, 1);
}

/* (text, end, wanted, its length, start) */
NATIVE(find_text_latin1) {
    int32_t wanted_count = argument_int(arguments, 3);
    const Latin1 *wanted = UNITS(Latin1, 2, 0, wanted_count);
    if (!wanted) return NO_VALUE;
    return find_latin1(self, arguments, argument_int(arguments, 4), argument_int(arguments, 1), wanted, wanted_count);
}

/* (bytes, start, count) */
NATIVE(has_negatives) {
    int32_t count = argument_int(arguments, 2);
    const Latin1 *bytes = UNITS(Latin1, 0, argument_int(arguments, 1), count);
    Latin1 all = 0;
    for (int32_t i = 0; bytes && i < count; i++) all |= bytes[i];
    return value_int(all >> 7);
}

/* These take (source, start, target, start, count). */

NATIVE(widen) {
    int32_t count = argument_int(arguments, 4);
    const Latin1 *from = UNITS(Latin1, 0, argument_int(arguments, 1), count);
    Utf16 *to = from ? UNITS(Utf16, 2, argument_int(arguments, 3), count) : NULL;
    for (int32_t i = 0; to && i < count; i++) to[i] = from[i];
    return NO_VALUE;
}

/* Returns how many characters came before the first one above `highest`. */
static int32_t narrow(Thread *self, const uint32_t *arguments, Utf16 highest) {
    int32_t count = argument_int(arguments, 4), done = 0;
    const Utf16 *from = UNITS(Utf16, 0, argument_int(arguments, 1), count);
    Latin1 *to = from ? UNITS(Latin1, 2, argument_int(arguments, 3), count) : NULL;
    for (; to && done < count && from[done] <= highest; done++) to[done] = (Latin1)from[done];
    return done;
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
    size_t at = mismatch(unsafe_address(arguments, 0), unsafe_address(arguments, 3), size_bytes);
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
