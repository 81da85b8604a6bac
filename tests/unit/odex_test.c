/* The odex container. */
#include "dex/odex.h"
#include "tests/unit/support/dex_sample.h"
#include "tests/unit/support/unit.h"

enum { PLAIN_CLASS_COUNT = 500 };

static const uint8_t key[ODEX_KEY_BYTES] = {1, 2, 3};

/* Three inputs: an empty one that excludes C7; C0 to C499; and the sample class with a second C0. */
static Odex write_odex(Buffer *bytes) {
    SCOPED_ARENA(arena);
    DexWriter *writers[] = {dex_writer_new(), dex_writer_new(), dex_writer_new()};
    for (int i = 0; i <= PLAIN_CLASS_COUNT; i++) {
        DexWriter *writer = writers[1 + i / PLAIN_CLASS_COUNT];
        const char *descriptor = arena_format(&arena, "LC%d;", i % PLAIN_CLASS_COUNT);
        DexClassSpec spec = dex_sample_plain_class(writer, descriptor, "Ljava/lang/Object;");
        dex_sample_add(writer, &spec);
    }
    dex_sample_add_full_class(writers[2]);
    Buffer files[COUNT_OF(writers)] = {0};
    OdexInput inputs[] = {
        {.origin = "first.jar", .excluded = (const char *[]){"LC7;"}, .excluded_count = 1},
        {.origin = "second.jar"},
        {.origin = "third"},
    };
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        dex_sample_finish(writers[i], &files[i]);
        inputs[i].dex = buffer_bytes(&files[i]);
    }
    Odex odex;
    Error error;
    ck_assert(odex_write(inputs, COUNT_OF(inputs), key, (Bytes){(const uint8_t *)"extra", 6}, bytes, &error));
    ck_assert(odex_open(buffer_bytes(bytes), &odex, &error));
    for (size_t i = 0; i < COUNT_OF(files); i++) buffer_free(&files[i]);
    return odex;
}

START_TEST(the_first_definition_of_each_class_is_found) {
    SCOPED_BUFFER(bytes);
    SCOPED_ARENA(arena);
    Odex odex = write_odex(&bytes);
    ck_assert_mem_eq(odex.key, key, sizeof key);
    ck_assert_str_eq((const char *)odex.extra.bytes, "extra");
    OdexDex dex;
    odex_dex(&odex, 1, &dex);
    ck_assert_str_eq(dex.origin, "second.jar");
    OdexClass found;
    for (int i = 0; i < PLAIN_CLASS_COUNT; i++) {
        const char *descriptor = arena_format(&arena, "LC%d;", i);
        ck_assert(odex_find_class(&odex, descriptor, &found));
        ck_assert_uint_eq(found.dex_number, i != 7);
        ck_assert_uint_eq(found.flags, i == 7 ? ODEX_CLASS_EXCLUDED : 0);
        if (i != 7)
            ck_assert_str_eq(dex_class_descriptor(&dex.file, &dex.file.class_defs[found.class_def_index]), descriptor);
    }
    ck_assert(!odex_find_class(&odex, "Ljava/lang/Object;", &found));
}
END_TEST

START_TEST(tables_start_as_zeros_and_are_sealed_once_filled) {
    SCOPED_BUFFER(bytes);
    Odex odex = write_odex(&bytes);
    ck_assert(odex_is_intact(&odex));
    OdexDex dex;
    odex_dex(&odex, 2, &dex);
    for (uint32_t i = 0; i < dex.file.field_count; i++) {
        ck_assert_uint_eq(dex.field_slots[i].get_offset | dex.field_slots[i].put_offset, 0);
        dex.field_slots[i] = (InstanceFieldSlot){8, 8};
    }
    for (uint32_t i = 0; i < dex.file.method_count; i++) ck_assert_uint_eq(dex.vtable_slots[i]++, 0);
    memset(dex.class_flags, ODEX_CLASS_VERIFIED, dex.file.class_def_count);
    ck_assert(!odex_is_intact(&odex));
    odex_seal(&odex);
    ck_assert(odex_is_intact(&odex));
    OdexClass found;
    ck_assert(odex_find_class(&odex, SAMPLE_CLASS, &found));
    ck_assert_uint_eq(found.flags, ODEX_CLASS_VERIFIED);
    Error error;
    ck_assert(dex_file_open((Bytes){dex.file.bytes, dex.file.size_bytes}, &dex.file, &error));
}
END_TEST

START_TEST(an_empty_odex_has_no_classes) {
    SCOPED_BUFFER(bytes);
    Odex odex;
    OdexClass found;
    Error error;
    ck_assert(odex_write(NULL, 0, key, (Bytes){0}, &bytes, &error));
    ck_assert(odex_open(buffer_bytes(&bytes), &odex, &error));
    ck_assert(!odex_find_class(&odex, SAMPLE_CLASS, &found));
}
END_TEST

START_TEST(a_cut_or_outdated_odex_is_refused) {
    SCOPED_BUFFER(bytes);
    Odex odex = write_odex(&bytes);
    Error error;
    ck_assert(!odex_open((Bytes){bytes.items, bytes.count - 1}, &odex, &error));
    ck_assert(!odex_open((Bytes){0}, &odex, &error));
    ck_assert_str_eq(error.message, "not an odex file");
    bytes.items[8]++;
    ck_assert(!odex_open(buffer_bytes(&bytes), &odex, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "odex version"));
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, the_first_definition_of_each_class_is_found);
    tcase_add_test(tests, tables_start_as_zeros_and_are_sealed_once_filled);
    tcase_add_test(tests, an_empty_odex_has_no_classes);
    tcase_add_test(tests, a_cut_or_outdated_odex_is_refused);
}
