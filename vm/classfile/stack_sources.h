/* Finds which instruction pushed each slot of the operand stack.
 *
 * The result decides the wording of messages, so it is as rough as HotSpot's: instructions are visited in order, only
 * until the one of interest is reached, and a handler starts with no local written. */
#pragma once

#include "classfile/bytecode.h"

enum { NO_SOURCE = UINT32_MAX };

/* What holds before an instruction. */
typedef struct {
    bool is_reached;
    uint32_t depth;
    uint32_t *sources;       /* from the bottom: an instruction's index, or NO_SOURCE if paths disagree */
    uint64_t written_locals; /* a bit for each of the first 64 */
} StackSources;

/* One for each instruction of a body that the flow analysis accepts. */
const StackSources *stack_sources_find(const MethodBody *body, uint32_t wanted_index);
/* The slots that an instruction takes from the stack. */
uint32_t stack_sources_taken(const ClassFile *file, const Bytecode *bytecode);
