#include "libcore/class_path/source_program.h"

#include "libcore/system/by_name.h"
#include "libcore/system/platform_string.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"

#define SOURCE_PROGRAMS "Ljdk/internal/loader/SourcePrograms;"

void source_program_compile(Thread *self, const char *path, Buffer *compiled) {
    Method *compile = boot_method_named(self, SOURCE_PROGRAMS, "compile", "(Ljava/lang/String;)[B");
    Object *name = compile ? platform_string_new(self, path) : NULL;
    Object *bytes = name ? value_as_object(invoke_method(self, compile, name)) : NULL;
    if (!exception_take(self) && bytes)
        buffer_append(compiled, ARRAY_ELEMENTS(uint8_t, bytes), (size_t)array_length(bytes));
}

/* SourcePrograms.encode starts with a flag, the main class's name, which is empty after an error, and the messages. */
bool source_program_check(Bytes compiled, Error *error) {
    Reader reader = reader_over(compiled);
    reader_u8(&reader);
    if (reader_u16(&reader) != 0) return true;
    uint32_t size_bytes = __builtin_bswap32(reader_u32(&reader));
    const uint8_t *messages = reader_take(&reader, size_bytes);
    return !messages || error_set(error, "it does not compile:\n%.*s", (int)size_bytes, messages);
}

Method *source_program_load(Thread *self, const char *path, Bytes compiled) {
    if (compiled.size == 0) return NULL;
    HANDLE_SCOPE(self);
    Method *load = boot_method_named(self, SOURCE_PROGRAMS, "load", "(Ljava/lang/String;[B)Z");
    Handle name = handle_new(self, load ? platform_string_new(self, path) : NULL);
    Object *bytes = handle_get(name) ? array_from_bytes(self, compiled) : NULL;
    bool is_loaded = bytes && invoke_method(self, load, handle_get(name), bytes).as_int;
    return !exception_take(self) && is_loaded ? class_find_method(load->class, "main", "([Ljava/lang/String;)V") : NULL;
}
