/* The life of just-in-time code, which belongs to one process.
 *
 * Its roots are strong in a young collection and while a frame runs it. Otherwise they are weak, and the code goes when
 * one of them dies. Retired code is freed by the next collection that looks and finds no frame of it. */
#pragma once

#include "gc/embedder.h"
#include "runtime/code/record.h"

/* The caller holds the runtime lock, or has stopped the world. */

/* Takes over the draft's roots. Returns NULL if there is no room. */
const Code *jit_code_add(const CodeDraft *draft, Bytes record);
/* Returns false if it was retired already. */
bool jit_code_retire(const Code *code);
/* Zeroed slots in metadata. */
Ref *code_roots_take(uint32_t count);
void code_roots_return(Ref *roots, uint32_t count);

/* For the collector: see gc/embedder.h. */

void jit_code_visit_roots(RootSet set, RootVisitor *visit, void *context);
/* While marking, for code that a frame runs. It visits copies of the slots. */
void jit_code_keep_alive(const Code *code, RootVisitor *visit, void *context);
void jit_code_sweep(bool young_only, WeakVisitor *find_live, void *context);
void jit_code_finish_collection(void);
/* Retires and frees all of it. No frame runs any. */
void jit_code_discard(void);
