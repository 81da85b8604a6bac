/* Binding direct natives. The index by class is metadata, so a process that maps an image need not build it. */
#include "runtime/natives.h"

#include "runtime/loader.h"
#include "runtime/stack.h"
#include "runtime/upcalls.h"

typedef struct {
    const char *name;
    VECTOR(uint32_t) rows;
} NativeClass;

/* By row, each a copy of a method as it was before it was bound. Under the runtime lock. */
static Method **replaced_methods;

Value native_nothing(Thread *self, uint32_t *arguments) {
    (void)self;
    (void)arguments;
    return NO_VALUE;
}

static bool has_name(const void *entry, const void *key) {
    const Bytes *name = key;
    const char *own = ((const NativeClass *)entry)->name;
    return strncmp(own, (const char *)name->bytes, name->size) == 0 && own[name->size] == '\0';
}

static NativeClass *find_class(const char *name, size_t length) {
    return hash_table_find(&VM->native_classes, hash_bytes(name, length), has_name,
                           &(Bytes){(const uint8_t *)name, length});
}

void natives_index(void) {
    replaced_methods = NULL;
    Arena *arena = &VM->boot_loader->group->records;
    for (const NativeMethod *row = native_methods_start; row < native_methods_end; row++) {
        size_t length = strlen(row->class_name);
        NativeClass *class = find_class(row->class_name, length);
        if (!class) {
            class = ARENA_NEW(arena, NativeClass);
            class->name = arena_copy_text(arena, row->class_name, length);
            hash_table_add(&VM->native_classes, arena, hash_bytes(class->name, length), class);
        }
        VECTOR_PUSH_IN(arena, &class->rows, (uint32_t)(row - native_methods_start));
    }
}

static bool is_named_by(const Method *method, const NativeMethod *row) {
    return strcmp(method->name, row->name) == 0 &&
           (!row->descriptor ||
            dex_proto_matches(class_dex(method->class), method_proto_index(method), row->descriptor));
}

void native_bind_method(Method *method, const NativeMethod *row) {
    method->kind = METHOD_IS_DIRECT_NATIVE;
    method->entry_point = (const void *)STUBS_BASE;
    method->native_index = (uint32_t)(row - native_methods_start);
    method->register_count = method->argument_words;
    method->frame_bytes = frame_bytes_for(method->argument_words);
}

void natives_bind(Class *class) {
    const NativeClass *natives = find_class(class->descriptor + 1, strlen(class->descriptor) - 2);
    if (!natives) return;
    VECTOR_FOR_EACH (index, &natives->rows) {
        const NativeMethod *row = &native_methods_start[*index];
        uint32_t name_hash = hash_text(row->name);
        for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
            if (method->name_hash == name_hash && is_named_by(method, row)) native_bind_method(method, row);
        }
    }
}

Value native_call_replaced(Thread *self, Method *real) {
    Frame *frame = self->top_frame;
    self->top_frame = frame->caller;
    Value result = interpreter_call(self, real, frame->registers);
    self->top_frame = frame;
    memset(frame->registers, 0, real->argument_words * sizeof *frame->registers); /* no collection has updated them */
    return result;
}

static Method *copy_as_bytecode(const Method *native) {
    Method *copy = arena_copy(&VM->boot_loader->group->records, native, sizeof *native);
    copy->kind = METHOD_IS_BYTECODE;
    copy->ahead_of_time_code = 0;
    copy->register_count = method_code(native)->registers_size;
    copy->frame_bytes = frame_bytes_for(copy->register_count);
    return copy;
}

static Method *replaced_method(const Method *native) {
    Method **table = __atomic_load_n(&replaced_methods, __ATOMIC_ACQUIRE);
    Method *copy = table ? __atomic_load_n(&table[native->native_index], __ATOMIC_ACQUIRE) : NULL;
    if (copy) return copy;
    RUNTIME_LOCK_SCOPE();
    if (!replaced_methods) {
        table = ARENA_ARRAY(&VM->boot_loader->group->records, Method *,
                            (size_t)(native_methods_end - native_methods_start));
        __atomic_store_n(&replaced_methods, table, __ATOMIC_RELEASE);
    }
    Method **slot = &replaced_methods[native->native_index];
    if (!*slot) __atomic_store_n(slot, copy_as_bytecode(native), __ATOMIC_RELEASE);
    return *slot;
}

Value native_run_bytecode(Thread *self) {
    return native_call_replaced(self, replaced_method(self->top_frame->method));
}
