/* Turns each reachable bytecode into operations, block by block, in the order of the class file. */
#include "base/texts.h"
#include "classfile/polymorphic.h"
#include "classfile/symbolic_stack.h"
#include "dex/access_flags.h"

/* A block has two labels: one for branches, and before it one for exceptions. The last label is the unlocking handler.
 */
enum { LABELS_PER_BLOCK = 2 };

typedef struct {
    SymbolicStack stack;
    MethodBody *body;
    const Flow *flow;
    Pools *pools;
    const Block *block;
    const Bytecode *at;
    bool is_synchronized;
    Operand lock;
    uint32_t labelled_count; /* of bytecodes */
} Lowering;

static uint32_t label_of(const Lowering *lowering, uint32_t target) {
    return lowering->flow->block_of[target] * LABELS_PER_BLOCK;
}

static uint32_t unlock_label(const Lowering *lowering) {
    return lowering->flow->block_count * LABELS_PER_BLOCK;
}

static void place_label(Lowering *lowering, uint32_t label) {
    Operations *operations = lowering->stack.operations;
    operations->labels.items[label] = (uint32_t)operations->list.count;
}

/* Places the labels of the bytecodes up to and including this one, so that locals' scopes can be found again. */
static void label_bytecodes(Lowering *lowering, size_t last) {
    uint32_t first_label = lowering->stack.operations->first_bytecode_label;
    while (first_label && lowering->labelled_count <= last)
        place_label(lowering, first_label + lowering->labelled_count++);
}

/* Pops `slots` slots and pushes a result of type `gives`, if it has one. The result is the first operand. */
static Operation *apply(Lowering *lowering, Opcode opcode, uint32_t slots, char gives) {
    Operand operands[3];
    uint32_t has_result = type_letter_slots(gives) > 0;
    uint32_t count = stack_pop(&lowering->stack, slots, operands + has_result);
    if (has_result) operands[0] = stack_push_result(&lowering->stack, shape_of_letter(gives));
    return stack_emit(&lowering->stack, opcode, has_result + count, operands);
}

/* Pops the operands of a put, which names the value first. */
static Operation *put(Lowering *lowering, Opcode opcode, uint32_t slots) {
    Operand operands[4];
    uint32_t count = stack_pop(&lowering->stack, slots, operands + 1);
    operands[0] = operands[count];
    return stack_emit(&lowering->stack, opcode, count, operands);
}

static void remove_entry(SymbolicStack *stack, StackEntry *entry) {
    *entry = *stack_peek(stack, 1);
    stack->depth--;
}

/* Constants and arithmetic. */

/* Whether the bytecode pushes a number or null, and its bits. */
static bool is_literal(const ClassFile *file, const Bytecode *bytecode, Shape *shape, int64_t *bits) {
    char letter = bytecode_info[bytecode->opcode].gives[0];
    if (bytecode->action == DO_PUSH) {
        union {
            float as_float;
            double as_double;
            int64_t bits;
        } value = {.bits = bytecode->value};
        if (letter == 'F') value.as_float = (float)bytecode->value;
        if (letter == 'D') value.as_double = bytecode->value;
        *bits = value.bits;
    } else if (bytecode->action == DO_LDC && file->constants[bytecode->index].tag <= CONSTANT_DOUBLE) {
        const Constant *constant = &file->constants[bytecode->index];
        letter = *bytecode_constant_type(constant);
        *bits = type_letter_slots(letter) == 2 ? (int64_t)constant->bits : (int32_t)constant->bits;
    } else {
        return false;
    }
    *shape = shape_of_letter(letter);
    return true;
}

static void take_result(Lowering *lowering, char gives) {
    if (gives != 'V') apply(lowering, (Opcode)(OP_MOVE_RESULT + shape_of_letter(gives)), 0, gives);
}

static void load_constant(Lowering *lowering) {
    Shape shape;
    int64_t bits;
    if (is_literal(lowering->body->file, lowering->at, &shape, &bits)) {
        stack_push_constant(&lowering->stack, shape, bits);
        return;
    }
    const Constant *constant = &lowering->body->file->constants[lowering->at->index];
    uint32_t id = pools_id(lowering->pools, lowering->at->index);
    if (constant->tag == CONSTANT_DYNAMIC) {
        stack_emit(&lowering->stack, OP_INVOKE_CUSTOM, 0, NULL)->index = id;
        take_result(lowering, constant->descriptor[0]);
        return;
    }
    Opcode opcode = lowering->pools->uses_jumbo_strings ? OP_CONST_STRING_JUMBO : OP_CONST_STRING;
    if (constant->tag == CONSTANT_CLASS) opcode = OP_CONST_CLASS;
    if (constant->tag == CONSTANT_METHOD_TYPE) opcode = OP_CONST_METHOD_TYPE;
    if (constant->tag == CONSTANT_METHOD_HANDLE) opcode = OP_CONST_METHOD_HANDLE;
    apply(lowering, opcode, 0, 'L')->index = id;
}

/* The form of an int opcode that takes this literal, which fits in 16 bits. Subtraction's is the reversed one. */
static Opcode literal_form(Opcode opcode, int64_t literal) {
    return (Opcode)((literal == (int8_t)literal ? OP_ADD_INT_LIT8 : OP_ADD_INT_LIT16) + opcode - OP_ADD_INT);
}

static bool compute_with_literal(Lowering *lowering, Opcode opcode) {
    if (opcode < OP_ADD_INT || opcode > OP_USHR_INT) return false;
    StackEntry *constant = stack_peek(&lowering->stack, 1);
    int64_t literal = constant->literal;
    if (constant->kind != ENTRY_CONSTANT) {
        constant--;
        literal = constant->literal;
        if (constant->kind != ENTRY_CONSTANT || opcode == OP_DIV_INT || opcode == OP_REM_INT || opcode >= OP_SHL_INT) {
            return false;
        }
    } else if (opcode == OP_SUB_INT) {
        opcode = OP_ADD_INT;
        literal = -literal;
    } else if (opcode >= OP_SHL_INT) {
        literal &= 31;
    }
    if (literal != (int16_t)literal) return false;
    remove_entry(&lowering->stack, constant);
    apply(lowering, literal_form(opcode, literal), 1, 'I')->literal = literal;
    return true;
}

/* Locals and the stack. */

static void store(Lowering *lowering, char letter) {
    Operand local = {lowering->at->index, shape_of_letter(letter)};
    StackEntry *entry = stack_peek(&lowering->stack, operand_width(local));
    stack_move(&lowering->stack, entry, local, lowering->block->ranges.count && !lowering->at->overwrites_nothing);
    lowering->stack.depth -= operand_width(local);
}

static void increment(Lowering *lowering) {
    Operand local = {lowering->at->index, SHAPE_NARROW};
    int32_t amount = lowering->at->value;
    stack_vacate(&lowering->stack, local);
    stack_emit(&lowering->stack, literal_form(OP_ADD_INT, amount), 2, (Operand[]){local, local})->literal = amount;
}

static void drop_unused_result(SymbolicStack *stack, const StackEntry *entry) {
    Operations *operations = stack->operations;
    if (operations->list.count == stack->block_start || !stack_owns_temporary(stack, entry)) return;
    const Operation *last = &operations->list.items[operations->list.count - 1];
    bool is_result = last->opcode >= OP_MOVE_RESULT && last->opcode <= OP_MOVE_RESULT_OBJECT;
    if (is_result && last->operands[0].slot == entry->place.slot) operations->list.count--;
}

static void shuffle(SymbolicStack *stack, const BytecodeInfo *info) {
    StackEntry taken[sizeof info->takes];
    uint32_t count = (uint32_t)strlen(info->takes);
    if (count && !info->gives[0]) drop_unused_result(stack, stack_peek(stack, count));
    memcpy(taken, stack_peek(stack, count), count * sizeof *taken);
    stack->depth -= count;
    for (const char *name = info->gives; *name; name++) stack->entries[stack->depth++] = taken[*name - 'a'];
}

/* Calls. */

static Operation *call(Lowering *lowering, Opcode opcode, uint32_t words) {
    SymbolicStack *stack = &lowering->stack;
    if (words > INSTRUCTION_MAX_LISTED_ARGUMENTS) {
        /* A method that passes on a run of its locals needs no copy of them. */
        const StackEntry *first = stack_peek(stack, words);
        uint32_t argument_words = lowering->body->argument_words;
        uint32_t end = first->place.slot < argument_words ? argument_words : lowering->body->local_count;
        bool is_run = first->place.slot + words <= end;
        for (uint32_t i = 0; i < words; i++) {
            is_run &= first[i].kind == ENTRY_SECOND_HALF ||
                      (first[i].kind == ENTRY_IN_SLOT && first[i].place.slot == first->place.slot + i);
        }
        for (uint32_t i = 0; i < words && !is_run; i++) {
            StackEntry *entry = stack_peek(stack, words - i);
            if (entry->kind == ENTRY_SECOND_HALF) continue;
            stack_move(stack, entry, (Operand){stack->operations->first_outgoing + i, entry->place.shape}, false);
        }
    }
    Operand operands[MAX_ARGUMENT_WORDS];
    uint32_t count = stack_pop(stack, words, operands);
    return stack_emit(stack, opcode, count, operands);
}

/* The stack slots that a bytecode passes in one call. */
static uint32_t call_words(const ClassFile *file, const Bytecode *bytecode) {
    if (bytecode->action == DO_NEW_MULTI_ARRAY) return (uint32_t)bytecode->value;
    if (bytecode->action != DO_INVOKE) return 0;
    return signature_argument_words(file->constants[bytecode->index].descriptor) +
           signature_list_slots(bytecode_info[bytecode->opcode].takes);
}

static void invoke(Lowering *lowering, Opcode opcode) {
    const ClassFile *file = lowering->body->file;
    Pools *pools = lowering->pools;
    uint32_t index = lowering->at->index;
    const Constant *method = &file->constants[index];
    Operation *operation = call(lowering, opcode, call_words(file, lowering->at));
    if (opcode == OP_INVOKE_CUSTOM) {
        operation->index = pools_call_site(pools, index);
    } else {
        const char *owner = file->constants[method->first].text;
        bool is_static = opcode == OP_INVOKE_STATIC;
        bool may_be_polymorphic = method->tag == CONSTANT_METHOD && opcode != OP_INVOKE_SUPER;
        const char *declared = may_be_polymorphic ? polymorphic_descriptor(owner, method->text, is_static) : NULL;
        if (declared) {
            operation->opcode = OP_INVOKE_POLYMORPHIC;
            operation->proto_id = pools_id(pools, method->second);
            operation->index =
                pools_named_method(pools, pools_class_descriptor(pools, method->first), method->text, declared);
        } else {
            operation->index = (is_static || opcode == OP_INVOKE_SUPER ? pools_exact_method : pools_id)(pools, index);
        }
        if (opcode == OP_INVOKE_SUPER && (method->text[0] == '<' || text_equals(owner, file->name))) {
            operation->opcode = OP_INVOKE_DIRECT;
        }
    }
    take_result(lowering, *signature_return_type(method->descriptor));
}

/* Objects and arrays. */

static void access_field(Lowering *lowering, const BytecodeInfo *info) {
    static const char variants[] = "IJLZBCS"; /* in the order of the opcodes */
    char letter = lowering->body->file->constants[lowering->at->index].descriptor[0];
    const char *narrow = strchr(variants, letter);
    Opcode opcode = (Opcode)(info->dex_opcode + (narrow ? narrow - variants : shape_of_letter(letter)));
    uint32_t slots = signature_list_slots(info->takes);
    Operation *operation = info->action == DO_GET_FIELD ? apply(lowering, opcode, slots, letter)
                                                        : put(lowering, opcode, slots + type_letter_slots(letter));
    operation->index = pools_id(lowering->pools, lowering->at->index);
}

/* check-cast changes the type of the register that it names, so that has to be one whose old type nothing needs. */
static void cast(Lowering *lowering) {
    SymbolicStack *stack = &lowering->stack;
    bool is_to_array = lowering->body->file->constants[lowering->at->index].text[0] == '[';
    const StackEntry *entry = stack_peek(stack, 1);
    bool is_in_place = entry->kind == ENTRY_CONSTANT || stack_owns_temporary(stack, entry) ||
                       (lowering->at->is_on_plain_object && !is_to_array && !stack_shares_place(stack, entry));
    if (!is_in_place) apply(lowering, OP_MOVE_OBJECT, 1, 'L');
    Operation *operation = apply(lowering, OP_CHECK_CAST, 1, 'V');
    operation->index = pools_id(lowering->pools, lowering->at->index);
    stack_push(stack, operation->operands[0]);
}

/* An array initialiser repeats these: dup, index, value, store. */
enum { BYTECODES_PER_ELEMENT = 4, FEWEST_FILLED_ELEMENTS = 3 };

static bool stores_literal(const Lowering *lowering, const Bytecode *first, uint32_t position, int64_t *bits) {
    const ClassFile *file = lowering->body->file;
    Shape shape;
    return first + BYTECODES_PER_ELEMENT <= lowering->body->code.items + lowering->block->end &&
           first[0].opcode == JVM_DUP && first[3].action == DO_ARRAY_STORE &&
           is_literal(file, &first[1], &shape, bits) && *bits == position && is_literal(file, &first[2], &shape, bits);
}

/* Turns the constant stores that follow a newarray into one fill-array-data, and skips them. */
static void fill_array(Lowering *lowering, char letter, int64_t length) {
    const Bytecode *first = lowering->at + 1;
    uint32_t count = 0;
    int64_t bits;
    while (count < length && stores_literal(lowering, first + count * BYTECODES_PER_ELEMENT, count, &bits)) count++;
    if (count < FEWEST_FILLED_ELEMENTS) return;
    uint32_t element_bytes = strchr("ZB", letter) ? 1 : strchr("CS", letter) ? 2 : 4 * type_letter_slots(letter);
    uint8_t *elements = arena_allocate(lowering->body->arena, count, element_bytes);
    for (uint32_t i = 0; i < count; i++) {
        stores_literal(lowering, first + i * BYTECODES_PER_ELEMENT, i, &bits);
        uint64_t element = htole64((uint64_t)(letter == 'Z' ? bits & 1 : bits));
        memcpy(elements + i * element_bytes, &element, element_bytes);
    }
    ArrayData data = {element_bytes, count, elements};
    stack_emit(&lowering->stack, OP_FILL_ARRAY_DATA, 1, &stack_peek(&lowering->stack, 1)->place)->array_data =
        arena_copy(lowering->body->arena, &data, sizeof data);
    lowering->at += count * BYTECODES_PER_ELEMENT;
}

static uint32_t array_type_id(const Lowering *lowering) {
    const char *element = pools_class_descriptor(lowering->pools, lowering->at->index);
    return dex_writer_type(lowering->pools->writer, arena_format(lowering->body->arena, "[%s", element));
}

static void new_array(Lowering *lowering) {
    Pools *pools = lowering->pools;
    StackEntry length = *stack_peek(&lowering->stack, 1);
    Operation *operation = apply(lowering, OP_NEW_ARRAY, 1, '[');
    if (lowering->at->opcode == JVM_ANEWARRAY) {
        operation->index = array_type_id(lowering);
        return;
    }
    char letter = (char)lowering->at->value;
    operation->index = dex_writer_type(pools->writer, (char[]){'[', letter, 0});
    if (length.kind == ENTRY_CONSTANT) fill_array(lowering, letter, length.literal);
}

/* DEX has no multianewarray. The VM lets any class call this private native, and leaves it out of stack traces. */
static void new_multi_array(Lowering *lowering) {
    Pools *pools = lowering->pools;
    const char *element = lowering->body->file->constants[lowering->at->index].text + lowering->at->value;
    call(lowering, OP_FILLED_NEW_ARRAY, (uint32_t)lowering->at->value)->index = dex_writer_type(pools->writer, "[I");
    take_result(lowering, '[');
    /* A linkage error names the whole array type, so that is resolved first. */
    apply(lowering, OP_CONST_CLASS, 0, 'L')->index = dex_writer_type(pools->writer, element - lowering->at->value);
    shuffle(&lowering->stack, &bytecode_info[JVM_POP]);
    apply(lowering, OP_CONST_CLASS, 0, 'L')->index = dex_writer_type(pools->writer, element);
    shuffle(&lowering->stack, &bytecode_info[JVM_SWAP]);
    call(lowering, OP_INVOKE_STATIC, 2)->index = pools_named_method(pools, "Ljava/lang/reflect/Array;", "multiNewArray",
                                                                    "(Ljava/lang/Class;[I)Ljava/lang/Object;");
    take_result(lowering, 'L');
    cast(lowering);
}

/* Control. */

static void jump(Lowering *lowering) {
    stack_settle(&lowering->stack, lowering->stack.depth);
    stack_emit(&lowering->stack, OP_GOTO, 0, NULL)->index = label_of(lowering, lowering->at->target);
}

static bool is_zero(const StackEntry *entry) {
    return entry->kind == ENTRY_CONSTANT && entry->literal == 0;
}

static void branch(Lowering *lowering, Opcode opcode, uint32_t slots) {
    static const Opcode mirrored[] = {OP_IF_EQZ, OP_IF_NEZ, OP_IF_GTZ, OP_IF_LEZ, OP_IF_LTZ, OP_IF_GEZ};
    SymbolicStack *stack = &lowering->stack;
    if (slots == 2 && (is_zero(stack_peek(stack, 1)) || is_zero(stack_peek(stack, 2)))) {
        bool is_on_right = is_zero(stack_peek(stack, 1));
        opcode = is_on_right ? (Opcode)(opcode - OP_IF_EQ + OP_IF_EQZ) : mirrored[opcode - OP_IF_EQ];
        remove_entry(stack, stack_peek(stack, is_on_right ? 1 : 2));
        slots = 1;
    }
    stack_settle(stack, stack->depth - slots);
    apply(lowering, opcode, slots, 'V')->index = label_of(lowering, lowering->at->target);
}

static void select_case(Lowering *lowering) {
    const Bytecode *bytecode = lowering->at;
    for (int32_t i = 0; i < bytecode->value; i++)
        bytecode->cases[i].target = label_of(lowering, bytecode->cases[i].target);
    stack_settle(&lowering->stack, lowering->stack.depth - 1);
    if (bytecode->value) {
        apply(lowering, OP_SPARSE_SWITCH, 1, 'V')->selection = bytecode;
    } else {
        lowering->stack.depth--;
    }
    jump(lowering);
}

static void unlock(Lowering *lowering) {
    stack_emit(&lowering->stack, OP_MONITOR_EXIT, 1, &lowering->lock)->catches = NULL;
}

static void leave(Lowering *lowering, const BytecodeInfo *info) {
    if (lowering->at->opcode == JVM_IRETURN && !lowering->at->is_in_range) {
        char letter = *signature_return_type(lowering->body->method->descriptor);
        if (letter == 'Z') {
            apply(lowering, OP_AND_INT_LIT8, 1, 'I')->literal = 1;
        } else {
            apply(lowering, letter == 'B' ? OP_INT_TO_BYTE : letter == 'C' ? OP_INT_TO_CHAR : OP_INT_TO_SHORT, 1, 'I');
        }
    }
    if (lowering->is_synchronized) unlock(lowering);
    apply(lowering, info->dex_opcode, signature_list_slots(info->takes), 'V');
}

static void lower_bytecode(Lowering *lowering) {
    const Bytecode *bytecode = lowering->at;
    const BytecodeInfo *info = &bytecode_info[bytecode->opcode];
    Opcode opcode = info->dex_opcode;
    uint32_t slots = signature_list_slots(info->takes);
    switch ((Action)bytecode->action) {
    case DO_PUSH:
    case DO_LDC: load_constant(lowering); break;
    case DO_LOAD: stack_push(&lowering->stack, (Operand){bytecode->index, shape_of_letter(info->gives[0])}); break;
    case DO_STORE: store(lowering, info->takes[0]); break;
    case DO_INCREMENT: increment(lowering); break;
    case DO_SHUFFLE: shuffle(&lowering->stack, info); break;
    case DO_COMPUTE:
    case DO_THROW:
        if (!compute_with_literal(lowering, opcode)) apply(lowering, opcode, slots, info->gives[0]);
        break;
    case DO_ARRAY_LOAD:
        apply(lowering, bytecode->is_on_booleans ? OP_AGET_BOOLEAN : opcode, slots, info->gives[0]);
        break;
    case DO_ARRAY_STORE: put(lowering, bytecode->is_on_booleans ? OP_APUT_BOOLEAN : opcode, slots); break;
    case DO_GET_FIELD:
    case DO_PUT_FIELD: access_field(lowering, info); break;
    case DO_INVOKE: invoke(lowering, opcode); break;
    case DO_NEW:
    case DO_INSTANCE_OF:
        apply(lowering, opcode, slots, info->gives[0])->index = pools_id(lowering->pools, bytecode->index);
        break;
    case DO_NEW_ARRAY: new_array(lowering); break;
    case DO_NEW_MULTI_ARRAY: new_multi_array(lowering); break;
    case DO_FILL_NEW_ARRAY:
        call(lowering, OP_FILLED_NEW_ARRAY, (uint32_t)bytecode->value)->index = array_type_id(lowering);
        take_result(lowering, '[');
        break;
    case DO_CAST: cast(lowering); break;
    case DO_IF: branch(lowering, opcode, slots); break;
    case DO_JSR:
        stack_push_constant(&lowering->stack, SHAPE_OBJECT, 0); /* the ret knows where to go without it */
        jump(lowering);
        break;
    case DO_GOTO:
    case DO_RET: jump(lowering); break;
    case DO_SWITCH: select_case(lowering); break;
    case DO_RETURN: leave(lowering, info); break;
    }
}

/* Blocks. */

static const Catches *catches_of(Lowering *lowering, const Block *block) {
    if (!block->ranges.count && !lowering->is_synchronized) return NULL;
    Arena *arena = lowering->body->arena;
    Catches *catches = ARENA_NEW(arena, Catches);
    uint32_t type_id = 0;
    VECTOR_FOR_EACH (range, &block->ranges) {
        type_id = (*range)->catch_type ? pools_id(lowering->pools, (*range)->catch_type) : DEX_NO_INDEX;
        VECTOR_PUSH_IN(arena, catches, (DexHandler){type_id, label_of(lowering, (*range)->handler) + 1});
    }
    if (lowering->is_synchronized && type_id != DEX_NO_INDEX) {
        VECTOR_PUSH_IN(arena, catches, (DexHandler){DEX_NO_INDEX, unlock_label(lowering)});
    }
    return catches;
}

static void enter_block(Lowering *lowering, const Block *block) {
    SymbolicStack *stack = &lowering->stack;
    uint32_t label = label_of(lowering, block->start);
    lowering->block = block;
    stack->line = lowering->body->code.items[block->start].line;
    stack->catches = catches_of(lowering, block);
    stack->depth = 0;
    /* Only an exception may lead to move-exception. */
    if (block->is_handler && block->is_entered_normally) stack_emit(stack, OP_GOTO, 0, NULL)->index = label;
    stack->block_start = stack->operations->list.count;
    place_label(lowering, label + 1);
    if (block->is_handler) apply(lowering, OP_MOVE_EXCEPTION, 0, 'L');
    if (!block->is_entered_normally) return;
    stack->block_start = stack->operations->list.count;
    place_label(lowering, label);
    while (stack->depth < block->depth) {
        char kind = (char)block->stack[stack->depth].kind;
        Shape shape = kind == KIND_RETURN_ADDRESS ? SHAPE_OBJECT : shape_of_letter(kind);
        stack_push(stack, stack_temporary(stack, stack->depth, shape));
    }
}

static void lower_block(Lowering *lowering, const Block *block) {
    SymbolicStack *stack = &lowering->stack;
    const Bytecode *code = lowering->body->code.items;
    enter_block(lowering, block);
    for (lowering->at = code + block->start; lowering->at < code + block->end; lowering->at++) {
        stack->line = lowering->at->line;
        size_t index = (size_t)(lowering->at - code);
        /* A pop may take the last operation back, and so has its label afterwards. */
        if (lowering->at->action != DO_SHUFFLE) label_bytecodes(lowering, index);
        lower_bytecode(lowering);
    }
    if (code[block->end - 1].action < DO_IF) stack_settle(stack, stack->depth);
}

/* The lock is `this` where the code leaves that alone, and otherwise a slot of its own just below the temporaries. */
static void lock(Lowering *lowering) {
    Operations *operations = lowering->stack.operations;
    const MethodBody *body = lowering->body;
    bool is_static = body->method->access_flags & ACC_STATIC;
    bool needs_slot = is_static;
    VECTOR_FOR_EACH (bytecode, &body->code) needs_slot |= bytecode->action == DO_STORE && bytecode->index == 0;
    Operand this = {0, SHAPE_OBJECT};
    lowering->lock = needs_slot ? (Operand){operations->first_temporary++, SHAPE_OBJECT} : this;
    if (is_static) {
        stack_emit(&lowering->stack, OP_CONST_CLASS, 1, &lowering->lock)->index =
            pools_id(lowering->pools, body->file->this_class);
    } else if (needs_slot) {
        stack_emit(&lowering->stack, OP_MOVE_OBJECT, 2, (Operand[]){lowering->lock, this});
    }
    stack_emit(&lowering->stack, OP_MONITOR_ENTER, 1, &lowering->lock);
}

static void unlock_and_rethrow(Lowering *lowering) {
    lowering->stack.catches = NULL;
    lowering->stack.depth = 0;
    place_label(lowering, unlock_label(lowering));
    apply(lowering, OP_MOVE_EXCEPTION, 0, 'L');
    unlock(lowering);
    apply(lowering, OP_THROW, 1, 'V');
}

void operations_lower(Operations *operations, MethodBody *body, const Flow *flow, Pools *pools) {
    uint32_t outgoing_count = 0;
    VECTOR_FOR_EACH (bytecode, &body->code) {
        uint32_t words = call_words(body->file, bytecode);
        if (words > INSTRUCTION_MAX_LISTED_ARGUMENTS) outgoing_count = MAX(outgoing_count, words);
    }
    *operations = (Operations){.body = body, .first_outgoing = body->local_count};
    operations->first_temporary = operations->end_of_outgoing = operations->first_outgoing + outgoing_count;
    size_t label_count = flow->block_count * LABELS_PER_BLOCK + 1;
    /* Copies of a subroutine would need copies of its scopes. */
    if (body->method->code->locals.count && !body->has_subroutines) {
        operations->first_bytecode_label = (uint32_t)label_count;
        label_count += body->code.count + 1;
    }
    operations->labels.count = operations->labels.capacity = label_count;
    operations->labels.items = ARENA_ARRAY(body->arena, uint32_t, operations->labels.count);
    VECTOR_RESERVE_IN(body->arena, &operations->list, body->code.count);

    Lowering lowering = {.stack = {.operations = operations, .line = body->code.items[0].line},
                         .body = body,
                         .flow = flow,
                         .pools = pools,
                         .is_synchronized = body->method->access_flags & ACC_SYNCHRONIZED};
    /* multianewarray and unlock_and_rethrow each push one more than the bytecode does. */
    lowering.stack.entries = ARENA_ARRAY(body->arena, StackEntry, flow->deepest_stack + 1);
    if (lowering.is_synchronized) lock(&lowering);
    operations->slot_count = operations->first_temporary;
    for (const Block *block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        if (block->stack) lower_block(&lowering, block);
    }
    if (lowering.is_synchronized) unlock_and_rethrow(&lowering);
    label_bytecodes(&lowering, body->code.count);
}
