#include "classfile/flow.h"

#include "dex/access_flags.h"

#include <limits.h>

/* The detail of an int: the narrower types that it is known to fit. */
enum { FITS_BOOLEAN = 1, FITS_BYTE = 2, FITS_CHAR = 4, FITS_SHORT = 8 };

/* The detail of a reference is one of these, or for an array of primitives `dimensions * DIMENSION + letter`.
 * The detail of a return address is the instruction to return to. */
enum { SOME_CLASS, ONLY_NULL, PLAIN_OBJECT, DIMENSION = 256 };

typedef struct {
    MethodBody *body;
    Flow *flow;
    Bytecode *at;
    bool *is_pending; /* by block: its entry has changed since it was last run */
    PagedSlots locals;
    SlotType *stack;
    uint32_t depth;
} Analysis;

static bool reject(const Analysis *analysis, const char *cause) {
    return bytecode_reject(analysis->body, analysis->at, cause);
}

/* Types. */

static uint32_t ranges_of_letter(char letter) {
    switch (letter) {
    case 'Z': return FITS_BOOLEAN | FITS_BYTE | FITS_CHAR | FITS_SHORT;
    case 'B': return FITS_BYTE | FITS_SHORT;
    case 'C': return FITS_CHAR;
    case 'S': return FITS_SHORT;
    default: return 0;
    }
}

static SlotType type_of_int(int32_t value) {
    return (SlotType){KIND_INT,
                      (value == 0 || value == 1 ? FITS_BOOLEAN : 0) | (value == (int8_t)value ? FITS_BYTE : 0) |
                          (value == (uint16_t)value ? FITS_CHAR : 0) | (value == (int16_t)value ? FITS_SHORT : 0)};
}

static SlotType type_of_descriptor(const char *descriptor) {
    static const char object[] = "Ljava/lang/Object;";
    if (*descriptor == 'L' && strncmp(descriptor, object, strlen(object)) == 0) {
        return (SlotType){KIND_REFERENCE, PLAIN_OBJECT};
    }
    if (*descriptor != '[') return (SlotType){kind_of_letter(*descriptor), ranges_of_letter(*descriptor)};
    size_t dimensions = strspn(descriptor, "[");
    uint8_t element = (uint8_t)descriptor[dimensions];
    return (SlotType){KIND_REFERENCE, element == 'L' ? SOME_CLASS : dimensions * DIMENSION + element};
}

static SlotType type_of_class(const Analysis *analysis) {
    const char *name = analysis->body->file->constants[analysis->at->index].text;
    return name[0] == '[' ? type_of_descriptor(name) : (SlotType){KIND_REFERENCE, SOME_CLASS};
}

static bool is_wide(SlotType type) {
    return type.kind == KIND_LONG || type.kind == KIND_DOUBLE;
}

static SlotType join(SlotType left, SlotType right) {
    if (left.kind != right.kind) return (SlotType){KIND_UNUSABLE, 0};
    if (left.detail == right.detail) return left;
    if (left.kind == KIND_INT) return (SlotType){KIND_INT, left.detail & right.detail};
    if (left.kind != KIND_REFERENCE) return (SlotType){KIND_UNUSABLE, 0};
    if (left.detail == ONLY_NULL || right.detail == PLAIN_OBJECT) return right;
    if (right.detail == ONLY_NULL || left.detail == PLAIN_OBJECT) return left;
    return (SlotType){KIND_REFERENCE, SOME_CLASS};
}

/* Edges. */

static uint32_t pack(SlotType type) {
    return type.kind | (uint32_t)type.detail << CHAR_BIT;
}

static SlotType unpack(uint32_t slot) {
    return (SlotType){slot & UINT8_MAX, slot >> CHAR_BIT};
}

static uint32_t join_packed(__attribute__((unused)) void *context, uint32_t saved, uint32_t arriving) {
    return pack(join(unpack(saved), unpack(arriving)));
}

static bool enter(Analysis *analysis, Block *block, const SlotType *stack, uint32_t depth) {
    MethodBody *body = analysis->body;
    PagedSlots *locals = &analysis->locals;
    bool *is_pending = &analysis->is_pending[block - analysis->flow->blocks];
    size_t new_bytes = locals->allocated_bytes + (block->stack ? 0 : depth * sizeof(SlotType));
    if (!bytecode_spend(body, 1 + depth + locals->visited_count + new_bytes * STEPS_PER_BYTE_ALLOCATED)) return false;
    locals->visited_count = locals->allocated_bytes = 0;
    if (!block->stack) {
        block->locals = paged_slots_save(locals);
        block->stack = arena_copy(body->arena, stack, depth * sizeof(SlotType));
        block->depth = depth;
        *is_pending = true;
        return true;
    }
    if (block->depth != depth) return reject(analysis, "Inconsistent stack height");
    *is_pending |= paged_slots_merge(locals, block->locals, join_packed, NULL);
    for (uint32_t i = 0; i < depth; i++) {
        SlotType joined = join(block->stack[i], stack[i]);
        if (joined.kind == KIND_UNUSABLE) return reject(analysis, "Mismatched stack types");
        *is_pending |= pack(joined) != pack(block->stack[i]);
        block->stack[i] = joined;
    }
    return true;
}

static bool branch_to(Analysis *analysis, uint32_t target) {
    if (target == analysis->body->code.count) return reject(analysis, "Control flow falls through code end");
    Block *block = &analysis->flow->blocks[analysis->flow->block_of[target]];
    block->is_entered_normally = true;
    return enter(analysis, block, analysis->stack, analysis->depth);
}

static bool enter_handlers(Analysis *analysis, const Block *block) {
    VECTOR_FOR_EACH (range, &block->ranges) {
        if (!analysis->body->method->code->max_stack) return reject(analysis, "Operand stack overflow");
        Block *handler = &analysis->flow->blocks[analysis->flow->block_of[(*range)->handler]];
        handler->is_handler = true;
        if (!enter(analysis, handler, &(SlotType){KIND_REFERENCE, SOME_CLASS}, 1)) return false;
    }
    return true;
}

/* The operand stack. */

static bool push_slot(Analysis *analysis, SlotType type) {
    if (analysis->depth == analysis->body->method->code->max_stack) return reject(analysis, "Operand stack overflow");
    analysis->stack[analysis->depth++] = type;
    analysis->flow->deepest_stack = MAX(analysis->flow->deepest_stack, analysis->depth);
    return true;
}

static bool push(Analysis *analysis, SlotType type) {
    return push_slot(analysis, type) && (!is_wide(type) || push_slot(analysis, (SlotType){KIND_SECOND_HALF, 0}));
}

/* Pushes nothing for void, or for an empty text. */
static bool push_descriptor(Analysis *analysis, const char *descriptor) {
    return !type_letter_slots(*descriptor) || push(analysis, type_of_descriptor(descriptor));
}

static bool drop(Analysis *analysis, uint32_t slots) {
    if (analysis->depth < slots) return reject(analysis, "Operand stack underflow");
    analysis->depth -= slots;
    analysis->at->untouched_depth = (uint16_t)analysis->depth;
    return true;
}

/* Pops values of the types listed, up to a terminator or a parenthesis. They stay readable above the stack. */
static bool pop(Analysis *analysis, const char *types) {
    if (!drop(analysis, signature_list_slots(types))) return false;
    const SlotType *slot = analysis->stack + analysis->depth;
    for (const char *type = types; *type && *type != ')'; type = signature_skip_type(type)) {
        if (slot->kind != kind_of_letter(*type)) return reject(analysis, "Bad type on operand stack");
        slot += type_letter_slots(*type);
    }
    return true;
}

/* The slot `offset` places into what was last popped. */
static SlotType popped(const Analysis *analysis, uint32_t offset) {
    return analysis->stack[analysis->depth + offset];
}

/* Instructions. */

static bool shuffle(Analysis *analysis, const BytecodeInfo *info) {
    SlotType taken[sizeof info->takes];
    uint32_t count = (uint32_t)strlen(info->takes);
    if (!drop(analysis, count)) return false;
    memcpy(taken, analysis->stack + analysis->depth, count * sizeof *taken);
    bool splits_a_value = count && taken[0].kind == KIND_SECOND_HALF;
    bool expects_half = false;
    for (const char *name = info->gives; *name; name++) {
        SlotType type = taken[*name - 'a'];
        splits_a_value |= expects_half != (type.kind == KIND_SECOND_HALF);
        expects_half = is_wide(type);
        if (!push_slot(analysis, type)) return false;
    }
    return !splits_a_value || reject(analysis, "Bad type on operand stack");
}

static SlotType local(const Analysis *analysis, uint32_t index) {
    return unpack(analysis->locals.slots[index]);
}

static void set_local(Analysis *analysis, uint32_t index, SlotType type) {
    if (index > 0 && is_wide(local(analysis, index - 1))) paged_slots_set(&analysis->locals, index - 1, KIND_UNUSABLE);
    paged_slots_set(&analysis->locals, index, pack(type));
    if (is_wide(type)) paged_slots_set(&analysis->locals, index + 1, KIND_SECOND_HALF);
}

static bool store(Analysis *analysis, const BytecodeInfo *info) {
    Bytecode *bytecode = analysis->at;
    bool is_address = info->takes[0] == KIND_REFERENCE && analysis->depth > 0 &&
                      analysis->stack[analysis->depth - 1].kind == KIND_RETURN_ADDRESS;
    if (!(is_address ? drop(analysis, 1) : pop(analysis, info->takes))) return false;
    bytecode->overwrites_nothing =
        local(analysis, bytecode->index).kind == KIND_UNUSABLE &&
        local(analysis, bytecode->index + is_wide(popped(analysis, 0))).kind == KIND_UNUSABLE;
    set_local(analysis, bytecode->index, popped(analysis, 0));
    return true;
}

static bool check_local(const Analysis *analysis, Kind kind) {
    return local(analysis, analysis->at->index).kind == kind || reject(analysis, "Bad local variable type");
}

/* Pops the operands of an array load or store, and gives the type of the elements. */
static bool access_array(Analysis *analysis, const BytecodeInfo *info, SlotType *element) {
    if (!pop(analysis, info->takes)) return false;
    uint32_t array = popped(analysis, 0).detail;
    char letter = (char)info->implied;
    analysis->at->is_on_booleans = letter == 'B' && array == DIMENSION + 'Z';
    if (analysis->at->is_on_booleans) letter = 'Z';
    if (letter == KIND_REFERENCE) {
        *element = (SlotType){KIND_REFERENCE, array > DIMENSION    ? array - DIMENSION
                                              : array == ONLY_NULL ? ONLY_NULL
                                                                   : SOME_CLASS};
        if (array / DIMENSION != 1) return true;
    } else {
        *element = (SlotType){kind_of_letter(letter), ranges_of_letter(letter)};
        if (array == ONLY_NULL || array == DIMENSION + (uint32_t)letter) return true;
    }
    return reject(analysis, "Bad type on operand stack");
}

static bool compute(Analysis *analysis, const BytecodeInfo *info) {
    if (!pop(analysis, info->takes)) return false;
    uint8_t opcode = analysis->at->opcode;
    if (opcode != JVM_IAND && opcode != JVM_IOR && opcode != JVM_IXOR) return push_descriptor(analysis, info->gives);
    return push(analysis, join(popped(analysis, 0), popped(analysis, 1)));
}

static bool new_array(Analysis *analysis) {
    const Bytecode *bytecode = analysis->at;
    bool is_multiple = bytecode->action == DO_NEW_MULTI_ARRAY;
    for (int32_t i = 0; i < (is_multiple ? bytecode->value : 1); i++) {
        if (!pop(analysis, "I")) return false;
    }
    if (bytecode->opcode == JVM_NEWARRAY)
        return push(analysis, (SlotType){KIND_REFERENCE, DIMENSION + bytecode->value});
    SlotType type = type_of_class(analysis);
    if (!is_multiple && type.detail > DIMENSION) type.detail += DIMENSION;
    return push(analysis, type);
}

static bool leave(Analysis *analysis, const BytecodeInfo *info) {
    char letter = *signature_return_type(analysis->body->method->descriptor);
    if (letter == 'V') return !info->takes[0] || reject(analysis, "Method does not expect a return value");
    if (!info->takes[0]) return reject(analysis, "Method expects a return value");
    if (!pop(analysis, info->takes)) return false;
    uint32_t needed = ranges_of_letter(letter);
    analysis->at->is_in_range = (popped(analysis, 0).detail & needed) == needed;
    return popped(analysis, 0).kind == kind_of_letter(letter) || reject(analysis, "Bad return type");
}

static bool branch(Analysis *analysis) {
    const Bytecode *bytecode = analysis->at;
    for (uint32_t i = 0; i < bytecode_case_count(bytecode); i++) {
        if (!branch_to(analysis, bytecode->cases[i].target)) return false;
    }
    return branch_to(analysis, bytecode->target);
}

static bool step(Analysis *analysis) {
    Bytecode *bytecode = analysis->at;
    const BytecodeInfo *info = &bytecode_info[bytecode->opcode];
    const Constant *constants = analysis->body->file->constants;
    SlotType element;
    bytecode->untouched_depth = (uint16_t)analysis->depth;
    switch ((Action)bytecode->action) {
    case DO_PUSH:
        if (info->gives[0] == KIND_INT) return push(analysis, type_of_int(bytecode->value));
        return push(analysis, (SlotType){(uint8_t)info->gives[0], info->gives[0] == KIND_REFERENCE ? ONLY_NULL : 0});
    case DO_LDC: return push_descriptor(analysis, bytecode_constant_type(&constants[bytecode->index]));
    case DO_LOAD:
        return check_local(analysis, (Kind)info->gives[0]) && push(analysis, local(analysis, bytecode->index));
    case DO_STORE: return store(analysis, info);
    case DO_INCREMENT:
        if (!check_local(analysis, KIND_INT)) return false;
        set_local(analysis, bytecode->index, (SlotType){KIND_INT, 0});
        return true;
    case DO_SHUFFLE: return shuffle(analysis, info);
    case DO_COMPUTE: return compute(analysis, info);
    case DO_ARRAY_LOAD: return access_array(analysis, info, &element) && push(analysis, element);
    case DO_ARRAY_STORE: return access_array(analysis, info, &element);
    case DO_GET_FIELD:
        return pop(analysis, info->takes) && push_descriptor(analysis, constants[bytecode->index].descriptor);
    case DO_PUT_FIELD: return pop(analysis, constants[bytecode->index].descriptor) && pop(analysis, info->takes);
    case DO_INVOKE:
        return pop(analysis, constants[bytecode->index].descriptor + 1) && pop(analysis, info->takes) &&
               push_descriptor(analysis, signature_return_type(constants[bytecode->index].descriptor));
    case DO_NEW_ARRAY:
    case DO_NEW_MULTI_ARRAY: return new_array(analysis);
    case DO_CAST:
        if (!pop(analysis, info->takes)) return false;
        bytecode->is_on_plain_object = popped(analysis, 0).detail == PLAIN_OBJECT;
        return push(analysis, type_of_class(analysis));
    case DO_NEW:
    case DO_INSTANCE_OF:
    case DO_THROW: return pop(analysis, info->takes) && push_descriptor(analysis, info->gives);
    case DO_IF:
    case DO_GOTO:
    case DO_SWITCH: return pop(analysis, info->takes) && branch(analysis);
    case DO_JSR:
        return push(analysis, (SlotType){KIND_RETURN_ADDRESS, bytecode + 1 - analysis->body->code.items}) &&
               branch(analysis);
    case DO_RET:
        if (bytecode->opcode != JVM_RET) return reject(analysis, "Control flow falls through code end");
        if (!check_local(analysis, KIND_RETURN_ADDRESS)) return false;
        bytecode->target = local(analysis, bytecode->index).detail;
        return branch(analysis);
    case DO_RETURN: return leave(analysis, info);
    case DO_FILL_NEW_ARRAY: break;
    }
    return false;
}

/* Following an instruction means reading its descriptor, and lowering anewarray means copying its class's name. */
static size_t steps_of(const MethodBody *body, const Bytecode *bytecode) {
    enum { PLAIN_STEPS = 16 };
    if (bytecode->opcode == JVM_ANEWARRAY)
        return PLAIN_STEPS + strlen(body->file->constants[bytecode->index].text) * STEPS_PER_BYTE_ALLOCATED;
    return PLAIN_STEPS +
           (bytecode->action == DO_INVOKE ? strlen(body->file->constants[bytecode->index].descriptor) : 0);
}

static bool run_block(Analysis *analysis, const Block *block) {
    MethodBody *body = analysis->body;
    paged_slots_load(&analysis->locals, block->locals);
    memcpy(analysis->stack, block->stack, block->depth * sizeof(SlotType));
    analysis->depth = block->depth;
    /* Settling the stack at the block's end may search it once for each value. */
    if (!bytecode_spend(body, (uint64_t)block->depth * block->depth)) return false;
    bool have_locals_changed = true;
    for (uint32_t index = block->start; index < block->end; index++) {
        analysis->at = &body->code.items[index];
        if (have_locals_changed && !enter_handlers(analysis, block)) return false;
        /* Lowering an instruction takes time in proportion to the depth of the stack. */
        if (!bytecode_spend(body, steps_of(body, analysis->at) + analysis->depth) || !step(analysis)) return false;
        have_locals_changed = analysis->at->action == DO_STORE || analysis->at->action == DO_INCREMENT;
    }
    return !bytecode_falls_through(&body->code.items[block->end - 1]) || branch_to(analysis, block->end);
}

/* Blocks. */

static void split_into_blocks(const MethodBody *body, Flow *flow) {
    uint32_t count = (uint32_t)body->code.count;
    uint32_t *starts_block = flow->block_of = ARENA_ARRAY(body->arena, uint32_t, count + 1);
    starts_block[0] = true;
    for (uint32_t index = 0; index < count; index++) {
        const Bytecode *bytecode = &body->code.items[index];
        if (bytecode->action >= DO_IF) starts_block[index + 1] = true;
        if (bytecode_has_target(bytecode)) starts_block[bytecode->target] = true;
        for (uint32_t i = 0; i < bytecode_case_count(bytecode); i++) starts_block[bytecode->cases[i].target] = true;
    }
    VECTOR_FOR_EACH (range, &body->ranges) {
        starts_block[range->start] = starts_block[range->end] = starts_block[range->handler] = true;
    }
    for (uint32_t index = 0; index < count; index++) {
        flow->block_count += starts_block[index];
        flow->block_of[index] = flow->block_count - 1;
    }
    flow->block_of[count] = flow->block_count;
    flow->blocks = ARENA_ARRAY(body->arena, Block, flow->block_count);
    for (uint32_t index = 0; index < count; index++) {
        Block *block = &flow->blocks[flow->block_of[index]];
        if (!block->end) block->start = index;
        block->end = index + 1;
    }
}

static bool attach_ranges(MethodBody *body, Flow *flow) {
    VECTOR_FOR_EACH (range, &body->ranges) {
        uint32_t first = flow->block_of[range->start];
        uint32_t end = flow->block_of[range->end];
        if (!bytecode_spend(body, (end - first) * 4 * sizeof(void *) * STEPS_PER_BYTE_ALLOCATED)) return false;
        for (Block *block = flow->blocks + first; block < flow->blocks + end; block++) {
            if (block->ranges.count && !block->ranges.items[block->ranges.count - 1]->catch_type) continue;
            VECTOR_PUSH_IN(body->arena, &block->ranges, range);
        }
    }
    return true;
}

static void set_arguments(Analysis *analysis) {
    const ClassFileMethod *method = analysis->body->method;
    uint32_t index = 0;
    if (!(method->access_flags & ACC_STATIC)) set_local(analysis, index++, (SlotType){KIND_REFERENCE, SOME_CLASS});
    for (const char *type = method->descriptor + 1; *type != ')'; type = signature_skip_type(type)) {
        /* Nothing makes a caller keep to the range of a narrow parameter. */
        set_local(analysis, index,
                  kind_of_letter(*type) == KIND_INT ? (SlotType){KIND_INT, 0} : type_of_descriptor(type));
        index += type_letter_slots(*type);
    }
}

bool flow_analyze(MethodBody *body, Flow *flow) {
    enum { BLOCKS_SCANNED_PER_STEP = 32 };
    *flow = (Flow){0};
    split_into_blocks(body, flow);
    if (!attach_ranges(body, flow)) return false;
    Analysis analysis = {.body = body, .flow = flow, .is_pending = ARENA_ARRAY(body->arena, bool, flow->block_count)};
    /* A block has one depth, whatever the path to it, and no instruction adds more than two slots. */
    size_t stack_slots = MIN(body->method->code->max_stack, 2 * body->code.count + 1) + 1;
    if (!bytecode_spend(body, (body->local_count + stack_slots) * sizeof(SlotType))) return false;
    analysis.locals = paged_slots_new(body->local_count, body->arena);
    analysis.stack = ARENA_ARRAY(body->arena, SlotType, stack_slots);
    set_arguments(&analysis);
    if (!branch_to(&analysis, 0)) return false;
    for (bool has_run = true; has_run;) {
        has_run = false;
        if (!bytecode_spend(body, 1 + flow->block_count / BLOCKS_SCANNED_PER_STEP)) return false;
        const bool *end = analysis.is_pending + flow->block_count;
        for (bool *next = analysis.is_pending; (next = memchr(next, true, (size_t)(end - next))); next++) {
            *next = false;
            has_run = true;
            if (!run_block(&analysis, &flow->blocks[next - analysis.is_pending])) return false;
        }
    }
    return true;
}
