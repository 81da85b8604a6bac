/* The code space and site tables, with records that belong to no real method. */
#include "base/file.h"
#include "runtime/code/sites.h"
#include "runtime/code/space.h"
#include "tests/unit/support/unit.h"

#include <pthread.h>

enum { CODE_COUNT = 2000, LARGEST_BYTES = 600 };

static Code codes[CODE_COUNT];

/* The code is `mov eax, number; ret`, and padding. */
static void add(uint32_t number, size_t size_bytes) {
    uint8_t instructions[LARGEST_BYTES] = {0xb8, [5] = 0xc3};
    memcpy(instructions + 1, &number, sizeof number);
    codes[number] = (Code){.size_bytes = (uint32_t)size_bytes};
    ck_assert(code_space_add(JIT_REGION, &codes[number], (Bytes){instructions, size_bytes}));
}

static size_t size_for(uint32_t number) {
    return 6 + hash_word(number) % (LARGEST_BYTES - 6);
}

static uint32_t call(const Code *code) {
    return ((uint32_t(*)(void))code_entry(code))();
}

static void check_all(void) {
    for (uint32_t i = 0; i < CODE_COUNT; i++) {
        const Code *code = &codes[i];
        ck_assert_uint_eq(call(code), i);
        ck_assert_ptr_eq(code_space_find(code_entry(code)), code);
        ck_assert_ptr_eq(code_space_find(code_entry(code) + code->size_bytes - 1), code);
        ck_assert_ptr_null(code_space_search(code_entry(code) + code->size_bytes));
    }
}

static uint32_t added_count;

static void *call_the_latest(void *unused) {
    for (uint32_t count; (count = __atomic_load_n(&added_count, __ATOMIC_ACQUIRE)) < CODE_COUNT;) {
        if (count) CHECK(call(&codes[count - 1]) == count - 1);
    }
    return unused;
}

START_TEST(code_is_packed_into_pages_that_another_thread_runs_in) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, call_the_latest, NULL), 0);
    size_t total_bytes = 0;
    for (uint32_t i = 0; i < CODE_COUNT; i++) {
        add(i, size_for(i));
        total_bytes += size_for(i);
        __atomic_store_n(&added_count, i + 1, __ATOMIC_RELEASE);
    }
    pthread_join(thread, NULL);
    check_all();
    ck_assert_uint_lt(code_space_used_bytes(JIT_REGION), total_bytes + total_bytes / 10);

    SCOPED_BUFFER(maps);
    Error error;
    ck_assert(file_read("/proc/self/maps", &maps, &error));
    ck_assert_ptr_null(strstr(buffer_text(&maps), " rwx"));
    size_t mapping_count = 0;
    VECTOR_FOR_EACH (character, &maps) mapping_count += *character == '\n';
    ck_assert_uint_lt(mapping_count, 200);
    code_space_discard();
}
END_TEST

START_TEST(the_space_of_removed_code_is_used_again) {
    for (uint32_t i = 0; i < CODE_COUNT; i++) add(i, size_for(i));
    size_t used_bytes = code_space_used_bytes(JIT_REGION);
    for (uint32_t round = 1; round <= 3; round++) {
        for (uint32_t i = 0; i < CODE_COUNT; i++) {
            if (i / 50 % 2 || i % 4 == round) code_space_remove(&codes[i]);
        }
        for (uint32_t i = 0; i < CODE_COUNT; i++) {
            if (i / 50 % 2 || i % 4 == round) add(i, size_for(i + round));
        }
        check_all();
    }
    ck_assert_uint_lt(code_space_used_bytes(JIT_REGION), used_bytes + used_bytes / 5);
    code_space_discard();
}
END_TEST

enum { REGISTER_COUNT = 40 };

static SiteValue value_for(uint32_t site, uint32_t number) {
    uint32_t random = hash_word(site * REGISTER_COUNT + number);
    switch (number > 5 && number < 30 ? 0 : random % 5) {
    case 1: return (SiteValue){SITE_VALUE_STACK, SITE_REF, -8 * (int64_t)(random >> 20)};
    case 2: return (SiteValue){SITE_VALUE_CONSTANT, SITE_WIDE, (int64_t)(random * UINT64_C(0x9e3779b97f4a7c15))};
    case 3: return (SiteValue){SITE_VALUE_REGISTER, SITE_NARROW, random >> 27};
    case 4: return (SiteValue){SITE_VALUE_ROOT, SITE_REF, -(int64_t)(random >> 1)};
    default: return (SiteValue){0};
    }
}

static void check_site(const Code *code, uint32_t number) {
    Site site = site_find(code, 5 * number + 1);
    Scope scope = site_scope(&site, site.scope);
    ck_assert_uint_eq(scope.pc_units, number);
    ck_assert_uint_eq(site_scope(&site, scope.caller).pc_units, 77);
    SiteValue read[REGISTER_COUNT] = {0};
    SiteValues values = site_values(&site, scope.registers);
    for (SiteValue value; site_values_next(&values, &value);) read[values.position] = value;
    for (uint32_t i = 0; i < REGISTER_COUNT; i++) {
        SiteValue written = value_for(number, i);
        CHECK(read[i].kind == written.kind && read[i].type == written.type && read[i].number == written.number);
    }
}

START_TEST(sites_read_back_from_small_and_large_tables) {
    static const uint32_t counts[] = {1, 2, 7, 3000};
    static const DexCode bytecode;
    Method method = {.instructions = bytecode.insns, .register_count = REGISTER_COUNT};
    CodeDraft draft = {.method = &method};
    for (uint32_t site = 0; site < counts[_i]; site++) {
        SiteValue registers[REGISTER_COUNT], dead[REGISTER_COUNT] = {0};
        for (uint32_t i = 0; i < REGISTER_COUNT; i++) registers[i] = value_for(site, i);
        SiteFrame frames[] = {{&method, site, registers}, {&method, 77, dead}};
        code_draft_add_site(&draft,
                            &(SiteDescription){.return_offset = 5 * site + 1, .frame_count = 2, .frames = frames});
    }
    SCOPED_BUFFER(record);
    site_writer_finish(&draft, &record);
    site_writer_free(draft.sites);
    const Code *code = (const Code *)record.items;
    ck_assert(code->has_wide_index == (counts[_i] > 1000));
    for (uint32_t site = 0; site < counts[_i]; site++) check_site(code, site);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, code_is_packed_into_pages_that_another_thread_runs_in);
    tcase_add_test(tests, the_space_of_removed_code_is_used_again);
    tcase_add_loop_test(tests, sites_read_back_from_small_and_large_tables, 0, 4);
}
