/* What apps and their users say about past runs. The first byte tells them apart:
 *
 *   T or t   a trace log, of a forked app or a cold one
 *   #        a list of classes to preload
 *   else     an app's profile, read into a VM that has booted
 *
 * `profile --seeds=FOLDER` writes a trace and a profile, since that must agree with the JDK's methods. */
#include "base/file.h"
#include "base/paths.h"
#include "cache/app_profile.h"
#include "dex/instruction.h"
#include "libcore/boot/boot.h"
#include "libcore/preload/preload_list.h"
#include "libcore/system/by_name.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"
#include "runtime/profile_file.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/trace_use.h"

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

static bool write_seeds(const char *folder, Error *error) {
    make_up_profile("Ljava/util/Objects;", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
    make_up_profile("Ljava/util/HashMap;", "getNode", "(Ljava/lang/Object;)Ljava/util/HashMap$Node;");
    make_up_profile("Ljava/lang/CharacterDataLatin1;", "getNumericValue", "(I)I");
    SCOPED_BUFFER(methods);
    SCOPED_BUFFER(seed);
    profile_write(&methods);
    app_profile_write_entry(&seed, ENTRY_CLASS, NULL, 0, "[Ljava/lang/String;");
    app_profile_write_entry(&seed, ENTRY_CONTESTED_STRING, (uint32_t[]){7}, 1, NULL);
    app_profile_write_bytes(&seed, ENTRY_METHODS, buffer_bytes(&methods));
    SCOPED_BUFFER(trace);
    buffer_append_text(&trace, "T");
    trace_append_sample(&trace);
    SCOPED_ARENA(arena);
    return file_replace(arena_format(&arena, "%s/methods", folder), buffer_bytes(&seed), error) &&
           file_replace(arena_format(&arena, "%s/trace", folder), buffer_bytes(&trace), error);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *seed_folder = *count == 2 ? text_after((*arguments)[1], "--seeds=") : NULL;
    Error error;
    __lsan_disable(); /* the VM keeps pointers where the leak checker does not look */
    if (!boot(&error) || (seed_folder && !write_seeds(seed_folder, &error))) fatal("%s", error.message);
    __lsan_enable();
    if (seed_folder) exit(EXIT_SUCCESS);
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

static void read_profile(Bytes input) {
    AppProfile app = {0};
    app_profile_merge(&app, input);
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
}

static bool reformat_list(Buffer *text, Buffer *formatted) {
    SCOPED_ARENA(arena);
    PreloadList list = {0};
    Error error;
    if (!preload_list_parse(text, "list", &arena, &list, &error)) return false;
    preload_list_format(&list, formatted);
    return true;
}

/* The cache stores a list as it is formatted, and reads it again. */
static void read_list(Bytes input) {
    SCOPED_BUFFER(text);
    SCOPED_BUFFER(stored);
    SCOPED_BUFFER(again);
    buffer_append(&text, input.bytes, input.size);
    if (!reformat_list(&text, &stored)) return;
    CHECK(reformat_list(&stored, &again) && text_equals(buffer_text(&stored), buffer_text(&again)));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Bytes input = {bytes, size_bytes};
    if (fuzz_starts_with(input, "T") || fuzz_starts_with(input, "t")) {
        trace_use((Bytes){bytes + 1, size_bytes - 1}, *bytes == 't');
    } else if (fuzz_starts_with(input, "#")) {
        read_list(input);
    } else {
        read_profile(input);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size_bytes, size_t capacity_bytes, unsigned seed) {
    if (rand_r(&seed) % 2) return LLVMFuzzerMutate(bytes, size_bytes, capacity_bytes);
    fuzz_mutate_in_place(bytes, size_bytes, &seed);
    return size_bytes;
}
