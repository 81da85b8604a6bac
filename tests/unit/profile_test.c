/* Profiles: what the interpreter counts, and their bytes. */
#include "dex/instruction.h"
#include "libcore/system/by_name.h"
#include "runtime/code/control.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"
#include "runtime/profile_file.h"
#include "tests/unit/support/booted_vm.h"
#include "tests/unit/support/unit.h"

enum { CALL_COUNT = 300, DAMAGED_COPIES = 20000 };

static Thread *self;
static Method *equals;

static uint32_t first_pc(const Method *method, CellsKind kind) {
    uint32_t pc = 0;
    while (instruction_cells_kind(method->instructions + pc) != kind)
        pc += instruction_size_units(method->instructions + pc);
    return pc;
}

/* Objects.equals(a, b) is: a == b || (a != null && a.equals(b)). */
static void run_profiled(void) {
    self = boot_test_vm();
    equals = boot_method_named(self, "Ljava/util/Objects;", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
    profile_with_cells(equals);
    runtime_lock();
    method_set_profiled_locked(equals, true);
    runtime_unlock();
    for (int i = 0; i < CALL_COUNT; i++) {
        const Object *mirror = class_mirror(known_class(CLASS_STRING));
        invoke_method(self, equals, mirror, i % 3 ? NULL : mirror);
    }
}

static void check_counts(uint32_t times) {
    ck_assert(profile_is_mature(equals));
    ck_assert_uint_eq(profile_entry_count(equals), (size_t)times * CALL_COUNT);
    BranchProfile branch = profile_branch(equals, first_pc(equals, CELLS_OF_BRANCH));
    ck_assert_uint_eq(MIN(branch.taken, branch.not_taken), (size_t)times * CALL_COUNT / 3);
    ck_assert_uint_eq(branch.taken + branch.not_taken, (size_t)times * CALL_COUNT);
    TypeProfile types = profile_types(equals, first_pc(equals, CELLS_OF_TYPES));
    ck_assert_uint_eq(types.class_count, 1);
    ck_assert_ptr_eq(types.classes[0], known_class(CLASS_CLASS));
    ck_assert_uint_eq(types.counts[0], (size_t)times * CALL_COUNT / 3 * 2);
}

START_TEST(a_profiled_method_and_its_callee_are_counted) {
    run_profiled();
    check_counts(1);
    ck_assert(profile_is_mature(class_find_method(known_class(CLASS_OBJECT), "equals", NULL)));
}
END_TEST

START_TEST(only_a_repeated_throw_is_a_failure) {
    run_profiled();
    profile_note_failure(equals, 0, FAILURE_BRANCH);
    profile_note_failure(equals, 0, FAILURE_THROWS);
    ck_assert(profile_has_failed(equals, 0, FAILURE_BRANCH));
    ck_assert(!profile_has_failed(equals, 2, FAILURE_BRANCH));
    ck_assert(!profile_has_failed(equals, 0, FAILURE_THROWS));
    for (int i = 0; i < 1000; i++) profile_note_failure(equals, 0, FAILURE_THROWS);
    ck_assert(profile_has_failed(equals, 0, FAILURE_THROWS));
}
END_TEST

START_TEST(reading_adds_what_was_written) {
    run_profiled();
    profile_find(equals)->sample_count = 1;
    SCOPED_BUFFER(bytes);
    profile_write(&bytes);
    ck_assert(profile_read(self, VM->app_loader, buffer_bytes(&bytes)));
    check_counts(2);
    SCOPED_ARENA(arena);
    ProfiledMethods list = profile_list_methods(&arena);
    ck_assert_uint_eq(list.count, 2);
    ck_assert_ptr_eq(list.methods[0], equals);
}
END_TEST

START_TEST(damaged_bytes_leave_a_usable_profile) {
    run_profiled();
    profile_note_failure(equals, 0, FAILURE_TYPE);
    SCOPED_BUFFER(sound);
    SCOPED_BUFFER(damaged);
    profile_write(&sound);
    CHECK(sound.count > 0);
    ck_assert(!profile_read(self, VM->app_loader, (Bytes){sound.items, sound.count - 1}));
    unsigned seed = 1, refused_count = 0;
    for (int i = 0; i < DAMAGED_COPIES; i++) {
        damaged.count = 0;
        buffer_append(&damaged, sound.items, sound.count);
        for (int left = i % 4; left >= 0; left--)
            damaged.items[(size_t)rand_r(&seed) % sound.count] = (uint8_t)rand_r(&seed);
        refused_count += !profile_read(self, VM->app_loader, buffer_bytes(&damaged));
    }
    ck_assert_uint_gt(refused_count, 0);
    TypeProfile types = profile_types(equals, first_pc(equals, CELLS_OF_TYPES));
    for (uint32_t i = 0; i < types.class_count; i++) ck_assert(!class_is_interface(types.classes[i]));
    damaged.count = 0;
    profile_write(&damaged);
    ck_assert(profile_read(self, VM->app_loader, buffer_bytes(&damaged)));
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, a_profiled_method_and_its_callee_are_counted);
    tcase_add_test(tests, only_a_repeated_throw_is_a_failure);
    tcase_add_test(tests, reading_adds_what_was_written);
    tcase_add_test(tests, damaged_bytes_leave_a_usable_profile);
}
