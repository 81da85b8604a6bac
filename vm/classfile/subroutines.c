/* Copies each subroutine once for every jsr that calls it.
 *
 * A copy takes the instructions that its entry reaches, through branches and exception handlers but not through jsr,
 * and that no enclosing copy has taken. So a subroutine that leaves by a branch or an exception rejoins its caller's
 * code. The choice affects only the size of the result: the dataflow proves where each ret goes. */
#include "classfile/bytecode.h"

#define UNTAKEN UINT32_MAX
#define TAKEN (UINT32_MAX - 1)

typedef struct {
    uint32_t entry;         /* in the original */
    uint32_t jsr;           /* in the output; UNTAKEN for the method itself */
    const uint32_t *places; /* the caller's */
} Call;

typedef struct {
    MethodBody *body; /* receives the output */
    MethodBody original;
    VECTOR(Call) calls;
    uint32_t *places; /* where each original instruction lies in the output, as the current copy sees it */
    VECTOR(uint32_t) pending;
    uint32_t *positions; /* the size of the output when the current copy came to each instruction */
} Copier;

static void take(Copier *copier, uint32_t index) {
    if (index >= copier->original.code.count || copier->places[index] != UNTAKEN) return;
    copier->places[index] = TAKEN;
    VECTOR_PUSH_IN(copier->body->arena, &copier->pending, index);
}

static bool may_reach_next(const Bytecode *bytecode) {
    return bytecode_falls_through(bytecode) || bytecode->action == DO_JSR;
}

static bool take_reachable(Copier *copier, uint32_t entry) {
    take(copier, entry);
    while (copier->pending.count) {
        uint32_t index = copier->pending.items[--copier->pending.count];
        const Bytecode *bytecode = &copier->original.code.items[index];
        size_t output_bytes = 4 * sizeof(Bytecode) + bytecode_case_count(bytecode) * sizeof(SwitchCase);
        if (!bytecode_spend(copier->body, copier->original.ranges.count + output_bytes * STEPS_PER_BYTE_ALLOCATED)) {
            return false;
        }
        if (may_reach_next(bytecode)) take(copier, index + 1);
        if (bytecode_has_target(bytecode) && bytecode->action != DO_JSR) take(copier, bytecode->target);
        for (uint32_t i = 0; i < bytecode_case_count(bytecode); i++) take(copier, bytecode->cases[i].target);
        VECTOR_FOR_EACH (range, &copier->original.ranges) {
            if (index >= range->start && index < range->end) take(copier, range->handler);
        }
    }
    return true;
}

/* Appends what has been taken, with targets still in the original's terms. */
static void append_taken(Copier *copier) {
    MethodBody *body = copier->body;
    uint32_t count = (uint32_t)copier->original.code.count;
    for (uint32_t index = 0; index < count; index++) {
        copier->positions[index] = (uint32_t)body->code.count;
        if (copier->places[index] != TAKEN) continue;
        Bytecode bytecode = copier->original.code.items[index];
        copier->places[index] = (uint32_t)body->code.count;
        VECTOR_PUSH_IN(body->arena, &body->code, bytecode);
        if (!may_reach_next(&bytecode) || (index + 1 < count && copier->places[index + 1] == TAKEN)) continue;
        /* Running off the end leads to a ret with no local, which the dataflow rejects. */
        Bytecode link = {
            .opcode = JVM_GOTO, .action = DO_GOTO, .pc = bytecode.pc, .line = bytecode.line, .target = index + 1};
        if (index + 1 == count) link = (Bytecode){.opcode = JVM_WIDE, .action = DO_RET, .pc = bytecode.pc};
        VECTOR_PUSH_IN(body->arena, &body->code, link);
    }
    copier->positions[count] = (uint32_t)body->code.count;
}

static void redirect(Copier *copier, uint32_t first) {
    MethodBody *body = copier->body;
    for (uint32_t index = first; index < body->code.count; index++) {
        Bytecode *bytecode = &body->code.items[index];
        if (bytecode->action == DO_JSR) {
            VECTOR_PUSH_IN(body->arena, &copier->calls, (Call){bytecode->target, index, copier->places});
        } else if (bytecode_has_target(bytecode)) {
            bytecode->target = copier->places[bytecode->target];
        }
        uint32_t case_count = bytecode_case_count(bytecode);
        if (case_count) bytecode->cases = arena_copy(body->arena, bytecode->cases, case_count * sizeof(SwitchCase));
        for (uint32_t i = 0; i < case_count; i++) bytecode->cases[i].target = copier->places[bytecode->cases[i].target];
    }
    VECTOR_FOR_EACH (range, &copier->original.ranges) {
        ExceptionRange copy = {copier->positions[range->start], copier->positions[range->end],
                               copier->places[range->handler], range->catch_type};
        if (copy.start < copy.end) VECTOR_PUSH_IN(body->arena, &body->ranges, copy);
    }
}

bool bytecode_copy_subroutines(MethodBody *body) {
    Copier copier = {.body = body, .original = *body};
    size_t places_bytes = body->code.count * sizeof(uint32_t);
    size_t ranges_bytes = body->ranges.count * sizeof(ExceptionRange);
    copier.positions = ARENA_ARRAY(body->arena, uint32_t, body->code.count + 1);
    uint32_t *none_taken = memset(arena_allocate(body->arena, 1, places_bytes), 0xff, places_bytes);
    VECTOR_PUSH_IN(body->arena, &copier.calls, (Call){0, UNTAKEN, none_taken});
    memset(&body->code, 0, sizeof body->code);
    memset(&body->ranges, 0, sizeof body->ranges);
    for (size_t i = 0; i < copier.calls.count; i++) {
        Call call = copier.calls.items[i];
        if (!bytecode_spend(body, (places_bytes + ranges_bytes) * STEPS_PER_BYTE_ALLOCATED)) return false;
        copier.places = arena_copy(body->arena, call.places, places_bytes);
        if (!take_reachable(&copier, call.entry)) return false;
        uint32_t first = (uint32_t)body->code.count;
        append_taken(&copier);
        redirect(&copier, first);
        if (call.jsr != UNTAKEN) body->code.items[call.jsr].target = copier.places[call.entry];
    }
    return true;
}
