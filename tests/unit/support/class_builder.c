#include "tests/unit/support/class_builder.h"

#include "classfile/class_file.h"
#include "dex/access_flags.h"

#define APPEND_NUMBERS(file, ...) \
    append_numbers(file, (const size_t[]){__VA_ARGS__}, sizeof((const size_t[]){__VA_ARGS__}) / sizeof(size_t))
#define APPEND_CONSTANT(file, tag, ...) (buffer_append_u8(file, tag), APPEND_NUMBERS(file, __VA_ARGS__))

/* Each takes 16 bits. */
static void append_numbers(Buffer *file, const size_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) buffer_append_u16(file, __builtin_bswap16((uint16_t)numbers[i]));
}

static void append_text(Buffer *file, const char *text) {
    APPEND_CONSTANT(file, CONSTANT_UTF8, strlen(text));
    buffer_append_text(file, text);
}

static void append_pool(const ClassPlan *plan, bool has_dynamic, Buffer *file) {
    APPEND_NUMBERS(file, has_dynamic ? 20 : 17);
    append_text(file, "T");
    APPEND_CONSTANT(file, CONSTANT_CLASS, 1);
    append_text(file, "java/lang/Object");
    APPEND_CONSTANT(file, CONSTANT_CLASS, 3);
    append_text(file, plan->name ? plan->name : "m");
    append_text(file, plan->descriptor ? plan->descriptor : "()V");
    append_text(file, "Code");
    append_text(file, "f");
    append_text(file, "(IIIIII)V");
    APPEND_CONSTANT(file, CONSTANT_NAME_AND_TYPE, 8, 9);
    APPEND_CONSTANT(file, CONSTANT_METHOD, POOL_THIS_CLASS, 10);
    append_text(file, "I");
    APPEND_CONSTANT(file, CONSTANT_NAME_AND_TYPE, 8, 12);
    APPEND_CONSTANT(file, CONSTANT_FIELD, POOL_THIS_CLASS, 13);
    append_text(file, "[[Z");
    APPEND_CONSTANT(file, CONSTANT_CLASS, 15);
    if (!has_dynamic) return;
    buffer_append_u8(file, CONSTANT_METHOD_HANDLE);
    APPEND_CONSTANT(file, JVM_REF_INVOKE_STATIC, POOL_SIX_INTS_METHOD);
    APPEND_CONSTANT(file, CONSTANT_DYNAMIC, 0, 13);
    append_text(file, "BootstrapMethods");
}

void class_build(const ClassPlan *plan, Buffer *file) {
    bool has_dynamic = plan->major_version >= JAVA_11;
    APPEND_NUMBERS(file, 0xcafe, 0xbabe, plan->minor_version, plan->major_version ? plan->major_version : JAVA_5);
    append_pool(plan, has_dynamic, file);
    APPEND_NUMBERS(file, ACC_PUBLIC, POOL_THIS_CLASS, POOL_OBJECT_CLASS, 0, 0, 1);
    APPEND_NUMBERS(file, plan->method_flags ? plan->method_flags : ACC_PUBLIC | ACC_STATIC, 5, 6, 1);
    size_t length = 12 + plan->code.size + plan->handlers.size;
    APPEND_NUMBERS(file, 7, length >> 16, length, plan->max_stack ? plan->max_stack : 8,
                   plan->max_locals ? plan->max_locals : 8, 0, plan->code.size);
    buffer_append(file, plan->code.bytes, plan->code.size);
    APPEND_NUMBERS(file, plan->handlers.size / 8);
    buffer_append(file, plan->handlers.bytes, plan->handlers.size);
    APPEND_NUMBERS(file, 0, has_dynamic);
    if (has_dynamic) APPEND_NUMBERS(file, 19, 0, 8, 1, 17, 1, POOL_DYNAMIC_INT);
}
