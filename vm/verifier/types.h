/* What a register may hold, and how two such types merge where paths meet. No class is ever loaded here.
 *
 *                               CONFLICT
 *        /       /       /         |          \        \          \
 *      INT    FLOAT   LONG      DOUBLE   {A, B, ...}  HIGH_HALF  each uninitialised type
 *        \     /        \        /         /     \
 *       CONSTANT      WIDE_CONSTANT       A       B
 *            \_______________ ZERO ______/_______/
 *
 * Two different classes merge to the set of both, so that only a use has to ask about the hierarchy. A coarse table
 * has REFERENCE in place of all classes, sets and uninitialised types, which is all that the collector needs.
 *
 * ART narrows a register that has passed an instance-of, unless that would widen it. Telling which takes the hierarchy,
 * so here the register becomes a *narrowed* type, which is both what it was and what was tested for. */
#pragma once

#include "base/hash_table.h"
#include "base/vector.h"
#include "verifier/verifier.h"

typedef uint32_t Type;

enum {
    TYPE_CONFLICT, /* also a register that was never written */
    TYPE_ZERO,     /* the constant that is an int, a float and null */
    TYPE_CONSTANT,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_WIDE_CONSTANT, /* the wide types are in a pair's first register, and HIGH_HALF in its second */
    TYPE_LONG,
    TYPE_DOUBLE,
    TYPE_HIGH_HALF,
    TYPE_REFERENCE,
    TYPE_FIRST_RECORD,                 /* classes, arrays and sets are numbered from here */
    TYPE_UNINITIALIZED_THIS = 1 << 30, /* a constructor's receiver */
    TYPE_FIRST_UNINITIALIZED,          /* plus the pc of the new-instance */
};

typedef struct SetChain SetChain;

/* A class, an array, or a set of those. */
typedef struct {
    Type type;
    uint32_t member_count;
    const Type *members;    /* ascending, unless it has a chain; a class or an array is its own only member */
    const char *descriptor; /* NULL for a set */
    Type wider, tested;     /* the two that a narrowed type is, else TYPE_CONFLICT. It has the descriptor of `tested` */
    VerifierClass *class;   /* once it has been loaded */
    bool is_superclass;     /* of the class being verified */
    SetChain *chain;        /* of a large set: the one whose first members are its own */
} TypeRecord;

/* Interns the types of one class's methods. Set the first four fields and zero the rest. */
typedef struct {
    const DexFile *dex;
    bool is_coarse;
    bool is_foreign;    /* the class is from Android's tools, so ART's rules hold where the JVM's differ */
    int64_t steps_left; /* all work on the class is charged here, and gives up once it is negative */
    Arena arena;
    VECTOR(TypeRecord *) records;
    HashTable names, sets, narrowings;
    VECTOR(Type) scratch;
    struct {
        uint32_t type_index;
        Type type;
    } recent[128];
} TypeTable;

void type_table_free(TypeTable *table);

/* The descriptor outlives the table. Types narrower than int are TYPE_INT, and void is TYPE_CONFLICT. */
Type type_of_descriptor(TypeTable *table, const char *descriptor);
Type type_of_index(TypeTable *table, uint32_t type_index);
Type type_merge(TypeTable *table, Type one, Type other);
/* What a register of that type holds once it is known to be an instance of the class or array `tested`. */
Type type_narrow(TypeTable *table, Type type, Type tested);
/* What loading an element gives: TYPE_CONFLICT unless it is an array, and TYPE_ZERO for null. */
Type type_element(TypeTable *table, Type array);
/* For messages. */
const char *type_describe(TypeTable *table, Type type);

/* Returns false once the work has passed its limit. */
static inline bool type_table_charge(TypeTable *table, size_t steps) {
    table->steps_left -= (int64_t)steps;
    return table->steps_left >= 0;
}

static inline bool type_is_wide(Type type) {
    return type >= TYPE_WIDE_CONSTANT && type <= TYPE_DOUBLE;
}

static inline bool type_is_uninitialized(Type type) {
    return type >= TYPE_UNINITIALIZED_THIS;
}

static inline bool type_has_record(Type type) {
    return type >= TYPE_FIRST_RECORD && !type_is_uninitialized(type);
}

static inline TypeRecord *type_record(const TypeTable *table, Type type) {
    ASSERT(type_has_record(type));
    return table->records.items[type - TYPE_FIRST_RECORD];
}

/* Whether a register of this type can be read as an operand. For a wide one, look at the next register too. */
static inline bool type_fits_operand(Type type, OperandType operand) {
    bool is_constant = type == TYPE_ZERO || type == TYPE_CONSTANT;
    switch (operand) {
    case OPERAND_INT: return is_constant || type == TYPE_INT;
    case OPERAND_FLOAT: return is_constant || type == TYPE_FLOAT;
    case OPERAND_NARROW: return is_constant || type == TYPE_INT || type == TYPE_FLOAT;
    case OPERAND_REF: return type == TYPE_ZERO || type >= TYPE_REFERENCE;
    case OPERAND_INT_OR_REF: return is_constant || type == TYPE_INT || type >= TYPE_REFERENCE;
    case OPERAND_LONG: return type == TYPE_WIDE_CONSTANT || type == TYPE_LONG;
    case OPERAND_DOUBLE: return type == TYPE_WIDE_CONSTANT || type == TYPE_DOUBLE;
    case OPERAND_WIDE: return type_is_wide(type);
    }
    return false;
}
