/* A set of entries, found by a hash and a comparison that the caller supplies. A zeroed table is empty.
 * It stores no function pointer, so one over a metadata arena can be part of an image. It is not thread-safe. */
#pragma once

#include "base/arena.h"

typedef struct {
    void *entry; /* NULL in an empty bucket */
    uint32_t hash;
} HashBucket;

typedef struct {
    HashBucket *buckets;
    uint32_t count, capacity; /* the capacity is 0 or a power of two */
} HashTable;

typedef bool HashMatch(const void *entry, const void *key);

/* Stable across processes and builds: hashes are stored in files. */
uint32_t hash_bytes(const void *bytes, size_t size_bytes);
uint32_t hash_text(const char *text);

static inline uint32_t hash_word(uint64_t word) {
    return (uint32_t)(word * 0x9e3779b97f4a7c15 >> 32);
}

static inline void *hash_table_find(const HashTable *table, uint32_t hash, HashMatch *matches, const void *key) {
    if (!table->count) return NULL;
    for (uint32_t index = hash;; index++) {
        const HashBucket *bucket = &table->buckets[index & (table->capacity - 1)];
        if (!bucket->entry || (bucket->hash == hash && matches(bucket->entry, key))) return bucket->entry;
    }
}

/* The entry is not there yet. `arena` is NULL for malloc, and the same in every call for one table. */
void hash_table_add(HashTable *table, Arena *arena, uint32_t hash, void *entry);
/* Makes room for `count` entries in all. Do this before copying from another table: its order would otherwise pile
 * the entries up in the small table that they first meet. */
void hash_table_reserve(HashTable *table, Arena *arena, uint32_t count);
/* Does nothing if that very entry is absent. */
void hash_table_remove(HashTable *table, uint32_t hash, const void *entry);
/* For a table over malloc. */
void hash_table_free(HashTable *table);

/* `bucket` points to each full bucket in turn. The loop must not add or remove. */
#define HASH_TABLE_FOR_EACH(bucket, table)                                                                         \
    for (HashBucket *bucket = (table)->buckets; bucket && bucket < (table)->buckets + (table)->capacity; bucket++) \
        if (bucket->entry)
