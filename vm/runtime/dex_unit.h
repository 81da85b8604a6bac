/* A DEX file as one loader has it, with a slot for what each pool entry has resolved to. Bytecode is never patched:
 * the interpreter looks here, and calls runtime/resolve.h when it finds 0. Slots are written once.
 *
 * The classes of one file share slots, so access is checked only for the first class to use an entry. A file with
 * several classes is therefore the JDK's, or has had all its accesses checked ahead of time. */
#pragma once

#include "dex/dex_file.h"
#include "dex/odex.h"
#include "runtime/types.h"

typedef struct DynamicLink DynamicLink;
typedef struct FailedType FailedType;

/* Filled once the field's class is initialised. */
typedef struct {
    Ref holder;                /* that class's mirror */
    InstanceFieldSlot offsets; /* into it */
} StaticFieldSlot;

/* A method slot is a Method's MetadataId, with these bits added. */
enum {
    METHOD_SLOT_READY_STATIC = 1, /* static, and its class is initialised */
    METHOD_SLOT_INSTANCE = 2,
    METHOD_SLOT_INTERFACE = 4, /* named through an interface, and dispatched by the itable */
    METHOD_SLOT_BITS = 7,
};

struct DexUnit {
    InstanceFieldSlot *instance_fields; /* by field index; put_offset stays 0 if a store needs more than a move */
    uint16_t *vtable_indexes;           /* by method index; the index plus 1 */
    MetadataId *methods;
    MetadataId *types;
    StaticFieldSlot *static_fields;
    MetadataId *fields;
    Ref *strings;
    DynamicLink **call_sites;
    DynamicLink **polymorphic_calls; /* by proto index: a list, by method index */
    Ref *method_types;               /* by proto index */
    Ref *method_handles;
    FailedType *failed_types; /* a list, under the runtime lock */
    Loader *loader;
    ClassGroup *group;
    const char *origin; /* the module or class-path entry that it came from, or NULL */
    Bytes class_file;   /* if this process translated it, and it is not hidden; for the messages of exceptions */
    DexFile dex;
};

/* The file's bytes last as long as the group. The caller holds the runtime lock. */
DexUnit *dex_unit_new(Loader *loader, ClassGroup *group, const DexFile *dex);
/* The same for a file of an odex that is mapped privately and writable. Its resolved tables are used in place. */
DexUnit *dex_unit_from_odex(Loader *loader, const Odex *odex, uint32_t dex_number);
