/* Writes the class of one call site as DEX, and defines it as a hidden class beside the site's own. Nothing verifies
 * the code. A method's registers are
 *
 *     | scratch: at least 6 | locals | parameters |
 *
 * Any register may be named anywhere: one that an instruction cannot reach goes through the scratch registers, so a
 * value that is left in those lasts only until the next instruction has read it. */
#pragma once

#include "dex/instruction.h"
#include "dex/writer.h"
#include "runtime/sites/site.h"

enum {
    SITE_MAX_WORDS = 250, /* of a method type; near the JVM's 255, the library has limits of its own */
    SITE_SCRATCH = 0,
};

typedef enum {
#define LIBRARY_METHOD(method, class, name, descriptor) LIBRARY_##method,
#include "libcore/jdk17/sites.def"
} LibraryMethod;

/* An entry that is filled in when the class is defined, so that its loader is asked for nothing. */
typedef struct {
    const char *descriptor;
    const Class *class; /* NULL for one of the boot loader's */
} SiteBinding;

typedef struct {
    const Site *site;
    DexWriter *writer;
    const char *descriptor;
    uint32_t type_id;
    bool is_lambda; /* it is in its host's nest and has that access; any other class may access everything */
    VECTOR(uint32_t) interface_ids, interface_method_ids;
    VECTOR(DexMemberSpec) fields, methods;
    VECTOR(SiteBinding) bindings;
    VECTOR(const char *) texts;

    /* The method that is being written. */
    DexCodeSpec *code;
    VECTOR(uint16_t) units;
    uint32_t next_local;
    uint32_t *parameters; /* the register of each, after that of the receiver if there is one */
} SiteClass;

/* The class is named after the host, with `suffix` added. site_class_define must follow. */
SiteClass site_class_begin(const Site *site, const char *suffix);
/* NULL if that fails, perhaps with an exception pending. May collect. */
MUST_CHECK Class *site_class_define(SiteClass *class);
/* The method that site_adapter_begin began, or NULL. */
Method *site_class_adapter(const Class *class);
/* May collect. */
MUST_CHECK bool site_class_resolve_entries(Thread *self, Class *class);

/* These give provisional ids. */
uint32_t site_type_id(SiteClass *class, const Class *type);
uint32_t site_library_type_id(SiteClass *class, const char *descriptor);
uint32_t site_field_id(SiteClass *class, uint32_t owner_id, const char *name, const char *descriptor);

/* A method lasts until the next begins. `call_words` is the most that it passes in one call, if that is over 6. */
void site_method_begin(SiteClass *class, uint32_t access_flags, const char *name, SiteType type, uint32_t local_words,
                       uint32_t call_words);
/* The static method that the site calls. Reflection does not show it. */
void site_adapter_begin(SiteClass *class, SiteType type, uint32_t local_words, uint32_t call_words);

/* A `type` is a character of a shorty. */

uint32_t site_local(SiteClass *class, char type);
void site_emit(SiteClass *class, Instruction instruction);
void site_emit_integer(SiteClass *class, uint32_t to, int32_t value);
/* The string is not interned. */
void site_emit_text(SiteClass *class, uint32_t to, const char *text);
/* `opcode` is OP_IGET or OP_IPUT, whatever the type. */
void site_emit_field(SiteClass *class, Opcode opcode, char type, uint32_t value, uint32_t object, uint32_t field_id);
void site_emit_return(SiteClass *class, char type, uint32_t value);
/* A forward branch, which goes to where site_land is then given the result. */
size_t site_emit_branch(SiteClass *class, Opcode opcode, uint32_t left, uint32_t right);
void site_land(SiteClass *class, size_t branch);

typedef struct {
    Opcode opcode; /* not a range form */
    uint32_t owner_id;
    const char *name, *descriptor;
    bool is_in_interface;
} SiteCallee;

/* `operands` has a register for the receiver and for each parameter. A result goes to the register `result`. */
void site_emit_call(SiteClass *class, SiteCallee callee, const uint32_t *operands, uint32_t result);
/* `type` takes the place of a `?` in the method's descriptor, with 'L' for String. */
void site_emit_library_call(SiteClass *class, LibraryMethod method, char type, const uint32_t *operands,
                            uint32_t result);
uint32_t site_library_owner_id(SiteClass *class, LibraryMethod method);

#define OPERANDS(...) ((const uint32_t[]){__VA_ARGS__})
