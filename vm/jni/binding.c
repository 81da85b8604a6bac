#include "jni/binding.h"

#include "base/memory.h"
#include "dex/descriptor.h"
#include "dex/mutf8.h"
#include "jni/environment.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/string.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

void *(*jni_boot_symbol_source)(Thread *self, const char *name);
bool jni_announces_bindings;

/* The table. Readers take no lock, so one that has been outgrown is kept. */

typedef struct BindingTable {
    struct BindingTable *outgrown;
    size_t capacity;
    Binding *bindings[];
} BindingTable;

static BindingTable *current_table;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static Binding *find_binding(const Method *method) {
    BindingTable *table = __atomic_load_n(&current_table, __ATOMIC_ACQUIRE);
    if (!table || method->native_index >= table->capacity) return NULL;
    return __atomic_load_n(&table->bindings[method->native_index], __ATOMIC_ACQUIRE);
}

static Binding **make_place(const Method *method) {
    BindingTable *old = current_table;
    if (!old || method->native_index >= old->capacity) {
        size_t capacity = 2 * ((size_t)method->native_index + 1);
        BindingTable *table = memory_allocate(1, sizeof *table + capacity * sizeof(Binding *));
        table->outgrown = old;
        table->capacity = capacity;
        if (old) memcpy(table->bindings, old->bindings, old->capacity * sizeof(Binding *));
        __atomic_store_n(&current_table, table, __ATOMIC_RELEASE);
    }
    return &current_table->bindings[method->native_index];
}

void jni_bindings_clear(void) {
    for (size_t i = 0; current_table && i < current_table->capacity; i++) free(current_table->bindings[i]);
    while (current_table) {
        BindingTable *outgrown = current_table->outgrown;
        free(current_table);
        current_table = outgrown;
    }
}

static ffi_type *native_type(char type) {
    switch (type) {
    case 'V': return &ffi_type_void;
    case 'Z': return &ffi_type_uint8;
    case 'B': return &ffi_type_sint8;
    case 'C': return &ffi_type_uint16;
    case 'S': return &ffi_type_sint16;
    case 'I': return &ffi_type_sint32;
    case 'J': return &ffi_type_sint64;
    case 'F': return &ffi_type_float;
    case 'D': return &ffi_type_double;
    default: return &ffi_type_pointer;
    }
}

static Binding *binding_new(const Method *method) {
    const char *shorty = method_shorty(method);
    unsigned count = (unsigned)strlen(shorty) + 1; /* the JNIEnv, the receiver or class, and the parameters */
    Binding *binding = memory_allocate(1, sizeof *binding + count * sizeof(ffi_type *));
    binding->shorty = shorty;
    binding->is_synchronized = method_modifiers(method) & ACC_SYNCHRONIZED;
    for (unsigned i = 0; i < count; i++) binding->parameter_types[i] = native_type(i < 2 ? 'L' : shorty[i - 1]);
    CHECK(ffi_prep_cif(&binding->interface, FFI_DEFAULT_ABI, count, native_type(shorty[0]), binding->parameter_types) ==
          FFI_OK);
    return binding;
}

static Binding *set_function(const Method *method, void *function) {
    pthread_mutex_lock(&table_lock);
    Binding **place = make_place(method);
    Binding *binding = *place ? *place : binding_new(method);
    __atomic_store_n(&binding->function, function, __ATOMIC_RELEASE);
    __atomic_store_n(place, binding, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&table_lock);
    return binding;
}

static void announce(const char *event, const Method *method, const char *ending) {
    if (!jni_announces_bindings) return;
    SCOPED_ARENA(arena);
    dprintf(STDOUT_FILENO, "[jni,resolve] [%s native method %s.%s%s]\n", event, class_name(&arena, method->class),
            method->name, ending);
}

/* Looking up by name */

/* Appends the text before `end`, escaped as the JNI specification says. Returns false for a name with a digit that
 * would read as part of an escape: only RegisterNatives can bind that. */
static bool append_mangled(Buffer *symbol, const char *text, const char *end) {
    AUTO_FREE uint16_t *units = memory_allocate((size_t)(end - text) + 1, sizeof *units);
    size_t count = mutf8_to_utf16(text, (size_t)(end - text), units);
    for (size_t i = 0; i < count; i++) {
        uint16_t unit = units[i];
        if ((i == 0 || units[i - 1] == '/') && unit >= '0' && unit <= '3') return false;
        if ((unit >= '0' && unit <= '9') || (unit >= 'A' && unit <= 'Z') || (unit >= 'a' && unit <= 'z')) {
            buffer_append_u8(symbol, (uint8_t)unit);
            continue;
        }
        switch (unit) {
        case '/': buffer_append_text(symbol, "_"); break;
        case '_': buffer_append_text(symbol, "_1"); break;
        case ';': buffer_append_text(symbol, "_2"); break;
        case '[': buffer_append_text(symbol, "_3"); break;
        default: buffer_format(symbol, "_0%04x", unit); break;
        }
    }
    return true;
}

typedef void *SymbolSearch(Thread *self, const Method *method, const char *name);

static void *search_jdk(Thread *self, const Method *method, const char *name) {
    return method->class->loader == VM->boot_loader ? jni_boot_symbol_source(self, name) : NULL;
}

static void *search_loader(Thread *self, const Method *method, const char *name) {
    Object *string = string_from_utf8(self, name);
    if (!string) return NULL;
    Value address = invoke(self, METHOD_CLASS_LOADER_FIND_NATIVE, loader_object(method->class->loader), string);
    return exception_is_pending(self) ? NULL : (void *)address.bits;
}

/* Tries the short name, and then the long one. NULL may come with an exception. */
static void *find_function(Thread *self, const Method *method, SymbolSearch *search) {
    SCOPED_BUFFER(symbol);
    const char *class = method->class->descriptor;
    buffer_append_text(&symbol, "Java_");
    if (!append_mangled(&symbol, class + 1, strchr(class, 0) - 1)) return NULL;
    buffer_append_text(&symbol, "_");
    if (!append_mangled(&symbol, method->name, strchr(method->name, 0))) return NULL;
    void *function = search(self, method, buffer_text(&symbol));
    if (function || exception_is_pending(self)) return function;

    SCOPED_ARENA(arena);
    const char *descriptor = method_descriptor(&arena, method);
    buffer_append_text(&symbol, "__");
    if (!append_mangled(&symbol, descriptor + 1, strrchr(descriptor, ')'))) return NULL;
    return search(self, method, buffer_text(&symbol));
}

static COLD Binding *look_up(Thread *self, Method *method) {
    void *function = find_function(self, method, search_jdk);
    if (!function && !exception_is_pending(self)) function = find_function(self, method, search_loader);
    if (function) {
        announce("Dynamic-linking", method, " ... JNI");
        return set_function(method, function);
    }
    SCOPED_ARENA(arena);
    if (!exception_is_pending(self)) {
        throw_new(self, CLASS_UNSATISFIED_LINK_ERROR, "'%s'", method_full_name(&arena, method));
    }
    return NULL;
}

Binding *jni_binding_resolve(Thread *self, Method *method) {
    Binding *binding = find_binding(method);
    return LIKELY(binding && binding->function) ? binding : look_up(self, method);
}

void jni_bind_if_present(Thread *self, Method *method) {
    void *function = find_binding(method) ? NULL : find_function(self, method, search_jdk);
    if (function) set_function(method, function);
}

/* The table's functions */

static bool register_native(Thread *self, const Class *class, const JNINativeMethod *row) {
    if (!descriptor_is_method(row->signature)) {
        return throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "Method %s%s not found", row->name, row->signature);
    }
    const Method *method = class_find_method(class, row->name, row->signature);
    if (!method || !(method->access_flags & ACC_NATIVE)) {
        SCOPED_ARENA(arena);
        return throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "Method '%s' %s",
                         method_reference_name(&arena, class_name(&arena, class), row->name, row->signature),
                         method ? "is not declared as native" : "name or signature does not match");
    }
    announce("Registering JNI", method, "");
    if (method->kind == METHOD_IS_JNI) set_function(method, row->fnPtr);
    return true;
}

static jint register_natives(JNIEnv *env, jclass class, const JNINativeMethod *rows, jint count) {
    JNI_ENTER(env);
    for (jint i = 0; i < count; i++) {
        if (!register_native(self, jni_decode_class(class), &rows[i])) return JNI_ERR;
    }
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass reference) {
    JNI_ENTER_LEAF(env);
    const Class *class = jni_decode_class(reference);
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].kind == METHOD_IS_JNI) set_function(&class->methods[i], NULL);
    }
    return JNI_OK;
}

void jni_add_binding_functions(JniFunctions *table) {
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
