/* Class files for tests: a class named T with one method, which may be as ill-formed as a test likes. */
#pragma once

#include "base/buffer.h"

/* The constants that every such class has. */
enum {
    POOL_THIS_CLASS = 2,
    POOL_OBJECT_CLASS = 4,
    POOL_SIX_INTS_METHOD = 11, /* T.f(IIIIII)V */
    POOL_INT_FIELD = 14,       /* T.f:I */
    POOL_BOOLEANS_CLASS = 16,  /* [[Z */
    POOL_DYNAMIC_INT = 18,     /* from version 55: a dynamic constant that is its own bootstrap argument */
};

/* Zero fields get defaults: version 49, a public static m()V, 8 slots of stack and 8 locals. */
typedef struct {
    uint16_t major_version, minor_version, method_flags, max_stack, max_locals;
    const char *name, *descriptor;
    Bytes code;
    Bytes handlers; /* the exception table's entries */
} ClassPlan;

#define BYTES(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

void class_build(const ClassPlan *plan, Buffer *file);
