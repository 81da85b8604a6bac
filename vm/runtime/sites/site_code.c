/* The methods of a site's class, an instruction at a time. */
#include "dex/descriptor.h"
#include "runtime/sites/site_class.h"

enum {
    SCRATCH_WORDS = 6,  /* three wide operands */
    NEAR_REGISTERS = 16 /* every instruction can name these */
};

static const struct {
    const char *class, *name, *descriptor;
} library_methods[] = {
#define LIBRARY_METHOD(method, class, name, descriptor) {class, name, descriptor},
#include "libcore/jdk17/sites.def"
};

static uint32_t method_id(SiteClass *class, uint32_t owner_id, const char *name, const char *descriptor) {
    uint32_t name_id = dex_writer_string(class->writer, name);
    return dex_writer_method(class->writer, owner_id, name_id, dex_writer_proto(class->writer, descriptor));
}

void site_method_begin(SiteClass *class, uint32_t access_flags, const char *name, SiteType type, uint32_t local_words,
                       uint32_t call_words) {
    Arena *arena = class->site->arena;
    class->next_local = MAX(call_words, (uint32_t)SCRATCH_WORDS);
    uint32_t first_parameter = class->next_local + local_words, end = first_parameter;
    uint32_t *parameter = class->parameters = ARENA_ARRAY(arena, uint32_t, type.count + 1);
    if (!(access_flags & ACC_STATIC)) *parameter++ = end++;
    for (uint32_t i = 0; i < type.count; i++) {
        *parameter++ = end;
        end += type_word_count(site_shorty(type.parameters[i]));
    }
    class->code = ARENA_NEW(arena, DexCodeSpec);
    *class->code = (DexCodeSpec){.registers_size = (uint16_t)end,
                                 .ins_size = (uint16_t)(end - first_parameter),
                                 .outs_size = (uint16_t) class->next_local,
                                 .temporary_count = (uint16_t)first_parameter};
    memset(&class->units, 0, sizeof class->units);
    uint32_t id = method_id(class, class->type_id, name, site_type_descriptor(arena, type));
    VECTOR_PUSH_IN(arena, &class->methods,
                   (DexMemberSpec){.id = id, .access_flags = access_flags, .code = class->code});
}

uint32_t site_local(SiteClass *class, char type) {
    uint32_t local = class->next_local;
    class->next_local += type_word_count(type);
    CHECK(class->next_local <= class->code->temporary_count);
    return local;
}

static void append(SiteClass *class, Instruction instruction) {
    CHECK(instruction_fits(&instruction));
    VECTOR_RESERVE_IN(class->site->arena, &class->units, INSTRUCTION_MAX_UNITS);
    class->units.count += instruction_encode(&instruction, class->units.items + class->units.count);
    class->code->insns = class->units.items;
    class->code->insns_size = (uint32_t) class->units.count;
}

/* How far an opcode's form for a type lies after that for an int, where they come as narrow, wide and object. */
static uint32_t form_of(char type) {
    return type == 'L' ? 2 : descriptor_is_wide(type);
}

static void emit_move(SiteClass *class, char type, uint32_t to, uint32_t from) {
    Instruction move = {.opcode = OP_MOVE + form_of(type) * (OP_MOVE_WIDE - OP_MOVE), .a = to, .b = from};
    while (!instruction_fits(&move)) move.opcode++; /* each has a wider form after it */
    append(class, move);
}

static char type_of_role(OperandRole role) {
    if (role_is_wide(role)) return 'J';
    return role_type(role) == OPERAND_REF ? 'L' : 'I';
}

void site_emit(SiteClass *class, Instruction instruction) {
    const uint8_t *roles = opcode_info[instruction.opcode].roles;
    Instruction near = instruction;
    for (uint32_t i = 0; i < COUNT_OF(near.registers) && !instruction_fits(&near); i++) {
        if (!role_is_register(roles[i]) || near.registers[i] < NEAR_REGISTERS) continue;
        near.registers[i] = SITE_SCRATCH + 2 * i;
        if (roles[i] & ROLE_READS)
            emit_move(class, type_of_role(roles[i]), near.registers[i], instruction.registers[i]);
    }
    append(class, near);
    if (roles[0] & ROLE_WRITES && near.a != instruction.a)
        emit_move(class, type_of_role(roles[0]), instruction.a, near.a);
}

void site_emit_integer(SiteClass *class, uint32_t to, int32_t value) {
    site_emit(class, (Instruction){.opcode = OP_CONST, .a = to, .literal = value});
}

void site_emit_text(SiteClass *class, uint32_t to, const char *text) {
    VECTOR_PUSH_IN(class->site->arena, &class->texts, text);
    site_emit(class,
              (Instruction){.opcode = OP_CONST_STRING, .a = to, .index = dex_writer_string(class->writer, text)});
}

void site_emit_field(SiteClass *class, Opcode opcode, char type, uint32_t value, uint32_t object, uint32_t field_id) {
    static const char small_types[] = "ZBCS";
    const char *small = strchr(small_types, type);
    opcode += small ? OP_IGET_BOOLEAN - OP_IGET + (uint32_t)(small - small_types) : form_of(type);
    site_emit(class, (Instruction){.opcode = opcode, .a = value, .b = object, .index = field_id});
}

void site_emit_return(SiteClass *class, char type, uint32_t value) {
    site_emit(class, type == 'V' ? (Instruction){.opcode = OP_RETURN_VOID}
                                 : (Instruction){.opcode = OP_RETURN + form_of(type), .a = value});
}

size_t site_emit_branch(SiteClass *class, Opcode opcode, uint32_t left, uint32_t right) {
    size_t branch = class->units.count;
    append(class, (Instruction){.opcode = opcode, .a = left, .b = right});
    return branch;
}

void site_land(SiteClass *class, size_t branch) {
    class->units.items[branch + 1] = (uint16_t)(class->units.count - branch);
}

/* Puts the operands where the call can name them: a few anywhere near, or more in the scratch registers. */
static void place_operands(SiteClass *class, Instruction *call, const char *types, const uint32_t *operands) {
    for (const char *type = types; *type; type++) call->argument_count += type_word_count(*type);
    bool is_range = call->argument_count > INSTRUCTION_MAX_LISTED_ARGUMENTS;
    for (uint32_t i = 0, position = 0; types[i]; i++) {
        uint32_t words = type_word_count(types[i]), first = operands[i];
        if (is_range || first + words > NEAR_REGISTERS) {
            first = SITE_SCRATCH + position;
            emit_move(class, types[i], first, operands[i]);
        }
        for (uint32_t word = 0; word < words; word++, position++) {
            if (!is_range) call->arguments[position] = (uint16_t)(first + word);
        }
    }
    if (!is_range) return;
    call->opcode += OP_INVOKE_VIRTUAL_RANGE - OP_INVOKE_VIRTUAL;
    call->arguments[0] = SITE_SCRATCH;
}

void site_emit_call(SiteClass *class, SiteCallee callee, const uint32_t *operands, uint32_t result) {
    Arena *arena = class->site->arena;
    Instruction call = {.opcode = callee.opcode,
                        .index = method_id(class, callee.owner_id, callee.name, callee.descriptor)};
    char *types = ARENA_ARRAY(arena, char, strlen(callee.descriptor)), *end = types;
    if (callee.opcode != OP_INVOKE_STATIC) *end++ = 'L';
    const char *at = callee.descriptor + 1;
    for (; *at != ')'; at = descriptor_skip_type(at)) *end++ = descriptor_shorty(*at);
    if (callee.is_in_interface && callee.opcode == OP_INVOKE_STATIC)
        VECTOR_PUSH_IN(arena, &class->interface_method_ids, call.index);
    place_operands(class, &call, types, operands);
    append(class, call);
    char returned = descriptor_shorty(at[1]);
    if (returned != 'V') site_emit(class, (Instruction){.opcode = OP_MOVE_RESULT + form_of(returned), .a = result});
}

uint32_t site_library_owner_id(SiteClass *class, LibraryMethod method) {
    return site_library_type_id(class, library_methods[method].class);
}

void site_emit_library_call(SiteClass *class, LibraryMethod method, char type, const uint32_t *operands,
                            uint32_t result) {
    const char *name = library_methods[method].name, *descriptor = library_methods[method].descriptor;
    const char *gap = strchr(descriptor, '?');
    if (gap) {
        const Class *operand = type == 'L' ? known_class(CLASS_STRING) : primitive_class(type);
        descriptor = arena_format(class->site->arena, "%.*s%s%s", (int)(gap - descriptor), descriptor,
                                  operand->descriptor, gap + 1);
    }
    Opcode opcode = *name == '<' ? OP_INVOKE_DIRECT : OP_INVOKE_STATIC;
    site_emit_call(class, (SiteCallee){opcode, site_library_owner_id(class, method), name, descriptor, false}, operands,
                   result);
}
