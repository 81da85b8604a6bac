/* The containers and readers of vm/base. */
#include "base/buffer.h"
#include "base/hash_table.h"
#include "base/metadata_space.h"
#include "tests/unit/support/unit.h"

static bool is_same(const void *entry, const void *key) {
    return entry == key;
}

START_TEST(hash_table_keeps_colliding_entries_across_removal) {
    static char entries[1000];
    HashTable table = {0};
    for (uint32_t i = 0; i < sizeof entries; i++) hash_table_add(&table, NULL, i % 7, &entries[i]);
    for (uint32_t i = 0; i < sizeof entries; i += 3) hash_table_remove(&table, i % 7, &entries[i]);
    for (uint32_t i = 0; i < sizeof entries; i++) {
        ck_assert_ptr_eq(hash_table_find(&table, i % 7, is_same, &entries[i]), i % 3 ? &entries[i] : NULL);
    }
    hash_table_free(&table);
}
END_TEST

START_TEST(reader_fails_for_good_after_a_short_read) {
    Reader reader = reader_over((Bytes){(const uint8_t *)"\x01\x02\x03", 3});
    ck_assert_uint_eq(reader_big_u16(&reader), 0x0102);
    ck_assert_uint_eq(reader_u16(&reader), 0);
    ck_assert_uint_eq(reader_u8(&reader), 0);
    ck_assert(reader.failed);
}
END_TEST

START_TEST(buffer_formats_text) {
    SCOPED_BUFFER(buffer);
    buffer_append_text(&buffer, "a");
    buffer_format(&buffer, "%d%s", 12, "b");
    ck_assert_str_eq(buffer_text(&buffer), "a12b");
}
END_TEST

START_TEST(freed_metadata_is_reused_and_zeroed) {
    Error error;
    ck_assert(metadata_space_reserve(&error));
    size_t used_bytes = 0;
    for (int round = 0; round < 3; round++) {
        Arena arena = {.is_metadata = true};
        for (size_t size_bytes = 1; size_bytes < MIB; size_bytes *= 3) {
            uint8_t *memory = arena_allocate(&arena, 1, size_bytes);
            ck_assert_uint_eq(memory[0] | memory[size_bytes - 1], 0);
            ck_assert_ptr_eq(metadata_at(metadata_id(memory)), memory);
            memset(memory, 0xff, size_bytes);
        }
        arena_free(&arena);
        if (round > 0) ck_assert_uint_eq(metadata_space_used_bytes(), used_bytes);
        used_bytes = metadata_space_used_bytes();
    }
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, hash_table_keeps_colliding_entries_across_removal);
    tcase_add_test(tests, reader_fails_for_good_after_a_short_read);
    tcase_add_test(tests, buffer_formats_text);
    tcase_add_test(tests, freed_metadata_is_reused_and_zeroed);
}
