/* Writes a method's code: the prologue, the blocks with their exits, the slow paths, and then constants. */
#include "arch/x86_64/compiler/emitter.h"

#include <stdio.h>

enum {
    STACK_ALIGNMENT = 16,
    SMALL_FRAME_BYTES = 2 * KIB, /* the reserve below the stack's limit has room for one */
    SMALL_METHOD_NODES = 48,
};

static void emit_node(Emitter *emitter, const Node *node) {
    Family family = family_of(node);
    if (family == FAMILY_NONE) return;
    emitter_move_all(emitter, placement_of(emitter, node));
    switch (family) {
    case FAMILY_NONE: break;
    case FAMILY_INTEGER: emit_integer(emitter, node); break;
    case FAMILY_FLOATING: emit_floating(emitter, node); break;
    case FAMILY_VECTOR: emit_vector(emitter, node); break;
    case FAMILY_MEMORY: emit_memory(emitter, node); break;
    case FAMILY_CONDITIONAL: emit_conditional(emitter, node); break;
    case FAMILY_SWITCH: emit_switch(emitter, node); break;
    case FAMILY_TYPED: emit_typed(emitter, node); break;
    case FAMILY_SERVICE: emit_service(emitter, node); break;
    case FAMILY_LINKAGE: emit_linkage(emitter, node); break;
    }
    if (node_is(node, IS_SAFEPOINT | ENDS_BLOCK) || node->op == IR_CALL_LEAF) emitter->can_share_exit = false;
}

/* Sizes the frame. Returns whether the method is a small leaf, which soon returns to a caller that has been checked. */
static bool survey(Emitter *emitter) {
    uint32_t argument_bytes = 0, node_count = 0;
    bool is_leaf = emitter->graph->loops.count == 0;
    VECTOR_FOR_EACH (block, &emitter->allocation->layout) {
        BLOCK_FOR_EACH_NODE (node, *block) {
            argument_bytes = MAX(argument_bytes, call_stack_bytes(node));
            emitter->uses_vectors |= node->type == IR_VECTOR;
            is_leaf &= node->op != IR_CALL && node->op != IR_CALL_SLOW && node->op != IR_INITIALIZE;
            node_count += !is_literal(node);
        }
    }
    emitter->frame_bytes = emitter->allocation->spill_bytes + (uint32_t)align_up(argument_bytes, STACK_ALIGNMENT);
    return is_leaf && node_count <= SMALL_METHOD_NODES && emitter->frame_bytes <= SMALL_FRAME_BYTES;
}

static void emit_entry_test(Emitter *emitter, Label slowly) {
    Assembler *code = emitter->code;
    Register lowest = RSP;
    if (emitter->frame_bytes > SMALL_FRAME_BYTES) {
        lowest = RAX;
        x86_lea(code, SIZE_64, lowest, at(RSP, -(int32_t)emitter->frame_bytes));
    }
    x86_compare(code, SIZE_64, direct(lowest), THREAD_FIELD(entry_limit));
    x86_jump_if(code, CC_BELOW, slowly);
    if (emitter->request->is_ahead_of_time) {
        x86_alu_without_carry(code, ALU_SUBTRACT, SIZE_32, THREAD_FIELD(ticks), immediate(1));
        x86_jump_if(code, CC_SIGN, slowly);
    }
}

static void emit_slow_entry(Emitter *emitter, Label slowly) {
    Assembler *code = emitter->code;
    label_bind(code, slowly);
    if (emitter->calls_itself) x86_lea(code, SIZE_64, RDI, at(HEAP_REGISTER, metadata_id(emitter->request->method)));
    x86_jump_indirect(code, at(HEAP_REGISTER, ENTER_SLOWLY_ENTRY));
}

static void emit_frame(Emitter *emitter) {
    Assembler *code = emitter->code;
    x86_push(code, direct(RBP));
    x86_move(code, SIZE_64, direct(RBP), direct(RSP));
    if (emitter->frame_bytes)
        x86_alu(code, ALU_SUBTRACT, SIZE_64, direct(RSP), immediate((int32_t)emitter->frame_bytes));
}

static bool has_only_its_end(const BasicBlock *block) {
    return !block->last->previous || block->last->previous->op == IR_PHI;
}

/* A return is no longer than a jump to one. */
static const Node *shortcut_end(const Emitter *emitter, const Node *node, const BasicBlock *following) {
    if (node->op != IR_GOTO) return NULL;
    const BasicBlock *target = node->block->successors.items[0];
    bool only_returns = target->last->op == IR_RETURN && has_only_its_end(target);
    return only_returns && target != following && placement_of(emitter, target->last)->move_count <= 1 ? target->last
                                                                                                       : NULL;
}

static bool is_empty(const Emitter *emitter, const BasicBlock *block) {
    const Node *last = block->last;
    if (last->op != IR_GOTO || placement_of(emitter, last)->move_count || block == emitter->graph->entry) return false;
    /* A loop may be empty all through, so its header always stays. */
    return has_only_its_end(block) && !block_is_loop_header(block);
}

static bool is_exit(const Emitter *emitter, const BasicBlock *block) {
    return block->first->op == IR_DEOPTIMIZE && !placement_of(emitter, block->first)->move_count &&
           block->predecessors.count == 1 && block->predecessors.items[0]->last->op != IR_GOTO;
}

static void name_blocks(Emitter *emitter) {
    const Graph *graph = emitter->graph;
    Label *labels = emitter->block_labels = ARENA_ARRAY(graph->arena, Label, graph->block_count);
    GRAPH_FOR_EACH_BLOCK (block, graph) labels[block->id] = label_new(emitter->code);
    for (size_t i = graph->blocks.count; i-- > 0;) {
        const BasicBlock *block = graph->blocks.items[i];
        if (is_empty(emitter, block)) labels[block->id] = labels[block->successors.items[0]->id];
    }
}

/* For the first block of an innermost loop in the layout, which its back edge leads to. */
static uint8_t loop_alignment(const Emitter *emitter, const Loop *loop) {
    if (loop->header->frequency < LOOPING_FREQUENCY) return 1;
    if (!emitter->request->is_ahead_of_time) return 32;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        BLOCK_FOR_EACH_NODE (node, emitter->graph->blocks.items[loop->header->order + i]) {
            if (node->op == IR_CALL) return 1;
        }
    }
    return 16;
}

static void emit_block(Emitter *emitter, const BasicBlock *block, const BasicBlock *following) {
    BLOCK_FOR_EACH_NODE (node, block) {
        const Node *end = shortcut_end(emitter, node, following);
        if (end) emitter_move_all(emitter, placement_of(emitter, node));
        emit_node(emitter, end ? end : node);
    }
    bool falls_through = false;
    VECTOR_FOR_EACH (successor, &block->successors) {
        Label label = emitter->block_labels[(*successor)->id];
        if (is_exit(emitter, *successor)) emitter_add_exit(emitter, (*successor)->first, label);
        falls_through |= following && label == emitter->block_labels[following->id];
    }
    /* Here the exits are in no one's way, and often within the reach of short jumps. */
    if (!falls_through && !(block->loop && following && following->loop)) emitter_exits(emitter);
}

static void emit_blocks(Emitter *emitter) {
    bool *has_begun = ARENA_ARRAY(emitter->graph->arena, bool, emitter->graph->block_count); /* by a loop's header */
    const BasicBlock *previous = NULL;
    BlockList blocks = {0};
    VECTOR_FOR_EACH (block, &emitter->allocation->layout) {
        if (!is_empty(emitter, *block) && !is_exit(emitter, *block))
            VECTOR_PUSH_IN(emitter->graph->arena, &blocks, *block);
    }
    for (size_t i = 0; i < blocks.count; i++) {
        const BasicBlock *block = blocks.items[i];
        const Loop *loop = block->loop;
        bool begins_loop = loop && loop->is_innermost && !has_begun[loop->header->id];
        if (begins_loop) has_begun[loop->header->id] = true;
        label_bind_aligned(emitter->code, emitter->block_labels[block->id],
                           begins_loop ? loop_alignment(emitter, loop) : 1);
        if (block->predecessors.count != 1 || block->predecessors.items[0] != previous) emitter->flags.position = 0;
        emit_block(emitter, block, i + 1 < blocks.count ? blocks.items[i + 1] : NULL);
        previous = block;
    }
}

static void add_sites(const Emitter *emitter, CodeDraft *draft) {
    for (size_t section = 0; section < COUNT_OF(emitter->sites); section++) {
        VECTOR_FOR_EACH (site, &emitter->sites[section]) {
            uint32_t offset = emitter->code->label_offsets[site->label];
            allocation_add_site(emitter->allocation, site->node, site->kind, offset, draft);
        }
    }
}

void target_emit(const Graph *graph, const Allocation *allocation, CodeDraft *draft) {
    uint32_t features = cpu_features();
    Assembler *code = assembler_new(graph->arena, features & CPU_HAS_AVX);
    Emitter emitter = {.code = code,
                       .graph = graph,
                       .allocation = allocation,
                       .request = &graph->compilation->request,
                       .features = features,
                       .start = label_new(code)};
    bool tests_entry = !survey(&emitter) && emitter.request->osr_pc_units == NO_OSR_PC;
    Label slowly = label_new(code);
    name_blocks(&emitter);

    label_bind(code, emitter.start);
    if (tests_entry) emit_entry_test(&emitter, slowly);
    emit_frame(&emitter);
    emit_blocks(&emitter);
    if (tests_entry) emit_slow_entry(&emitter, slowly);
    assembler_enter(code, SECTION_COLD);
    x86_single(code, X86_TRAP, SIZE_32); /* so that every return address lies within the code */

    assembler_finish(code, &draft->instructions);
    draft->frame_bytes = emitter.frame_bytes;
    add_sites(&emitter, draft);
    if (compilation_wants_dump(graph->compilation, "code")) {
        SCOPED_BUFFER(text);
        print_listing(&emitter, &draft->instructions, &text);
        fputs(buffer_text(&text), stderr);
    }
}
