/* What this process has loaded and linked for the built-in loaders, in order: the work that an app image would save. */
#pragma once

#include "base/hash_table.h"
#include "base/vector.h"
#include "runtime/types.h"

typedef enum { LINKED_CLASS, LINKED_STRING, LINKED_CALL_SITE } LinkEventKind;

typedef struct {
    LinkEventKind kind;
    uint32_t index; /* of a string or a call site */
    union {
        const Class *class; /* it may be an array */
        const DexUnit *unit;
        const Method *caller;
    };
} LinkEvent;

typedef struct {
    bool is_on;
    VECTOR(LinkEvent) events; /* under the runtime lock. What they name is never unloaded */
    HashTable interned;       /* likewise: the hashes of the first strings that String.intern has added */
} LinkLog;

extern LinkLog link_log;

/* These take the lock. */
void link_log_class(const Class *class);
void link_log_string(const DexUnit *unit, uint32_t string_index);
void link_log_call_site(const Method *caller, uint32_t call_site_index);
void link_log_interning(uint32_t hash);

/* The caller holds the lock. */
bool link_log_has_interned(uint32_t hash);
