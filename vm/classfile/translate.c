#include "classfile/translate.h"

#include "base/hash_table.h"
#include "base/memory.h"
#include "base/texts.h"
#include "classfile/metadata.h"
#include "classfile/operations.h"
#include "dex/mutf8.h"

const DexCodeSpec *translate_code(MethodBody *body, Pools *pools, const TranslateOptions *options) {
    Flow flow;
    Operations operations;
    Assignment assignment;
    if (!bytecode_decode(body)) return NULL;
    if (body->has_subroutines && !bytecode_copy_subroutines(body)) return NULL;
    if (!flow_analyze(body, &flow)) return NULL;
    if (options->favours_size) flow_gather_array_literals(body, &flow);
    operations_lower(&operations, body, &flow, pools);
    if (options->favours_size) operations_share_choices(&operations);
    operations_shorten_jumps(&operations, options->favours_size);
    if (options->favours_size) {
        if (!operations_assign_registers(&operations, &assignment)) return NULL;
        operations_share_constants(&operations, NIBBLE_REGISTERS - MIN(assignment.register_count, NIBBLE_REGISTERS));
        operations_share_returns(&operations);
    }
    operations_sweep(&operations);
    if (!operations_assign_registers(&operations, &assignment)) return NULL;
    return operations_encode(&operations, &assignment, pools);
}

/* `const-string v0, message; throw v0`: no verifier accepts it, and ours knows it and reports the message. */
static const DexCodeSpec *rejected_code(const MethodBody *body, Pools *pools) {
    char *message = body->error->message;
    /* Cutting a long message short may have split a character. */
    for (size_t size = strlen(message); !mutf8_is_valid(message, size);) message[--size] = 0;
    uint16_t *units = ARENA_ARRAY(pools->arena, uint16_t, INSTRUCTION_MAX_UNITS);
    Instruction load = {.opcode = OP_CONST_STRING_JUMBO, .index = dex_writer_string(pools->writer, message)};
    uint32_t size = instruction_encode(&load, units);
    units[size++] = OP_THROW;
    DexCodeSpec code = {.registers_size = (uint16_t)(body->argument_words + 1),
                        .ins_size = (uint16_t)body->argument_words,
                        .temporary_count = 1,
                        .insns_size = size,
                        .insns = units};
    return arena_copy(pools->arena, &code, sizeof code);
}

static const DexMemberSpec *translate_fields(Pools *pools, uint32_t class_id) {
    const ClassFile *file = pools->file;
    DexMemberSpec *specs = ARENA_ARRAY(pools->arena, DexMemberSpec, file->field_count);
    for (uint32_t i = 0; i < file->field_count; i++) {
        const ClassFileField *field = &file->fields[i];
        uint32_t name_id = dex_writer_string(pools->writer, field->name);
        uint32_t type_id = dex_writer_type(pools->writer, field->descriptor);
        specs[i] = (DexMemberSpec){.id = dex_writer_field(pools->writer, class_id, name_id, type_id),
                                   .access_flags = field->access_flags,
                                   .note_flags = metadata_notes(file, field->common.annotations),
                                   .has_value = field->constant_value != 0,
                                   .attributes = metadata_of_field(field)};
        if (field->constant_value) specs[i].value = pools_constant(pools, field->constant_value);
    }
    return specs;
}

/* Returns NULL only if a method is ill-formed and the options refuse that. */
static const DexMemberSpec *translate_methods(Pools *pools, uint32_t class_id, const TranslateOptions *options,
                                              Error *error) {
    const ClassFile *file = pools->file;
    DexMemberSpec *specs = ARENA_ARRAY(pools->arena, DexMemberSpec, file->method_count);
    int64_t steps_left = BASE_STEPS + (int64_t)file->size_bytes * STEPS_PER_CLASS_FILE_BYTE;
    for (uint32_t i = 0; i < file->method_count; i++) {
        const ClassFileMethod *method = &file->methods[i];
        uint32_t name_id = dex_writer_string(pools->writer, method->name);
        uint32_t proto_id = dex_writer_proto(pools->writer, method->descriptor);
        specs[i] = (DexMemberSpec){.id = dex_writer_method(pools->writer, class_id, name_id, proto_id),
                                   .access_flags = method->access_flags,
                                   .note_flags = metadata_notes(file, method->common.annotations),
                                   .attributes = metadata_of_method(pools, method)};
        if (!method->code) continue;
        SCOPED_ARENA(arena);
        MethodBody body = {.file = file, .method = method, .arena = &arena, .error = error, .steps_left = &steps_left};
        specs[i].code = translate_code(&body, pools, options);
        if (!specs[i].code && options->refuse_bad_code) return NULL;
        if (!specs[i].code) specs[i].code = rejected_code(&body, pools);
    }
    return specs;
}

static DexAddResult add_class(DexWriter *writer, const ClassFile *file, const TranslateOptions *options,
                              bool uses_jumbo_strings, Error *error) {
    SCOPED_ARENA(arena);
    Pools pools = pools_new(file, writer, &arena);
    pools.uses_jumbo_strings = uses_jumbo_strings || options->uses_jumbo_strings;
    DexClassSpec spec = {.type_id = pools_id(&pools, file->this_class),
                         .access_flags = file->access_flags,
                         .major_version = file->major_version,
                         .minor_version = file->minor_version,
                         .note_flags = metadata_notes(file, file->common.annotations),
                         .interface_count = file->interfaces.count,
                         .field_count = file->field_count,
                         .method_count = file->method_count,
                         .attributes = metadata_of_class(&pools),
                         .reflection = metadata_for_reflection(&pools)};
    spec.superclass_id = file->super_class ? pools_id(&pools, file->super_class) : DEX_NO_INDEX;
    spec.source_file_id = file->source_file ? dex_writer_string(writer, file->source_file) : DEX_NO_INDEX;
    uint32_t *interface_ids = ARENA_ARRAY(&arena, uint32_t, file->interfaces.count);
    for (uint32_t i = 0; i < file->interfaces.count; i++)
        interface_ids[i] = pools_id(&pools, index_table_get(file->interfaces, i));
    spec.interface_ids = interface_ids;
    spec.fields = translate_fields(&pools, spec.type_id);
    spec.methods = translate_methods(&pools, spec.type_id, options, error);
    spec.interface_method_ids = pools.interface_method_ids.items;
    spec.interface_method_count = (uint32_t)pools.interface_method_ids.count;
    if (pools_are_exhausted(&pools)) {
        error_set_kind(error, ERROR_FORMAT, "Call sites have more than %d bootstrap arguments in class file %s",
                       BOOTSTRAP_ARGUMENT_LIMIT, file->name);
    } else if (spec.methods) {
        return dex_writer_add_class(writer, &spec, error);
    }
    dex_writer_abandon_class(writer);
    return DEX_ADD_INVALID;
}

/* `writer` is empty. The second try is for a class with more strings than const-string can name. */
static bool add_first_class(DexWriter *writer, const ClassFile *file, const TranslateOptions *options, Error *error) {
    DexAddResult result = add_class(writer, file, options, false, error);
    if (result == DEX_ADD_FULL) result = add_class(writer, file, options, true, error);
    return result == DEX_ADD_DONE;
}

bool translate_class(Bytes class_file, const TranslateOptions *options, Buffer *dex, Error *error) {
    SCOPED_ARENA(arena);
    ClassFile file;
    if (!class_file_read(&file, class_file, options, &arena, error)) return false;
    DexWriter *writer = dex_writer_new();
    bool is_added = add_first_class(writer, &file, options, error);
    if (is_added) dex_writer_finish(writer, options->omits_checksum ? DEX_FINISH_BARE : DEX_FINISH_UNSIGNED, dex);
    dex_writer_free(writer);
    return is_added;
}

struct Multidex {
    DexWriter *writer;
    DexFinish finish;
    DexBuffers files;
    HashTable names;
    Arena arena; /* for the names */
};

static Multidex *multidex_over(DexWriter *writer, DexFinish finish) {
    Multidex *multidex = memory_allocate(1, sizeof *multidex);
    multidex->writer = writer;
    multidex->finish = finish;
    return multidex;
}

Multidex *multidex_new(void) {
    return multidex_over(dex_writer_new(), DEX_FINISH_UNSIGNED);
}

Multidex *multidex_new_for_export(void) {
    return multidex_over(dex_writer_new_for_export(), DEX_FINISH_SIGNED);
}

static void finish_file(Multidex *multidex) {
    if (!dex_writer_class_count(multidex->writer)) return;
    VECTOR_PUSH(&multidex->files, (Buffer){0});
    dex_writer_finish(multidex->writer, multidex->finish, &multidex->files.items[multidex->files.count - 1]);
}

static bool is_same_name(const void *entry, const void *key) {
    return text_equals(entry, key);
}

bool multidex_add_class(Multidex *multidex, Bytes class_file, const TranslateOptions *options, Error *error) {
    SCOPED_ARENA(arena);
    ClassFile file;
    if (!class_file_read(&file, class_file, options, &arena, error)) return false;
    uint32_t hash = hash_text(file.name);
    if (hash_table_find(&multidex->names, hash, is_same_name, file.name)) {
        return error_set(error, "Duplicate definition of class %s", file.name);
    }
    DexAddResult result = add_class(multidex->writer, &file, options, false, error);
    if (result == DEX_ADD_FULL) {
        finish_file(multidex);
        if (!add_first_class(multidex->writer, &file, options, error)) return false;
    } else if (result != DEX_ADD_DONE) {
        return false;
    }
    hash_table_add(&multidex->names, &multidex->arena, hash,
                   arena_copy_text(&multidex->arena, file.name, strlen(file.name)));
    return true;
}

void multidex_finish(Multidex *multidex, DexBuffers *files) {
    finish_file(multidex);
    VECTOR_FOR_EACH (file, &multidex->files) VECTOR_PUSH(files, *file);
    multidex->files.count = 0;
}

void multidex_free(Multidex *multidex) {
    dex_writer_free(multidex->writer);
    dex_buffers_free(&multidex->files);
    arena_free(&multidex->arena);
    free(multidex);
}

void dex_buffers_free(DexBuffers *files) {
    VECTOR_FOR_EACH (file, files) buffer_free(file);
    VECTOR_FREE(files);
}
