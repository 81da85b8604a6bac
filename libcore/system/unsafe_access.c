/* Unsafe's loads, stores and atomic updates of single values. Each takes (this, base, offset, operands...).
 *
 * The class library writes most of these in Java over a few natives. Here each is one call, since they are under every
 * lock, concurrent map and ByteBuffer. A float or double is handled as its bits. */
#include "gc/barrier.h"
#include "libcore/system/unsafe.h"

#include <endian.h>

enum { BASE = 1, OPERANDS = 4 };

#define PLACE(Type) ((Type *)unsafe_address(arguments, BASE))
#define OPERAND(Type, index)                                                    \
    (Type)(sizeof(Type) == 8 ? argument_long(arguments, OPERANDS + 2 * (index)) \
                             : argument_int(arguments, OPERANDS + (index)))
#define RESULT(value) (sizeof(value) == 8 ? value_long((int64_t)(value)) : value_int((int32_t)(value)))

/* `after_store` is given the place that was written. A plain access need not be aligned. */
#define DEFINE_ACCESS(name, Type, after_store)                                                        \
    MEMORY_NATIVE(get_##name) {                                                                       \
        Type value;                                                                                   \
        memcpy(&value, PLACE(void), sizeof value);                                                    \
        return RESULT(value);                                                                         \
    }                                                                                                 \
    MEMORY_NATIVE(get_volatile_##name) {                                                              \
        Type value = __atomic_load_n(PLACE(Type), __ATOMIC_SEQ_CST);                                  \
        return RESULT(value);                                                                         \
    }                                                                                                 \
    MEMORY_NATIVE(put_##name) {                                                                       \
        Type value = OPERAND(Type, 0);                                                                \
        memcpy(PLACE(void), &value, sizeof value);                                                    \
        after_store(PLACE(Type));                                                                     \
        return NO_VALUE;                                                                              \
    }                                                                                                 \
    MEMORY_NATIVE(put_release_##name) {                                                               \
        __atomic_store_n(PLACE(Type), OPERAND(Type, 0), __ATOMIC_RELEASE);                            \
        after_store(PLACE(Type));                                                                     \
        return NO_VALUE;                                                                              \
    }                                                                                                 \
    MEMORY_NATIVE(put_volatile_##name) {                                                              \
        __atomic_store_n(PLACE(Type), OPERAND(Type, 0), __ATOMIC_SEQ_CST);                            \
        after_store(PLACE(Type));                                                                     \
        return NO_VALUE;                                                                              \
    }                                                                                                 \
    MEMORY_NATIVE(get_and_set_##name) {                                                               \
        Type found = __atomic_exchange_n(PLACE(Type), OPERAND(Type, 0), __ATOMIC_SEQ_CST);            \
        after_store(PLACE(Type));                                                                     \
        return RESULT(found);                                                                         \
    }                                                                                                 \
    MEMORY_NATIVE(compare_and_exchange_##name) {                                                      \
        Type found = __sync_val_compare_and_swap(PLACE(Type), OPERAND(Type, 0), OPERAND(Type, 1));    \
        after_store(PLACE(Type));                                                                     \
        return RESULT(found);                                                                         \
    }                                                                                                 \
    MEMORY_NATIVE(compare_and_set_##name) {                                                           \
        bool was_set = __sync_bool_compare_and_swap(PLACE(Type), OPERAND(Type, 0), OPERAND(Type, 1)); \
        after_store(PLACE(Type));                                                                     \
        return value_int(was_set);                                                                    \
    }

#define DEFINE_INTEGER(name, Type)                                                        \
    DEFINE_ACCESS(name, Type, (void))                                                     \
    MEMORY_NATIVE(get_and_add_##name) {                                                   \
        Type found = __atomic_fetch_add(PLACE(Type), OPERAND(Type, 0), __ATOMIC_SEQ_CST); \
        return RESULT(found);                                                             \
    }

/* The last argument says whether the value is big-endian. */
#define DEFINE_ORDERED(name, Type, bits)                                                   \
    MEMORY_NATIVE(get_ordered_##name) {                                                    \
        Type value;                                                                        \
        memcpy(&value, PLACE(void), sizeof value);                                         \
        value = (Type)(arguments[OPERANDS] ? be##bits##toh(value) : le##bits##toh(value)); \
        return RESULT(value);                                                              \
    }                                                                                      \
    MEMORY_NATIVE(put_ordered_##name) {                                                    \
        Type value = OPERAND(Type, 0);                                                     \
        bool is_big_endian = arguments[OPERANDS + (sizeof value == 8 ? 2 : 1)];            \
        value = (Type)(is_big_endian ? htobe##bits(value) : htole##bits(value));           \
        memcpy(PLACE(void), &value, sizeof value);                                         \
        return NO_VALUE;                                                                   \
    }

/* With a null base, a reference can be stored outside the heap, where there are no cards. */
static void mark_card(const Ref *slot) {
    if ((uintptr_t)slot - HEAP_BASE < HEAP_RESERVED_BYTES) barrier_mark(slot);
}

DEFINE_ACCESS(reference, Ref, mark_card)
DEFINE_INTEGER(byte, int8_t)
DEFINE_INTEGER(short, int16_t)
DEFINE_INTEGER(char, uint16_t)
DEFINE_INTEGER(int, int32_t)
DEFINE_INTEGER(long, int64_t)
DEFINE_ORDERED(short, int16_t, 16)
DEFINE_ORDERED(char, uint16_t, 16)
DEFINE_ORDERED(int, int32_t, 32)
DEFINE_ORDERED(long, int64_t, 64)

/* Any byte but 0 reads as true. */
MEMORY_NATIVE(get_boolean) {
    return value_int(__atomic_load_n(PLACE(uint8_t), __ATOMIC_SEQ_CST) != 0);
}

#define AT "(Ljava/lang/Object;J"

#define LOAD_ROWS(Name, descriptor, plain, ordered)                                                 \
    {UNSAFE, "get" Name, AT ")" descriptor, plain}, {UNSAFE, "get" Name "Volatile", NULL, ordered}, \
        {UNSAFE, "get" Name "Acquire", NULL, ordered}, {                                            \
        UNSAFE, "get" Name "Opaque", NULL, ordered                                                  \
    }
#define STORE_ROWS(Name, descriptor, name)                                                                            \
    {UNSAFE, "put" Name, AT descriptor ")V", put_##name}, {UNSAFE, "put" Name "Volatile", NULL, put_volatile_##name}, \
        {UNSAFE, "put" Name "Release", NULL, put_release_##name}, {                                                   \
        UNSAFE, "put" Name "Opaque", NULL, put_release_##name                                                         \
    }
#define EVERY_ORDER(method, function)                                               \
    {UNSAFE, method, NULL, function}, {UNSAFE, method "Acquire", NULL, function}, { \
        UNSAFE, method "Release", NULL, function                                    \
    }
#define ACCESS_ROWS(Name, descriptor, name)                                                           \
    LOAD_ROWS(Name, descriptor, get_##name, get_volatile_##name), STORE_ROWS(Name, descriptor, name), \
        {UNSAFE, "compareAndSet" Name, NULL, compare_and_set_##name},                                 \
        {UNSAFE, "weakCompareAndSet" Name "Plain", NULL, compare_and_set_##name},                     \
        EVERY_ORDER("weakCompareAndSet" Name, compare_and_set_##name),                                \
        EVERY_ORDER("compareAndExchange" Name, compare_and_exchange_##name),                          \
        EVERY_ORDER("getAndSet" Name, get_and_set_##name)
#define INTEGER_ROWS(Name, descriptor, name) \
    ACCESS_ROWS(Name, descriptor, name), EVERY_ORDER("getAndAdd" Name, get_and_add_##name)
#define UNALIGNED_ROWS(Name, descriptor, name)                                    \
    {UNSAFE, "get" Name "Unaligned", AT ")" descriptor, get_##name},              \
        {UNSAFE, "get" Name "Unaligned", AT "Z)" descriptor, get_ordered_##name}, \
        {UNSAFE, "put" Name "Unaligned", AT descriptor ")V", put_##name}, {       \
        UNSAFE, "put" Name "Unaligned", AT descriptor "Z)V", put_ordered_##name   \
    }

NATIVE_METHODS(unsafe_access_natives) = {
    ACCESS_ROWS("Reference", "Ljava/lang/Object;", reference),
    ACCESS_ROWS("Float", "F", int),
    ACCESS_ROWS("Double", "D", long),
    LOAD_ROWS("Boolean", "Z", get_boolean, get_boolean),
    STORE_ROWS("Boolean", "Z", byte),
    INTEGER_ROWS("Byte", "B", byte),
    INTEGER_ROWS("Short", "S", short),
    INTEGER_ROWS("Char", "C", char),
    INTEGER_ROWS("Int", "I", int),
    INTEGER_ROWS("Long", "J", long),
    UNALIGNED_ROWS("Short", "S", short),
    UNALIGNED_ROWS("Char", "C", char),
    UNALIGNED_ROWS("Int", "I", int),
    UNALIGNED_ROWS("Long", "J", long),
};
