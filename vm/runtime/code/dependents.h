/* Which code rests on which assumption. The caller holds the runtime lock. */
#pragma once

#include "runtime/code/record.h"

/* An assumption in one word: its subject's MetadataId, whose low bits are free, plus its kind. */
typedef int32_t AssumptionKey;

static inline AssumptionKey assumption_key(Assumption assumption) {
    _Static_assert(ASSUME_SAME_VALUE < _Alignof(Field), "a kind fits in the low bits");
    return metadata_id(assumption.class) + assumption.kind; /* or the method or field that lies in its place */
}

typedef VECTOR(const Code *) Codes;

/* Each appends the code that may still run and rests on the assumption. */
void layers_find_dependents(AssumptionKey key, Codes *found);
void jit_code_find_dependents(AssumptionKey key, Codes *found);

/* The world is stopped, unless there are none. It sorts them. */
void codes_invalidate(Codes *codes);

/* For a layer that is mapped later: an assumption about something that cannot be unloaded has broken. */
void layers_note_broken(AssumptionKey key);
/* Adds a record to the layer that is being collected, or returns NULL. */
const Code *layers_add(const CodeDraft *draft, Bytes record);
void layers_discard(void);
