/* The natives that make a class from the bytes of a class file. */
#include "classfile/translate.h"
#include "libcore/reflect/internal_name.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/resolve.h"

/* The flags of defineClass0. */
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4 };

static bool check_slice(Thread *self, const Object *array, int32_t offset, int32_t length) {
    if (!array) return throw_null_pointer(self);
    if (length < 0) return throw_without_message(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION);
    if (offset < 0 || offset > array_length(array) - length) {
        return throw_new(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION,
                         "Array region %d..%lld out of bounds for length %d", offset, (long long)offset + length,
                         array_length(array));
    }
    return true;
}

/* Copies the slice that three arguments give, (byte[] array, int offset, int length), out of the heap.
 * Its `bytes` are NULL if that throws. */
static Bytes copy_slice(Thread *self, Arena *arena, const uint32_t *slice) {
    const Object *array = argument_object(slice, 0);
    int32_t offset = argument_int(slice, 1), length = argument_int(slice, 2);
    if (!check_slice(self, array, offset, length)) return (Bytes){0};
    return (Bytes){arena_copy(arena, ARRAY_ELEMENTS(uint8_t, array) + offset, (size_t)length), (size_t)length};
}

/* May collect. */
static Value define_named(Thread *self, Object *loader, const Object *name, Bytes class_file,
                          const ClassDefinition *definition) {
    SCOPED_ARENA(arena);
    const Class *class =
        class_define_from_bytes(self, loader_of_object(loader), internal_name_of(&arena, name), class_file, definition);
    return class ? value_object(class_mirror(class)) : NO_VALUE;
}

/* (ClassLoader loader, String name, bytes, int offset, int length, ProtectionDomain domain, String source) */
static Value define_for_loader(Thread *self, uint32_t *arguments, Bytes class_file) {
    SCOPED_ARENA(arena);
    ClassDefinition definition = {
        .protection_domain = &arguments[5],
        .source = string_to_utf8(&arena, argument_object(arguments, 6)),
    };
    return define_named(self, argument_object(arguments, 0), argument_object(arguments, 1), class_file, &definition);
}

NATIVE(define_from_array) {
    SCOPED_ARENA(arena);
    Bytes class_file = copy_slice(self, &arena, &arguments[2]);
    return class_file.bytes ? define_for_loader(self, arguments, class_file) : NO_VALUE;
}

NATIVE(define_from_direct_buffer) {
    SCOPED_ARENA(arena);
    const uint8_t *start = OBJECT_FIELD(const uint8_t *, argument_object(arguments, 2), FIELD_NIO_BUFFER_ADDRESS);
    if (!start) return value_int(throw_null_pointer(self));
    /* A copy, since another thread could change the bytes after they have been checked. */
    size_t length = (size_t)argument_int(arguments, 4);
    Bytes class_file = {arena_copy(&arena, start + argument_int(arguments, 3), length), length};
    return define_for_loader(self, arguments, class_file);
}

/* defineClass0(String name, byte[] bytes, int offset, int length, ClassLoader loader, ProtectionDomain domain) */
NATIVE(define_for_unsafe) {
    SCOPED_ARENA(arena);
    Bytes class_file = copy_slice(self, &arena, &arguments[2]);
    if (!class_file.bytes) return NO_VALUE;
    ClassDefinition definition = {.protection_domain = &arguments[6]};
    return define_named(self, argument_object(arguments, 5), argument_object(arguments, 1), class_file, &definition);
}

/* The library may give a hidden class a name, and so a package, other than its class file's. A damaged file is left for
 * the translator to report. */
static Bytes with_name(Arena *arena, Bytes class_file, const char *name) {
    Bytes old;
    Error ignored;
    size_t length = name ? strlen(name) : 0;
    if (!name || length > UINT16_MAX || !translate_peek_name(class_file, &old, &ignored)) return class_file;
    if (old.size == length && memcmp(old.bytes, name, length) == 0) return class_file;

    SCOPED_BUFFER(renamed);
    const uint8_t *rest = old.bytes + old.size;
    buffer_append(&renamed, class_file.bytes, (size_t)(old.bytes - class_file.bytes) - sizeof(uint16_t));
    buffer_append_u16(&renamed, __builtin_bswap16((uint16_t)length));
    buffer_append(&renamed, name, length);
    buffer_append(&renamed, rest, (size_t)(class_file.bytes + class_file.size - rest));
    return (Bytes){arena_copy(arena, renamed.items, renamed.count), renamed.count};
}

/* defineClass0(ClassLoader loader, Class lookup, String name, byte[] bytes, int offset, int length,
 *              ProtectionDomain domain, boolean initialize, int flags, Object classData) */
NATIVE(define_for_lookup) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Bytes class_file = copy_slice(self, &arena, &arguments[3]);
    if (!class_file.bytes) return NO_VALUE;
    Class *lookup = argument_class(arguments, 1);
    int32_t flags = argument_int(arguments, 8);
    ClassDefinition definition = {
        /* With no domain of its own, it shares the lookup class's: see protection_domain.c. */
        .protection_domain = arguments[6] || lookup->loader == VM->boot_loader ? &arguments[6] : &arguments[1],
        .class_data = &arguments[9],
        .source = class_name(&arena, lookup),
        .is_hidden = flags & DEFINE_HIDDEN,
        .is_strong = flags & DEFINE_STRONG,
    };
    if (definition.is_hidden)
        class_file = with_name(&arena, class_file, internal_name_of(&arena, argument_object(arguments, 2)));
    if (flags & DEFINE_NESTMATE) {
        definition.nest_host = class_nest_host(self, lookup);
        if (!definition.nest_host) return NO_VALUE;
    }

    Value defined =
        define_named(self, argument_object(arguments, 0), argument_object(arguments, 2), class_file, &definition);
    if (!defined.as_ref) return NO_VALUE;
    Handle mirror = handle_new(self, value_as_object(defined));
    Class *class = class_of_mirror(handle_get(mirror));
    bool is_ready = argument_int(arguments, 7) ? class_initialize(self, class) : class_link(self, class);
    return is_ready ? value_object(handle_get(mirror)) : NO_VALUE;
}

#define CLASS_LOADER "java/lang/ClassLoader"
NATIVE_METHODS(define_class_natives) = {
    {CLASS_LOADER, "registerNatives", NULL, native_nothing},
    {CLASS_LOADER, "defineClass0", NULL, define_for_lookup},
    {CLASS_LOADER, "defineClass1", NULL, define_from_array},
    {CLASS_LOADER, "defineClass2", NULL, define_from_direct_buffer},
    {"jdk/internal/misc/Unsafe", "defineClass0", NULL, define_for_unsafe},
};
