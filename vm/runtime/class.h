/* Classes and their members. A class is laid out, with its tables, when it is defined; after that only its state and
 * `array_class` change. A Class * is good while its mirror is alive. Names are in modified UTF-8. */
#pragma once

#include "base/buffer.h"
#include "dex/dex_file.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

struct Field {
    Class *class;
    const char *name;
    const char *descriptor;
    uint32_t offset_bytes : 28; /* into an instance, or for a static field into the class's mirror */
    bool is_stable : 1;         /* it is constant once it is not zero, and so are the elements of its array */
    bool is_rewritten : 1;      /* it may change at any time, even if it is final or stable */
    bool is_set_at_launch : 1;  /* likewise, but only before an app starts */
    bool has_known_stores : 1;  /* the compiler has looked for code that rewrites it: see build/constants.c */
    uint16_t field_index;       /* in the class's DEX file */
    uint16_t access_flags;
};

/* How a method runs. */
typedef enum __attribute__((packed)) {
    METHOD_IS_BYTECODE,
    METHOD_IS_OBJECT_CONSTRUCTOR, /* bytecode that does nothing, unless the object needs finalising */
    METHOD_IS_DIRECT_NATIVE,      /* a C function of the VM: see natives.h */
    METHOD_IS_JNI,
    METHOD_IS_COMPILED, /* machine code at entry_point */
    METHOD_IS_PROFILED, /* bytecode that the interpreter counts: see interp/profiling.h */
    METHOD_IS_ABSTRACT,
    METHOD_IS_CONFLICT, /* in a vtable: a copy of one of two conflicting defaults; native_index is the other's id */
} MethodKind;

#define NO_VTABLE_INDEX UINT16_MAX

struct Method {
    const void *entry_point;      /* where compiled code calls it: see arch/x86_64/bridges.h */
    const uint16_t *instructions; /* NULL if it has no code item */
    DexUnit *unit;
    Class *class;
    const char *name;
    uint32_t access_flags; /* DEX's: see method_modifiers */
    uint32_t name_hash;
    union {
        uint32_t native_index;       /* a direct native's row, or a JNI method's number, below jni_method_count */
        uint32_t ahead_of_time_code; /* of bytecode: the distance of its valid entry from CODE_BASE, or 0 */
    };
    uint32_t call_shape;     /* for the bridges: see bridges_call_shape */
    uint32_t frame_bytes;    /* of its Frame */
    uint16_t register_count; /* the arguments are the last ones */
    uint16_t argument_words; /* the receiver included */
    uint16_t vtable_index;   /* for an interface's method, its place in an InterfaceEntry's table */
    uint16_t method_index;   /* in the class's DEX file */
    MethodKind kind;
    bool is_caller_sensitive : 1;
    bool forces_inlining : 1;
    bool forbids_inlining : 1;
    bool is_hidden;     /* left out of stack traces */
    bool is_overridden; /* see code/assumptions.h */
};

typedef struct {
    Class *interface;
    const uint16_t *vtable_indexes; /* by the interface method's own vtable_index; NULL in an interface's entries */
} InterfaceEntry;

typedef enum __attribute__((packed)) {
    CLASS_STATE_DEFINED,
    CLASS_STATE_VERIFIED, /* "linked", in the specification's words */
    CLASS_STATE_INITIALIZING,
    CLASS_STATE_FAILED,
    CLASS_STATE_INITIALIZED,
} ClassState;

/* A display has a class's first ancestors by depth, and at its end the class itself. A value of class C is a T if
 * C.display[T.display_index] is T. Unless that index is DISPLAY_SELF, it is one only then. */
enum { DISPLAY_SELF = 7 };

struct Class {
    ObjectLayout layout; /* first: an object's header names this */
    ClassState state;
    bool can_allocate; /* initialised, and neither abstract nor an array */
    bool has_finalizer;
    bool is_hidden;
    bool is_sealed;
    bool is_from_jdk;         /* from the boot odex */
    bool skips_verification;  /* trusted, or verified ahead of time */
    bool skips_access_checks; /* a reflection accessor */
    bool stores_finals_late;  /* outside a constructor, so its stores to them must each be checked */
    bool declares_defaults;   /* an interface with a method that is neither abstract nor static */
    bool has_subclass;        /* for these two, see code/assumptions.h */
    bool has_new_targets;
    uint8_t display_index;  /* its depth; DISPLAY_SELF if deeper, or an interface, an array or a primitive */
    uint32_t access_flags;  /* the class file's own; an inner class's modifiers are in its attributes */
    uint16_t depth;         /* how many superclasses it has */
    uint16_t vtable_count;  /* for an interface, how many of its own methods are virtual */
    Class **ancestors;      /* Object first, itself at [depth] */
    InterfaceEntry *itable; /* every interface that it implements, supertypes before subtypes */
    uint32_t itable_count;
    uint32_t interface_count;
    MetadataId display[DISPLAY_SELF + 1];
    Class **interfaces; /* those that it names, in order */
    Class *super;       /* Object for interfaces and arrays; NULL for Object and primitives */
    Class *component;   /* of an array */
    Class *array_class; /* NULL until needed */

    const char *descriptor; /* a hidden class's ends in "+0x...;" */
    Loader *loader;
    ClassGroup *group;
    Package *package; /* an array has its element's; a primitive has java/lang */
    DexUnit *unit;    /* NULL for arrays and primitives */
    const DexClassDef *definition;
    Field *fields; /* in DEX order: statics first */
    Method *methods;
    uint32_t field_count, method_count;
    uint32_t fields_end_bytes;    /* where a subclass's fields may start */
    MetadataId implementor;       /* see class_sole_implementor */
    Class *nest_host;             /* NULL until needed */
    uint32_t initializing_thread; /* its lock_id */
    Ref failure;                  /* why it is CLASS_STATE_FAILED */
    MetadataId vtable[];
};

static inline Class *object_class(const Object *object) {
    return (Class *)object_layout(object);
}

static inline Object *class_mirror(const Class *class) {
    return ref_decode_nonnull(class->layout.mirror);
}

/* `mirror` is not null. */
static inline Class *class_of_mirror(const Object *mirror) {
    return metadata_at(((const Mirror *)mirror)->described);
}

static inline bool class_is_interface(const Class *class) {
    return class->access_flags & ACC_INTERFACE;
}

static inline bool class_is_array(const Class *class) {
    return class->component != NULL;
}

static inline bool class_is_primitive(const Class *class) {
    return !type_is_reference(class->descriptor[0]);
}

/* The class itself if it is no array. */
static inline Class *class_element(const Class *class) {
    while (class->component) class = class->component;
    return (Class *)class;
}

/* By superclasses alone. */
static inline bool class_is_subclass(const Class *class, const Class *ancestor) {
    return class->depth >= ancestor->depth && class->ancestors[ancestor->depth] == ancestor;
}

static inline const InterfaceEntry *class_find_interface(const Class *class, const Class *interface) {
    for (uint32_t i = 0; i < class->itable_count; i++) {
        if (class->itable[i].interface == interface) return &class->itable[i];
    }
    return NULL;
}

/* Whether a value of `class` can be stored in a variable of `target`. */
static inline bool class_is_assignable(const Class *class, const Class *target) {
    while (class->component && target->component) {
        class = class->component;
        target = target->component;
    }
    if (class == target) return true;
    return class_is_interface(target) ? class_find_interface(class, target) != NULL : class_is_subclass(class, target);
}

/* False for null. */
static inline bool object_is_instance(const Object *object, const Class *class) {
    return object && (object_class(object) == class || class_is_assignable(object_class(object), class));
}

static inline Method *class_vtable_method(const Class *class, uint32_t vtable_index) {
    return metadata_at(class->vtable[vtable_index]);
}

static inline bool method_is_static(const Method *method) {
    return method->access_flags & ACC_STATIC;
}

static inline bool field_is_static(const Field *field) {
    return field->access_flags & ACC_STATIC;
}

/* Linking and initialisation (class_linking.c, class_initialization.c). These may collect. */

/* Runs the verifier on this class alone, whatever its state. */
MUST_CHECK bool class_verify(Thread *self, const Class *class);
/* Verifies the class and its supertypes. */
MUST_CHECK bool class_link(Thread *self, Class *class);
MUST_CHECK bool class_initialize_slowly(Thread *self, Class *class);

static inline bool class_is_initialized(const Class *class) {
    return __atomic_load_n(&class->state, __ATOMIC_ACQUIRE) == CLASS_STATE_INITIALIZED;
}

/* Succeeds at once on the thread that is initialising the class. */
static inline MUST_CHECK bool class_initialize(Thread *self, Class *class) {
    return class_is_initialized(class) || class_initialize_slowly(self, class);
}

/* If set, it is told before each class's initialiser runs, and again when that has ended. */
extern void (*class_initialization_observer)(Thread *self, Class *class, bool has_ended);

/* Members (members.c). None of these collects or throws. A descriptor is as in a class file, such as "(II)V". */

/* A NULL descriptor matches any. */
Field *class_find_declared_field(const Class *class, const char *name, const char *descriptor);
Method *class_find_declared_method(const Class *class, const char *name, const char *descriptor);
/* Search supertypes too, as resolution does. A signature-polymorphic method is found under any descriptor. */
Field *class_find_field(const Class *class, const char *name, const char *descriptor);
Method *class_find_method(const Class *class, const char *name, const char *descriptor);
/* The member that the class declares under an index of its DEX file, or NULL. */
Field *class_field_by_index(const Class *class, uint32_t field_index);
Method *class_method_by_index(const Class *class, uint32_t method_index);

/* For a known field that is not injected (known.c). */
Field *known_field(KnownField field);

const DexFile *class_dex(const Class *class);
uint32_t method_proto_index(const Method *method);
/* The return type and then each parameter's, a character each, with 'L' for any reference. */
const char *method_shorty(const Method *method);
/* NULL for a method that is not run as bytecode. */
const DexCode *method_code(const Method *method);
/* As the class file had them. */
uint32_t method_modifiers(const Method *method);
bool method_is_signature_polymorphic(const Method *method);
/* Whether it is part of reflection or of a method handle, and so never counts as a caller. */
bool method_only_forwards_calls(const Method *method);
/* The source line at an offset in code units: -1 if unknown, -2 in a native method. */
int32_t method_line_number(const Method *method, uint32_t pc_units);

/* Names (names.c), for messages and reflection. Each result is allocated in `arena`. */

/* As Class.getName has it: "int", "[I", "java.lang.String", "Main$$Lambda$1/0x...". */
char *class_name(Arena *arena, const Class *class);
/* As source code has it: "java.lang.String[]". */
char *type_source_name(Arena *arena, const char *descriptor);
char *method_descriptor(Arena *arena, const Method *method);
/* As HotSpot's messages have it: "void Main.run(int, java.lang.String[])". */
char *method_full_name(Arena *arena, const Method *method);
/* The same, for a method that may not exist. */
char *method_reference_name(Arena *arena, const char *owner, const char *name, const char *descriptor);
/* "'app'", "'bootstrap'", "MyLoader @1b6d3586". */
char *loader_name(Arena *arena, const Loader *loader);
/* "A and B are in unnamed module of loader 'app'", or a clause for each. */
char *classes_whereabouts(Arena *arena, const Class *first, const Class *second);
