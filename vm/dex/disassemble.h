/* Code as text, much as smali has it, for messages and debugging. The instructions need not have been verified. */
#pragma once

#include "dex/dex_file.h"

/* Appends such as "iget v0, v1, La/B;->count:I" for a `pc` within the code. Returns the size in units, or 0 if no
 * whole instruction is there. */
uint32_t disassemble_instruction(const DexFile *file, const DexCode *code, uint32_t pc, Buffer *text);
/* Appends what an index stands for, such as "La/B;->size()I". */
void disassemble_reference(const DexFile *file, DexPool pool, uint32_t index, Buffer *text);
