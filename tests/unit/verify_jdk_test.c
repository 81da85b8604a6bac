/* The verifier and reference maps on the whole translated JDK, with a hierarchy read straight from its odex. */
#include "base/file.h"
#include "base/texts.h"
#include "dex/attributes.h"
#include "dex/odex.h"
#include "tests/unit/support/unit.h"
#include "verifier/dex_hierarchy.h"
#include "verifier/reference_map.h"

#include <stdio.h>
#include <sys/mman.h>

typedef struct {
    const DexFile *dex;
    const DexClassDef *class_def;
} JdkClass;

static Arena arena;
static Odex odex;
static DexHierarchy hierarchy = {.boot = &odex};
static JdkClass **classes; /* by DEX file and class def */

static void open_jdk(void) {
    Bytes bytes;
    Error error;
    ck_assert_msg(file_map(BOOT_ODEX_PATH, &bytes, &error) && odex_open(bytes, &odex, &error), "%s", error.message);
    classes = ARENA_ARRAY(&arena, JdkClass *, odex.dex_count);
    for (uint32_t number = 0; number < odex.dex_count; number++) {
        OdexDex *entry = ARENA_NEW(&arena, OdexDex);
        odex_dex(&odex, number, entry);
        const DexFile *dex = &entry->file;
        classes[number] = ARENA_ARRAY(&arena, JdkClass, dex->class_def_count + 1); /* the last is zeroed */
        for (uint32_t i = 0; i < dex->class_def_count; i++) classes[number][i] = (JdkClass){dex, &dex->class_defs[i]};
    }
}

/* Makes the maps of a class that passes. */
static bool verify(const JdkClass *class, Error *error) {
    if (!dex_hierarchy_verify(&hierarchy, class->dex, class->class_def, error)) return false;
    DexClassNotes notes = dex_class_notes(class->dex, class->class_def);
    DexMembers members = dex_class_members(class->dex, class->class_def);
    DexMember member;
    while (dex_members_next_field(&members, &member) || dex_members_next_method(&members, &member)) {
        uint16_t temporary_count = dex_notes_next_member(&notes).temporary_count;
        if (member.code) free(reference_map_new(class->dex, &member, temporary_count));
    }
    return true;
}

START_TEST(every_class_passes) {
    open_jdk();
    size_t passed = 0;
    size_t failed = 0;
    for (uint32_t number = 0; number < odex.dex_count; number++) {
        for (JdkClass *class = classes[number]; class->dex; class ++) {
            Error error;
            if (verify(class, &error)) {
                passed++;
            } else if (failed++ < 20) {
                fprintf(stderr, "%s\n", error.message);
            }
        }
    }
    ck_assert_uint_eq(failed, 0);
    ck_assert_uint_eq(hierarchy.missing.count, 0);
    ck_assert_uint_gt(passed, 20000);
}
END_TEST

/* Damage may be harmless, so either verdict will do, but nothing may crash. */
START_TEST(damaged_code_gets_a_verdict) {
    enum { ROUNDS = 30000 };
    open_jdk();
    ck_assert_int_eq(mprotect((void *)odex.bytes.bytes, odex.bytes.size, PROT_READ | PROT_WRITE), 0);
    OdexClass object;
    ck_assert(odex_find_class(&odex, "Ljava/lang/Object;", &object));
    JdkClass *base_classes = classes[object.dex_number];
    unsigned seed = 1;
    size_t rejected = 0;
    for (int round = 0; round < ROUNDS; round++) {
        JdkClass *class = &base_classes[rand_r(&seed) % base_classes->dex->class_def_count];
        DexMembers members = dex_class_members(class->dex, class->class_def);
        DexMember method = {0};
        while (dex_members_next_method(&members, &method) && rand_r(&seed) % 4) continue;
        if (!method.code) continue;
        uint16_t *unit = (uint16_t *)&method.code->insns[rand_r(&seed) % method.code->insns_size];
        uint16_t original = *unit;
        *unit ^= round % 2 ? rand_r(&seed) : 1 << rand_r(&seed) % 16;
        Error error;
        rejected += !verify(class, &error);
        *unit = original;
    }
    ck_assert_uint_gt(rejected, ROUNDS / 2);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, every_class_passes);
    tcase_add_test(tests, damaged_code_gets_a_verdict);
}
