/* A class file, translated as the runtime does it and as `roe dex` does. Both results must pass the DEX checker, and
 * the verifier must pass the second if it passes the first. */
#include "classfile/class_file.h"

#include "classfile/null_message.h"
#include "dex/instruction.h"
#include "tests/fuzz/support/dex_use.h"
#include "tests/fuzz/support/fuzz.h"

#include <zlib.h>

static DexFile open_translation(const Buffer *translation) {
    DexFile dex;
    Error error;
    if (!dex_file_open(buffer_bytes(translation), &dex, &error)) fatal("the translation is bad: %s", error.message);
    return dex;
}

/* Describing a site translates its method again, so each input draws only one. */
static void describe_a_null_site(const DexFile *dex, Bytes class_file, unsigned seed) {
    NullSite drawn = {0};
    int count = 0;
    DexMembers members = dex_class_members(dex, dex->class_defs);
    for (DexMember method; dex_members_next_method(&members, &method);) {
        const DexCode *code = method.code;
        for (uint32_t pc = 0; code && pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
            NullSite site = {dex, method.index, code, pc};
            if (null_site_has_message(&site) && rand_r(&seed) % ++count == 0) drawn = site;
        }
    }
    SCOPED_BUFFER(message);
    if (count) null_site_describe(&drawn, class_file, &message);
}

static void export(Bytes class_file, const TranslateOptions *options, bool must_verify) {
    Multidex *multidex = multidex_new_for_export();
    CLEANUP(dex_buffers_free) DexBuffers files = {0};
    Error error;
    if (multidex_add_class(multidex, class_file, options, &error)) multidex_finish(multidex, &files);
    multidex_free(multidex);
    VECTOR_FOR_EACH (file, &files) {
        DexFile dex = open_translation(file);
        if (!dex_use(&dex, &error) && must_verify) fatal("only the export fails to verify: %s", error.message);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Bytes input = {bytes, size_bytes}, name;
    Error error;
    bool has_name = translate_peek_name(input, &name, &error);
    SCOPED_BUFFER(translation);
    if (!translate_class(input, &(TranslateOptions){.enable_preview = true}, &translation, &error)) return 0;
    CHECK(has_name);
    DexFile dex = open_translation(&translation);
    bool is_verified = dex_use(&dex, &error);

    /* The choices come from the contents, so that an input is a plain class file. */
    unsigned choices = (unsigned)crc32(0, bytes, (unsigned)size_bytes);
    if (is_verified) describe_a_null_site(&dex, input, choices);
    TranslateOptions options = {.enable_preview = true,
                                .favours_size = true,
                                .keeps_locals = choices & 3,
                                .drops_lines = !(choices & 3 << 2),
                                .uses_jumbo_strings = !(choices & 3 << 4),
                                .refuse_bad_code = choices & 1 << 6};
    export(input, &options, is_verified);
    return 0;
}

/* Mutating */

/* What comes before and after the instructions in a Code attribute. */
enum { LENGTH_BYTES = 4, LIMITS_BYTES = 4, COUNT_BYTES = 2, HANDLER_BYTES = 8 };

typedef struct {
    uint8_t *bytes;
    size_t size_bytes, capacity_bytes;
    unsigned seed;
} Mutant;

/* Lets a part of the file grow or shrink, and returns by how much it grew. */
static int mutate_part(Mutant *mutant, uint8_t *part, size_t part_bytes) {
    size_t room_bytes = MIN(mutant->capacity_bytes - mutant->size_bytes, 64);
    size_t rest_bytes = (size_t)(mutant->bytes + mutant->size_bytes - part) - part_bytes;
    memmove(part + part_bytes + room_bytes, part + part_bytes, rest_bytes);
    size_t new_bytes = LLVMFuzzerMutate(part, part_bytes, part_bytes + room_bytes);
    memmove(part + new_bytes, part + part_bytes + room_bytes, rest_bytes);
    mutant->size_bytes += new_bytes - part_bytes;
    return (int)(new_bytes - part_bytes);
}

static void add_to_length(uint8_t *length, size_t length_bytes, int addend) {
    for (size_t i = length_bytes; i-- > 0; addend >>= 8) {
        addend += length[i];
        length[i] = (uint8_t)addend;
    }
}

static bool mutate_code(Mutant *mutant, const ClassFile *file) {
    const CodeAttribute *code =
        file->method_count ? file->methods[rand_r(&mutant->seed) % file->method_count].code : NULL;
    if (!code) return false;
    uint8_t *instructions = (uint8_t *)code->bytecode.bytes, *limits = instructions - LENGTH_BYTES - LIMITS_BYTES;
    if (rand_r(&mutant->seed) % 4) {
        uint8_t *end = instructions + code->bytecode.size + COUNT_BYTES + code->exception_count * HANDLER_BYTES;
        fuzz_mutate_in_place(limits, (size_t)(end - limits), &mutant->seed);
        return true;
    }
    int growth_bytes = mutate_part(mutant, instructions, code->bytecode.size);
    add_to_length(instructions - LENGTH_BYTES, LENGTH_BYTES, growth_bytes);
    add_to_length(limits - LENGTH_BYTES, LENGTH_BYTES, growth_bytes);
    return true;
}

static bool mutate_text(Mutant *mutant, const ClassFile *file) {
    const Constant *constant = &file->constants[rand_r(&mutant->seed) % file->constant_count];
    if (constant->tag != CONSTANT_UTF8 || !constant->first) return false;
    SCOPED_BUFFER(entry);
    buffer_append_u16(&entry, __builtin_bswap16(constant->first));
    buffer_append_text(&entry, constant->text);
    uint8_t *length = memmem(mutant->bytes, mutant->size_bytes, entry.items, entry.count);
    if (!length) return false;
    add_to_length(length, COUNT_BYTES, mutate_part(mutant, length + COUNT_BYTES, entry.count - COUNT_BYTES));
    return true;
}

/* Most of the translator is about code, and a change of size gets far only if the lengths around it follow. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size_bytes, size_t capacity_bytes, unsigned seed) {
    int choice = rand_r(&seed) % 16;
    if (choice == 0 || size_bytes > capacity_bytes) return LLVMFuzzerMutate(bytes, size_bytes, capacity_bytes);
    Mutant mutant = {bytes, size_bytes, capacity_bytes, seed};
    SCOPED_ARENA(arena);
    ClassFile file;
    Error error;
    bool is_mutated = choice < 11 &&
                      class_file_read(&file, (Bytes){bytes, size_bytes}, &(TranslateOptions){0}, &arena, &error) &&
                      (choice < 9 ? mutate_code(&mutant, &file) : mutate_text(&mutant, &file));
    if (!is_mutated) fuzz_mutate_in_place(bytes, size_bytes, &mutant.seed);
    return mutant.size_bytes;
}
