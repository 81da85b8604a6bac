#include "tools/dex/statistics.h"

#include "classfile/bytecode.h"
#include "dex/dex_file.h"
#include "dex/instruction.h"

#include <stdio.h>

typedef struct {
    size_t files, classes, methods, instructions, code_bytes, bytes;
} Totals;

/* The class has been translated, so it reads and decodes. */
static void count_class_file(const InputClass *class, Totals *totals) {
    SCOPED_ARENA(arena);
    ClassFile file;
    Error error;
    CHECK(class_file_read(&file, class->contents, &(TranslateOptions){.enable_preview = true}, &arena, &error));
    totals->files++;
    totals->classes++;
    totals->bytes += class->contents.size;
    totals->methods += file.method_count;
    for (const ClassFileMethod *method = file.methods; method < file.methods + file.method_count; method++) {
        if (!method->code) continue;
        int64_t steps_left = INT64_MAX;
        MethodBody body = {
            .file = &file, .method = method, .arena = &arena, .error = &error, .steps_left = &steps_left};
        CHECK(bytecode_decode(&body));
        totals->code_bytes += method->code->bytecode.size;
        VECTOR_FOR_EACH (bytecode, &body.code) {
            totals->instructions += bytecode->pc < method->code->bytecode.size && bytecode->opcode != JVM_NOP;
        }
    }
}

static void count_code(const DexCode *code, Totals *totals) {
    totals->code_bytes += code->insns_size * sizeof *code->insns;
    for (uint32_t pc = 0; pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        totals->instructions += instruction_opcode(code->insns + pc) != OP_NOP; /* a payload starts as one */
    }
}

static void count_dex_file(const DexFile *dex, Totals *totals) {
    totals->files++;
    totals->classes += dex->class_def_count;
    totals->bytes += dex->size_bytes;
    for (uint32_t i = 0; i < dex->class_def_count; i++) {
        DexMembers members = dex_class_members(dex, &dex->class_defs[i]);
        for (DexMember method; dex_members_next_method(&members, &method); totals->methods++) {
            if (method.code) count_code(method.code, totals);
        }
    }
}

static void print_row(const char *name, size_t before, size_t after, bool has_ratio) {
    printf("%-14s %12zu %12zu", name, before, after);
    if (has_ratio && before) printf(" %7.1f%%", 100.0 * (double)after / (double)before);
    putchar('\n');
}

void statistics_print(const Inputs *inputs, const DexBuffers *files, double seconds) {
    Totals before = {0};
    Totals after = {0};
    VECTOR_FOR_EACH (class, &inputs->classes) count_class_file(class, &before);
    VECTOR_FOR_EACH (file, files) {
        DexFile dex;
        dex_file_open_trusted(file->items, &dex);
        count_dex_file(&dex, &after);
    }
    printf("%-14s %12s %12s %8s\n", "", "class files", "DEX", "ratio");
    print_row("files", before.files, after.files, false);
    print_row("classes", before.classes, after.classes, false);
    print_row("methods", before.methods, after.methods, false);
    print_row("instructions", before.instructions, after.instructions, true);
    print_row("code bytes", before.code_bytes, after.code_bytes, true);
    print_row("bytes", before.bytes, after.bytes, true);
    printf("%-14s %12s %12.3f\n", "seconds", "", seconds);
}
