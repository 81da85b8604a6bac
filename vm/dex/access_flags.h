/* Access flags of classes, fields and methods. The low 16 bits are the same in class files and in DEX. */
#pragma once

#include "base/macros.h"

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SYNCHRONIZED = 0x20, /* in DEX, on native methods only */
    ACC_SUPER = 0x20,        /* class files only */
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_STRICT = 0x800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,                 /* class files only */
    ACC_CONSTRUCTOR = 0x10000,           /* DEX only: <init> and <clinit> */
    ACC_DECLARED_SYNCHRONIZED = 0x20000, /* DEX only: the code locks and unlocks for itself */
};

/* A DEX method's flags as its class file had them. */
static inline uint16_t access_flags_of_java_method(uint32_t dex_flags) {
    return (uint16_t)(dex_flags | (dex_flags & ACC_DECLARED_SYNCHRONIZED ? ACC_SYNCHRONIZED : 0));
}
