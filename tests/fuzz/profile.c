/* An app's profile, read into a VM that has booted. Only the profile's own sources are instrumented.
 * `profile --seed=FILE` writes a true one, since it must agree with the JDK's methods. */
#include "base/file.h"
#include "base/paths.h"
#include "cache/app_profile.h"
#include "dex/instruction.h"
#include "libcore/boot.h"
#include "libcore/system/by_name.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"
#include "runtime/profile_file.h"
#include "tests/fuzz/support/fuzz.h"

#include <sanitizer/lsan_interface.h>

static Thread *self;

static bool boot(Error *error) {
    static Arena arena;
    const char *folder = paths_private_folder(&arena, error);
    const char *jdk = folder ? paths_find_jdk(&(Texts){0}, &arena, error) : NULL;
    if (!jdk || !vm_reserve(arena_format(&arena, "%s/boot.odex", folder), error)) return false;
    self = thread_attach(error);
    return self && boot_from_nothing(self, jdk, NULL, error);
}

static void make_up_profile(const char *class, const char *name, const char *descriptor) {
    const Method *method = boot_method_named(self, class, name, descriptor);
    Profile *profile = profile_with_cells(method);
    profile_note_failure(method, 0, FAILURE_TYPE);
    PROFILE_FOR_EACH_INSTRUCTION (at, profile) {
        if (instruction_cells_kind(at) != CELLS_OF_TYPES) continue;
        TypeCells *cells = (TypeCells *)profile_cells(profile, at);
        profile_count_class(profile, cells, metadata_id(known_class(CLASS_STRING)), 100);
        profile_count_class(profile, cells, metadata_id(known_class(CLASS_CLASS)), 200);
    }
}

static bool write_seed(const char *path, Error *error) {
    make_up_profile("Ljava/util/Objects;", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
    make_up_profile("Ljava/util/HashMap;", "getNode", "(Ljava/lang/Object;)Ljava/util/HashMap$Node;");
    make_up_profile("Ljava/lang/CharacterDataLatin1;", "getNumericValue", "(I)I");
    SCOPED_BUFFER(methods);
    SCOPED_BUFFER(seed);
    profile_write(&methods);
    app_profile_write_entry(&seed, ENTRY_CLASS, NULL, 0, "[Ljava/lang/String;");
    app_profile_write_entry(&seed, ENTRY_CONTESTED_STRING, (uint32_t[]){7}, 1, NULL);
    app_profile_write_bytes(&seed, ENTRY_METHODS, buffer_bytes(&methods));
    return file_replace(path, buffer_bytes(&seed), error);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *seed_path = *count == 2 ? text_after((*arguments)[1], "--seed=") : NULL;
    Error error;
    __lsan_disable(); /* the VM keeps pointers where the leak checker does not look */
    if (!boot(&error) || (seed_path && !write_seed(seed_path, &error))) fatal("%s", error.message);
    __lsan_enable();
    if (seed_path) exit(EXIT_SUCCESS);
    return 0;
}

/* Asks what the compiler would. */
static void question(const Profile *profile) {
    const Method *method = profile->method;
    profile_is_mature(method);
    profile_has_failed(method, 0, FAILURE_THROWS);
    if (!profile->table) return;
    PROFILE_FOR_EACH_INSTRUCTION (at, profile) {
        uint32_t pc = (uint32_t)(at - method->instructions);
        CellsKind kind = instruction_cells_kind(at);
        if (kind == CELLS_OF_BRANCH) profile_branch(method, pc);
        if (kind == CELLS_OF_SWITCH) profile_switch_count(method, pc, instruction_cell_count(at) - 1);
        TypeProfile types = kind == CELLS_OF_TYPES ? profile_types(method, pc) : (TypeProfile){0};
        for (uint32_t i = 0; i < types.class_count; i++) {
            CHECK(class_is_array(types.classes[i]) || !(types.classes[i]->access_flags & ACC_ABSTRACT));
            CHECK(types.counts[i] > 0 && (i == 0 || types.counts[i] <= types.counts[i - 1]));
        }
    }
}

/* So that no input depends on those before it. */
static void clear(Profile *profile) {
    for (FailedInstruction *failed = profile->failures, *next; failed; failed = next) {
        next = failed->next;
        free(failed);
    }
    free(profile->table);
    *profile = (Profile){.method = profile->method};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    AppProfile app = {0};
    app_profile_merge(&app, (Bytes){bytes, size_bytes});
    VECTOR_FOR_EACH (place, &app.entries) {
        const ProfileEntry *entry = *place;
        /* A copy of its own, so that ASan knows where it ends. */
        Bytes body = {arena_copy(&app.arena, entry->body.bytes, entry->body.size), entry->body.size};
        Reader reader = reader_over(body);
        const char *descriptor = app_profile_read_descriptor(&reader);
        CHECK(!descriptor || app_profile_has_text(&app, entry->kind, descriptor));
        if (entry->kind == ENTRY_METHODS) profile_read(self, VM->app_loader, body);
    }
    arena_free(&app.arena);
    PROFILES_FOR_EACH (profile) {
        question(profile);
        clear(profile);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size_bytes, size_t capacity_bytes, unsigned seed) {
    if (rand_r(&seed) % 2) return LLVMFuzzerMutate(bytes, size_bytes, capacity_bytes);
    fuzz_mutate_in_place(bytes, size_bytes, &seed);
    return size_bytes;
}
