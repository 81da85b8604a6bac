#include "tests/unit/support/booted_vm.h"

#include "base/paths.h"
#include "libcore/boot/boot.h"
#include "runtime/class.h"
#include "tests/unit/support/unit.h"

Thread *boot_test_vm(void) {
    static Arena arena;
    Error error;
    const char *folder = paths_private_folder(&arena, &error);
    const char *jdk = folder ? paths_find_jdk(&(Texts){0}, &arena, &error) : NULL;
    ck_assert_msg(jdk && vm_reserve(arena_format(&arena, "%s/boot.odex", folder), &error), "%s", error.message);
    Thread *self = thread_attach(&error);
    ck_assert_msg(self && boot_from_nothing(self, jdk, NULL, &error), "%s", error.message);
    return self;
}
