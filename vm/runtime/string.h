/* java.lang.String, from C. Text is modified UTF-8, as in class files and JNI, and a byte that is not stands for
 * itself. Those that return an object may collect and throw. */
#pragma once

#include "base/hash_table.h"
#include "gc/embedder.h"
#include "runtime/thread.h"

MUST_CHECK Object *string_from_utf8(Thread *self, const char *text);
/* `units` is not in the heap. */
MUST_CHECK Object *string_from_utf16(Thread *self, const uint16_t *units, size_t count);
MUST_CHECK Object *string_array_from_utf8(Thread *self, const char *const *texts, size_t count);
Object *string_array_new(Thread *self, const char *const *texts, size_t count,
                         Object *(*decode)(Thread *, const char *));
MUST_CHECK Object *string_intern_utf8(Thread *self, const char *text);
/* The interned string if there is one, and otherwise a new one that is not interned. */
MUST_CHECK Object *string_share_utf8(Thread *self, const char *text);
/* Never collects. */
Object *string_intern(Object *string);

int32_t string_length(const Object *string);
/* The range is in bounds. */
void string_copy_utf16(const Object *string, int32_t start, int32_t count, uint16_t *units);
/* Modified UTF-8, in `arena`. NULL for a null string. */
char *string_to_utf8(Arena *arena, const Object *string);

/* For the collector. */
void interned_strings_sweep(bool young_only, WeakVisitor *visit, void *context);
void interned_strings_finish_collection(void);
/* Once they are all in an image: moves this process's strings to a table in the metadata. */
void interned_strings_freeze(HashTable *table);
/* Whether this process has interned a string with the same contents as one in such a table. */
bool interned_strings_overlap(const HashTable *table);
/* The hash under which this text would be interned. */
uint32_t interned_strings_hash(const char *text);
/* For each string that this process has interned, and no image has. It has only one thread. */
void interned_strings_visit_hashes(void (*visit)(uint32_t hash));
/* For vm_discard. */
void interned_strings_discard(void);
