#include "base/hash_table.h"

#include "base/memory.h"

#include <string.h>

static uint64_t mix(uint64_t state, uint64_t word) {
    __uint128_t product = (__uint128_t)(state ^ word) * 0x9e3779b97f4a7c15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint32_t hash_bytes(const void *bytes, size_t size_bytes) {
    const uint8_t *at = bytes;
    uint64_t state = mix(0x2545f4914f6cdd1d, size_bytes);
    uint64_t word = 0;
    if (size_bytes < sizeof word) {
        for (size_t i = 0; i < size_bytes; i++) word = word << 8 | at[i];
    } else {
        const uint8_t *last = at + size_bytes - sizeof word;
        for (; at < last; at += sizeof word) {
            memcpy(&word, at, sizeof word);
            state = mix(state, word);
        }
        memcpy(&word, last, sizeof word); /* may overlap the word before */
    }
    return (uint32_t)mix(state, word);
}

uint32_t hash_text(const char *text) {
    return hash_bytes(text, strlen(text));
}

static void place(HashTable *table, HashBucket bucket) {
    uint32_t mask = table->capacity - 1;
    uint32_t index = bucket.hash & mask;
    while (table->buckets[index].entry) index = (index + 1) & mask;
    table->buckets[index] = bucket;
}

void hash_table_reserve(HashTable *table, Arena *arena, uint32_t count) {
    if (count <= table->capacity / 4 * 3) return;
    HashTable old = *table;
    while (count > table->capacity / 4 * 3) table->capacity = MAX(table->capacity * 2, 8);
    table->buckets =
        arena ? ARENA_ARRAY(arena, HashBucket, table->capacity) : memory_allocate(table->capacity, sizeof(HashBucket));
    HASH_TABLE_FOR_EACH (bucket, &old) place(table, *bucket);
    if (!arena) free(old.buckets);
}

void hash_table_add(HashTable *table, Arena *arena, uint32_t hash, void *entry) {
    hash_table_reserve(table, arena, table->count + 1);
    place(table, (HashBucket){entry, hash});
    table->count++;
}

void hash_table_remove(HashTable *table, uint32_t hash, const void *entry) {
    if (!table->count) return;
    uint32_t mask = table->capacity - 1;
    uint32_t index = hash & mask;
    for (; table->buckets[index].entry != entry; index = (index + 1) & mask) {
        if (!table->buckets[index].entry) return;
    }
    table->buckets[index].entry = NULL;
    table->count--;
    /* Entries that probed past the gap must be placed again. */
    for (index = (index + 1) & mask; table->buckets[index].entry; index = (index + 1) & mask) {
        HashBucket displaced = table->buckets[index];
        table->buckets[index].entry = NULL;
        place(table, displaced);
    }
}

void hash_table_free(HashTable *table) {
    free(table->buckets);
    *table = (HashTable){0};
}
