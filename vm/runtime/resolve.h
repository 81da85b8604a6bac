/* Resolves the entries of a class's DEX file, with the access checks of JVMS 5.4, and fills the unit's slots.
 * Everything here may collect, and returns NULL or false with the linkage error pending. */
#pragma once

#include "runtime/class.h"

MUST_CHECK Class *resolve_type(Thread *self, Class *referrer, uint32_t type_index);
/* For new-array, which in a class file names the component: errors say so, and a hidden class may name itself. */
MUST_CHECK Class *resolve_new_array_type(Thread *self, Class *referrer, uint32_t type_index);
MUST_CHECK Object *resolve_string(Thread *self, DexUnit *unit, uint32_t string_index);

/* From this version of the class file on, only an initialiser may store to a final field. */
enum { STRICT_FINAL_VERSION = 53 };

typedef enum { FIELD_GET, FIELD_PUT } FieldAccess;

static inline bool opcode_is_static_access(Opcode opcode) {
    return opcode >= OP_SGET;
}

static inline FieldAccess opcode_field_access(Opcode opcode) {
    return opcode >= (opcode_is_static_access(opcode) ? OP_SPUT : OP_IPUT) ? FIELD_PUT : FIELD_GET;
}

/* Neither of these initialises a class. */
MUST_CHECK Field *resolve_field(Thread *self, const Method *referrer, uint32_t field_index, bool is_static,
                                FieldAccess access);

typedef enum { INVOKE_VIRTUAL, INVOKE_SUPER, INVOKE_DIRECT, INVOKE_STATIC, INVOKE_INTERFACE } InvokeKind;

static inline InvokeKind handle_invoke_kind(DexMethodHandleKind kind) {
    switch (kind) {
    case DEX_HANDLE_INVOKE_STATIC: return INVOKE_STATIC;
    case DEX_HANDLE_INVOKE_INSTANCE: return INVOKE_VIRTUAL;
    case DEX_HANDLE_INVOKE_INTERFACE: return INVOKE_INTERFACE;
    default: return INVOKE_DIRECT;
    }
}

static inline InvokeKind opcode_invoke_kind(Opcode opcode) {
    return (InvokeKind)(opcode - (opcode >= OP_INVOKE_VIRTUAL_RANGE ? OP_INVOKE_VIRTUAL_RANGE : OP_INVOKE_VIRTUAL));
}

MUST_CHECK Method *resolve_method(Thread *self, Class *referrer, uint32_t method_index, InvokeKind kind);
/* The same, for a method that no DEX file names. A NULL `referrer` may access anything. */
MUST_CHECK Method *resolve_named_method(Thread *self, Class *referrer, const Class *named, const char *name,
                                        const char *descriptor, InvokeKind kind);

/* Initialise the member's class, and then let later uses of the entry go straight through. */
MUST_CHECK bool resolve_initialize_field(Thread *self, DexUnit *unit, uint32_t field_index, const Field *field);
MUST_CHECK bool resolve_initialize_method(Thread *self, DexUnit *unit, uint32_t method_index, const Method *method);

/* Fills every slot of a JDK unit whose target is loaded already, so that children need not. It loads nothing. */
void resolve_loaded_entries(DexUnit *unit);

/* The method that a virtual or interface call of `method` runs on an instance of `class`. It collects only in throwing
 * IncompatibleClassChangeError. Calling the result throws if it is abstract. */
MUST_CHECK Method *method_select(Thread *self, const Class *class, Method *method);

/* Quiet resolution, for the compiler. These load nothing, fill no slot, and never collect or throw. They give NULL
 * unless resolving would succeed with the classes that are loaded now. */

Class *resolve_type_quietly(const Class *referrer, uint32_t type_index);
Field *resolve_field_quietly(const Method *referrer, uint32_t field_index, bool is_static, FieldAccess access);
/* `named` gets the class through which the method is named. */
Method *resolve_method_quietly(Class *referrer, uint32_t method_index, InvokeKind kind, Class **named);
Method *method_select_quietly(const Class *class, Method *method);
/* `method` is virtual, and `class` has it. */
uint32_t method_vtable_index_in(const Class *class, const Method *method);

/* Access (access.c) */

/* Never collects. */
bool class_can_access(const Class *referrer, const Class *class);
/* These throw IllegalAccessError. */
MUST_CHECK bool class_check_access(Thread *self, const Class *referrer, const Class *class);
MUST_CHECK bool class_check_supertype_access(Thread *self, const Class *class, const Class *supertype);
/* `named` is the class through which the member of `declaring` was named. It throws only an error of the VM itself,
 * met while loading a nest host, and then returns false. With a NULL `self` it loads nothing, and in doubt says no. */
bool member_is_accessible(Thread *self, Class *referrer, const Class *named, Class *declaring, uint32_t access_flags);
/* The class itself if its claim does not hold. */
MUST_CHECK Class *class_nest_host(Thread *self, Class *class);
