/* A method's bytecode as an array of instructions, in which every branch and exception range is an index into the
 * array, every local is in range and every constant is of the kind that its instruction needs. Faults are ERROR_VERIFY.
 */
#pragma once

#include "classfile/class_file.h"
#include "classfile/signature.h"

typedef enum {
#define BYTECODE(value, name, ...) JVM_##name = (value),
#include "classfile/bytecodes.def"
#undef BYTECODE
    JVM_OPCODE_COUNT
} JvmOpcode;

typedef enum {
    DO_PUSH,
    DO_LDC,
    DO_LOAD,
    DO_STORE,
    DO_INCREMENT,
    DO_SHUFFLE,
    DO_COMPUTE,
    DO_ARRAY_LOAD,
    DO_ARRAY_STORE,
    DO_GET_FIELD,
    DO_PUT_FIELD,
    DO_INVOKE,
    DO_NEW,
    DO_NEW_ARRAY,
    DO_NEW_MULTI_ARRAY,
    DO_FILL_NEW_ARRAY, /* no bytecode's: see array_literals.c */
    DO_CAST,
    DO_INSTANCE_OF,
    DO_IF,   /* this and the rest end a block */
    DO_GOTO, /* this and the rest never go on to the next instruction */
    DO_JSR,
    DO_RET,
    DO_SWITCH,
    DO_RETURN,
    DO_THROW,
} Action;

typedef struct {
    uint8_t action, operand_form;
    int8_t implied;
    uint8_t dex_opcode;
    char takes[5], gives[7];
} BytecodeInfo;

extern const BytecodeInfo bytecode_info[JVM_OPCODE_COUNT];

typedef struct {
    int32_t key;
    uint32_t target;
} SwitchCase;

typedef struct {
    uint8_t opcode, action;
    /* What the dataflow has learnt. */
    bool is_on_booleans : 1;     /* baload, bastore */
    bool is_in_range : 1;        /* ireturn: the value fits the return type */
    bool overwrites_nothing : 1; /* a store: the local had no usable value */
    bool is_on_plain_object : 1; /* checkcast: nothing was known of the operand but that it is an Object */
    uint16_t untouched_depth;    /* the slots of the stack below its operands */
    uint16_t pc, line;
    uint16_t index;    /* a local, or a constant */
    int32_t value;     /* a constant, an increment, newarray's element letter, or a count of dimensions or cases */
    uint32_t target;   /* a switch's default. For ret, the dataflow finds it. */
    SwitchCase *cases; /* in order of key */
} Bytecode;

/* Covers the instructions from `start` up to `end`. */
typedef struct {
    uint32_t start, end, handler;
    uint16_t catch_type;
} ExceptionRange;

/* A class has a budget of steps, which bounds the time and memory that it can take. No compiler's output comes near. */
enum { BASE_STEPS = 1 << 28, STEPS_PER_CLASS_FILE_BYTE = 256, STEPS_PER_BYTE_ALLOCATED = 4 };

typedef struct {
    const ClassFile *file;
    const ClassFileMethod *method;
    Arena *arena;
    Error *error;
    int64_t *steps_left;
    VECTOR(Bytecode) code;
    VECTOR(ExceptionRange) ranges; /* in order of priority */
    uint32_t argument_words;       /* with the receiver */
    uint32_t local_count;          /* as far as the code uses them */
    bool has_subroutines;
} MethodBody;

/* `body` has its first five fields set and the rest zero. */
MUST_CHECK bool bytecode_decode(MethodBody *body);
/* Gives each jsr a copy of its subroutine, so that each ret has one place to return to: the instruction after a jsr. */
MUST_CHECK bool bytecode_copy_subroutines(MethodBody *body);

/* Sets the error and returns false. `at` may be NULL. */
COLD bool bytecode_reject(const MethodBody *body, const Bytecode *at, const char *cause);

/* Counts work against the budget. */
MUST_CHECK static inline bool bytecode_spend(MethodBody *body, uint64_t steps) {
    *body->steps_left -= (int64_t)steps;
    return *body->steps_left >= 0 || bytecode_reject(body, NULL, "Method is too complex for roe to translate");
}

static inline bool bytecode_falls_through(const Bytecode *bytecode) {
    return bytecode->action < DO_GOTO;
}

/* Whether `target` comes from the class file. */
static inline bool bytecode_has_target(const Bytecode *bytecode) {
    return bytecode->action >= DO_IF && bytecode->action <= DO_SWITCH && bytecode->action != DO_RET;
}

static inline uint32_t bytecode_case_count(const Bytecode *bytecode) {
    return bytecode->action == DO_SWITCH ? (uint32_t)bytecode->value : 0;
}

/* The descriptor of what ldc gives for a constant. Its class matters only for a dynamic one. */
const char *bytecode_constant_type(const Constant *constant);
