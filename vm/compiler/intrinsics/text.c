/* String's loops, as calls of runtime/kernels.h, and its accesses to one character. */
#include "compiler/intrinsics/support.h"

enum { BYTES = LOCATION_ELEMENTS + ACCESS_BYTE };

static Node *load_string_field(Builder *builder, Node *string, const char *name) {
    return emit_load_field(builder, string, class_find_declared_field(known_class(CLASS_STRING), name, NULL));
}

static Node *bytes_of(Builder *builder, Node *string) {
    return emit_refine(builder, load_string_field(builder, string, "value"), (Facts){.is_non_null = true});
}

INTRINSIC(string_equals) {
    Node *string = call->arguments[0], *other = call->arguments[1], *no = emit_int(builder, 0);
    Class *class = known_class(CLASS_STRING);
    Junction done = {0};
    yield_if(builder, &done, string, IF_EQUAL, other, 0.3F, emit_int(builder, 1));
    yield_if(builder, &done, emit_instance_of(builder, other, class, true), IF_EQUAL, no, 0.05F, no);
    other = emit_refine(builder, other, (Facts){.class = class, .is_exact = true, .is_non_null = true});
    Node *left = bytes_of(builder, string), *right = bytes_of(builder, other);
    yield_if(builder, &done, emit_array_length(builder, left), IF_NOT_EQUAL, emit_array_length(builder, right), 0.4F,
             no);
    yield_if(builder, &done, load_string_field(builder, string, "coder"), IF_NOT_EQUAL,
             load_string_field(builder, other, "coder"), RARE, no);
    Node *are_equal = LEAF(builder, LEAF_BYTES_EQUAL, IR_INT, BYTES, false, left, right);
    are_equal->facts = (Facts){.minimum = 0, .maximum = 1};
    builder->path.result = are_equal;
    return intrinsic_yield(builder, junction_enter(builder, &done));
}

INTRINSIC(hash) {
    if (!may_speculate(builder)) return false;
    return intrinsic_yield(builder,
                           LEAF(builder, variant, IR_INT, BYTES, false, require_object(builder, call->arguments[0])));
}

/* The array, once it is known to have `count` units from `start`. `shift` takes its length to one in units. */
static Node *require_units(Builder *builder, Node *array, Node *start, Node *count, int shift) {
    array = require_object(builder, array);
    Node *length = EMIT(builder, IR_SHIFT_RIGHT, IR_INT, emit_array_length(builder, array), emit_int(builder, shift));
    require_range(builder, start, require_natural(builder, count), length);
    return array;
}

INTRINSIC(compare) {
    if (!may_speculate(builder)) return false;
    Node **arguments = call->arguments, *zero = emit_int(builder, 0);
    Node *left = require_units(builder, arguments[0], zero, arguments[2], 0);
    Node *right = require_units(builder, arguments[1], zero, arguments[3], 0);
    return intrinsic_yield(
        builder, LEAF(builder, LEAF_COMPARE_LATIN1, IR_INT, BYTES, false, left, right, arguments[2], arguments[3]));
}

/* (text, character, start, end), or (text, end, wanted, its length, start) */
INTRINSIC(find) {
    if (!may_speculate(builder)) return false;
    Node **arguments = call->arguments;
    bool is_byte = variant == LEAF_FIND_BYTE;
    Node *start = arguments[is_byte ? 2 : 4], *end = arguments[is_byte ? 3 : 1];
    Junction done = {0};
    yield_if(builder, &done, start, IF_AT_LEAST, end, 0.01F, emit_int(builder, -1));
    Node *count = EMIT(builder, IR_SUBTRACT, IR_INT, end, start);
    Node *text = require_units(builder, arguments[0], start, count, 0);
    builder->path.result =
        is_byte ? LEAF(builder, variant, IR_INT, BYTES, false, text, start, count, arguments[1])
                : LEAF(builder, variant, IR_INT, BYTES, false, text, start, count,
                       require_units(builder, arguments[2], emit_int(builder, 0), arguments[3], 0), arguments[3]);
    return intrinsic_yield(builder, junction_enter(builder, &done));
}

INTRINSIC(has_negatives) {
    if (!may_speculate(builder)) return false;
    Node **arguments = call->arguments;
    Node *bytes = require_units(builder, arguments[0], arguments[1], arguments[2], 0);
    return intrinsic_yield(builder,
                           LEAF(builder, LEAF_HAS_NEGATIVES, IR_INT, BYTES, false, bytes, arguments[1], arguments[2]));
}

/* These take (source, start, target, start, count). UTF-16 lies in a char[], or two to a character in a byte[]. */

static bool parameter_is_chars(const Invocation *call, uint32_t position) {
    const DexFile *dex = class_dex(call->method->class);
    DexTypeList parameters = dex_proto_parameters(dex, method_proto_index(call->method));
    return dex_type_descriptor(dex, parameters.type_indexes[position])[1] == 'C';
}

INTRINSIC(widen) {
    if (!may_speculate(builder)) return false;
    Node **arguments = call->arguments;
    bool is_to_chars = parameter_is_chars(call, 2);
    Node *source = require_units(builder, arguments[0], arguments[1], arguments[4], 0);
    Node *target = require_units(builder, arguments[2], arguments[3], arguments[4], !is_to_chars);
    LEAF(builder, LEAF_WIDEN, IR_VOID, is_to_chars ? LOCATION_ANY : BYTES, true, source, arguments[1], target,
         arguments[3], arguments[4]);
    return true;
}

enum { ALL_OR_NOTHING = 0x100 };

INTRINSIC(narrow) {
    if (!may_speculate(builder)) return false;
    Node **arguments = call->arguments, *count = arguments[4];
    bool is_from_chars = parameter_is_chars(call, 0);
    Node *source = require_units(builder, arguments[0], arguments[1], count, !is_from_chars);
    Node *target = require_units(builder, arguments[2], arguments[3], count, 0);
    Node *done = LEAF(builder, LEAF_NARROW, IR_INT, is_from_chars ? LOCATION_ANY : BYTES, true, source, arguments[1],
                      target, arguments[3], count, emit_int(builder, variant & ~ALL_OR_NOTHING));
    if (variant & ALL_OR_NOTHING) done = emit_select(builder, done, IF_EQUAL, count, count, emit_int(builder, 0));
    return intrinsic_yield(builder, done);
}

INTRINSIC(latin1_character) {
    if (!may_speculate(builder)) return false;
    Node *text = require_object(builder, call->arguments[0]);
    Node *index = require(builder, call->arguments[1], IF_BELOW, emit_array_length(builder, text));
    Node *element = emit_load_element(builder, ACCESS_BYTE, text, index);
    return intrinsic_yield(builder, EMIT(builder, IR_AND, IR_INT, element, emit_int(builder, UINT8_MAX)));
}

/* getChar and putChar, of a byte[]. */
INTRINSIC(utf16_character) {
    if (!may_speculate(builder)) return false;
    Node *text = require_object(builder, call->arguments[0]);
    Node *length = EMIT(builder, IR_SHIFT_RIGHT, IR_INT, emit_array_length(builder, text), emit_int(builder, 1));
    Node *index = require(builder, call->arguments[1], IF_BELOW, length);
    Memory memory = {offsetof(Array, elements), BYTES, 1};
    if (call->count == 2) return intrinsic_yield(builder, emit_load(builder, ACCESS_CHAR, text, index, memory));
    emit_store(builder, ACCESS_CHAR, text, index, memory, call->arguments[2]);
    return true;
}

/* (index, length, ...) */
INTRINSIC(check_index) {
    if (!may_speculate(builder)) return false;
    Node *index = require(builder, call->arguments[0], IF_BELOW, require_natural(builder, call->arguments[1]));
    return intrinsic_yield(builder, variant ? index : NULL);
}

#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"
#define CODING "java/lang/StringCoding"

const Intrinsic text_intrinsics[] = {
    {"java/lang/String", "equals", NULL, string_equals, 0},
    {"java/lang/String", "checkIndex", "(II)V", check_index, false},
    {"jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I", check_index, true},
    {LATIN1, "charAt", NULL, latin1_character, 0},
    {LATIN1, "hashCode", "([B)I", hash, LEAF_HASH_LATIN1},
    {LATIN1, "compareTo", "([B[BII)I", compare, 0},
    {LATIN1, "indexOfChar", NULL, find, LEAF_FIND_BYTE},
    {LATIN1, "indexOf", "([BI[BII)I", find, LEAF_FIND_BYTES},
    {LATIN1, "inflate", "([BI[CII)V", widen, 0},
    {LATIN1, "inflate", "([BI[BII)V", widen, 0},
    {UTF16, "getChar", NULL, utf16_character, 0},
    {UTF16, "putChar", NULL, utf16_character, 0},
    {UTF16, "hashCode", "([B)I", hash, LEAF_HASH_UTF16},
    {UTF16, "compress", "([CI[BII)I", narrow, 0xff | ALL_OR_NOTHING},
    {UTF16, "compress", "([BI[BII)I", narrow, 0xff | ALL_OR_NOTHING},
    {CODING, "hasNegatives", NULL, has_negatives, 0},
    {CODING, "implEncodeISOArray", NULL, narrow, 0xff},
    {CODING, "implEncodeAsciiArray", NULL, narrow, 0x7f},
    {0},
};
