/* Assembles a method's code from text, which may be as ill-typed as a test likes. Statements end at '|'.
 *
 *   iget v0 v1 LA;.x:I                    operands in the order of their roles, with spaces between them
 *   invoke-static v0 v1 LA;.f:(II)V       a range is written the same way; invoke-polymorphic adds a proto
 *   if-eqz v0 :a | ... | :a               a label is one letter; a target may also be a numeric offset
 *   .catch :a :b :c LE;                   from, to, handler and type; with no type it catches everything
 *   .units 0x100 1 0 0 3 0                raw code units */
#pragma once

#include "dex/writer.h"

/* Sets the instructions and tries of `code`, in `arena`. */
void assemble(DexWriter *writer, const char *text, Arena *arena, DexCodeSpec *code);
/* For "LA;.x:I" or "LA;.f:(II)V". */
uint32_t assemble_member(DexWriter *writer, const char *text, Arena *arena);
