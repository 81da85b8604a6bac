/* Gives one node's inputs, temporaries and output their places.
 *
 * It changes the registers' contents freely, and at the end compares them with what they were. The difference is one
 * parallel move, so the order of the choices never forces a detour. */
#include "compiler/allocate/allocator.h"

#include <string.h>

typedef struct {
    Allocator *allocator;
    Step *step;
    Lifetime *before[REGISTER_COUNT];
    Lifetime *during[REGISTER_COUNT]; /* in the registers that are `read` */
    RegisterSet occupied_before;
    RegisterSet read, read_late;
    RegisterSet destroyed; /* clobbered, or the fixed output */
    RegisterSet temporaries;
    RegisterSet evicted; /* by the registers that they were in before */
} Assignment;

static RegisterSet bank_of(const Lifetime *value) {
    return bank_registers(type_bank(value->node->type));
}

static int register_before(const Assignment *assignment, const Lifetime *value) {
    REGISTERS_FOR_EACH (number, assignment->occupied_before & bank_of(value)) {
        if (assignment->before[number] == value) return (int)number;
    }
    return NO_REGISTER;
}

/* Empties one of `allowed` if none is free. */
static int claim_register(Allocator *allocator, RegisterSet allowed, const Lifetime *value) {
    int number = registers_find_free(allocator, allowed, value);
    if (number != NO_REGISTER) return number;
    number = registers_find_victim(allocator, value ? allowed & bank_of(value) : allowed);
    CHECK(number != NO_REGISTER);
    registers_release(allocator, register_bit(number));
    return number;
}

static void move_home(Allocator *allocator, Lifetime *value, int number) {
    registers_release(allocator, register_bit(value->home));
    registers_take(allocator, number, value);
}

static void read_from_register(Assignment *assignment, uint32_t input, Lifetime *value, int number) {
    assignment->step->inputs[input] = (Place){.kind = PLACE_REGISTER, .number = (uint8_t)number};
    assignment->during[number] = value;
    assignment->read |= register_bit(number);
    if (assignment->step->constraints.uses[input].is_late) assignment->read_late |= register_bit(number);
}

static RegisterSet allowed_for_input(const Assignment *assignment, uint32_t input) {
    return assignment->step->constraints.uses[input].is_late ? ~assignment->destroyed : ~(RegisterSet)0;
}

/* The value of an input that needs a place and has none yet, or NULL. */
static Lifetime *unplaced_input(const Assignment *assignment, uint32_t input) {
    if (assignment->step->inputs[input].kind != PLACE_NONE) return NULL;
    return step_input(assignment->allocator, assignment->step, input);
}

static void place_fixed_input(Assignment *assignment, uint32_t input, Lifetime *value) {
    Allocator *allocator = assignment->allocator;
    int number = (int)assignment->step->constraints.uses[input].fixed;
    if (number == ANY_REGISTER) return;
    if (value->home != number) registers_release(allocator, register_bit(number));
    if (value->home == NO_REGISTER && allocator->allocatable & register_bit(number))
        registers_take(allocator, number, value);
    read_from_register(assignment, input, value, number);
}

static void place_input_at_home(Assignment *assignment, uint32_t input, Lifetime *value) {
    if (allowed_for_input(assignment, input) & register_bit(value->home)) {
        read_from_register(assignment, input, value, value->home);
    }
}

static void load_input(Assignment *assignment, uint32_t input, Lifetime *value) {
    if (assignment->step->constraints.uses[input].kind != USE_REGISTER && !value->is_constant) return;
    Allocator *allocator = assignment->allocator;
    RegisterSet allowed = allowed_for_input(assignment, input);
    if (!(allowed & register_bit(value->home))) {
        allowed &= ~assignment->read;
        int number = registers_find_free(allocator, allowed & ~assignment->destroyed, value);
        move_home(allocator, value, number != NO_REGISTER ? number : claim_register(allocator, allowed, value));
    }
    read_from_register(assignment, input, value, value->home);
}

/* A slot will do. A register is still better if it saves a store, or is free and soon used again. */
static void place_flexible_input(Assignment *assignment, uint32_t input, Lifetime *value) {
    Allocator *allocator = assignment->allocator;
    RegisterSet allowed = allowed_for_input(assignment, input);
    int before = register_before(assignment, value);
    if (!(allowed & register_bit(value->home))) {
        bool is_worth_register = before != NO_REGISTER || registers_idleness(allocator, value) < DISTANCE_NEAR;
        int number =
            is_worth_register ? registers_find_free(allocator, allowed & ~assignment->read, value) : NO_REGISTER;
        if (number == NO_REGISTER) {
            assignment->step->inputs[input].kind = PLACE_STACK;
            assignment->evicted |= register_bit(before);
            return;
        }
        move_home(allocator, value, number);
    }
    read_from_register(assignment, input, value, value->home);
}

static ALWAYS_INLINE void for_unplaced_inputs(Assignment *assignment,
                                              void (*place)(Assignment *, uint32_t, Lifetime *)) {
    for (uint32_t i = 0; i < assignment->step->node->input_count; i++) {
        Lifetime *value = unplaced_input(assignment, i);
        if (value) place(assignment, i, value);
    }
}

static void place_inputs(Assignment *assignment) {
    Step *step = assignment->step;
    step->inputs = ARENA_ARRAY(assignment->allocator->arena, Place, step->node->input_count);
    for (uint32_t i = 0; i < step->node->input_count; i++) {
        Lifetime *value = step_input(assignment->allocator, step, i);
        if (value)
            value->next_use = step->next_uses[i];
        else if (step->constraints.uses[i].kind == USE_ANYWHERE) {
            step->inputs[i] = (Place){.kind = PLACE_CONSTANT, .constant = node_input(step->node, i)};
        }
    }
    for_unplaced_inputs(assignment, place_fixed_input);
    for_unplaced_inputs(assignment, place_input_at_home);
    for_unplaced_inputs(assignment, load_input);
    for_unplaced_inputs(assignment, place_flexible_input);
}

/* Finds other registers for the values that have lost theirs, unless every other value is needed sooner. */
static void rescue_displaced_values(Assignment *assignment) {
    Allocator *allocator = assignment->allocator;
    registers_release(allocator, assignment->destroyed);
    RegisterSet allowed = allocator->allocatable & ~(assignment->read | assignment->destroyed);
    if (!allowed) return;
    REGISTERS_FOR_EACH (before, assignment->occupied_before & ~assignment->evicted &
                                    (assignment->read | assignment->destroyed)) {
        Lifetime *value = assignment->before[before];
        if (value->home != NO_REGISTER || value->is_dying) continue;
        uint64_t idleness = registers_idleness(allocator, value);
        if (idleness >= 2 * (uint64_t)DISTANCE_NEVER) continue;
        int number = registers_find_free(allocator, allowed, value);
        if (number == NO_REGISTER) {
            number = registers_find_victim(allocator, allowed & bank_of(value));
            if (number == NO_REGISTER || registers_idleness(allocator, allocator->holders[number]) <= idleness)
                continue;
            registers_release(allocator, register_bit(number));
        }
        registers_take(allocator, number, value);
    }
}

static void place_temporaries(Assignment *assignment, Placement *placement) {
    const Constraints *constraints = &assignment->step->constraints;
    RegisterSet unusable = assignment->read | register_bit(constraints->fixed_output);
    if (!step_is_call(assignment->allocator, assignment->step)) unusable |= assignment->destroyed;
    uint8_t *next = placement->temporaries;
    for (int bank = 0; bank < 2; bank++) {
        for (int i = 0; i < constraints->temporary_counts[bank]; i++) {
            int number = claim_register(assignment->allocator,
                                        bank_registers(bank) & ~(unusable | assignment->temporaries), NULL);
            assignment->temporaries |= register_bit(number);
            *next++ = (uint8_t)number;
        }
    }
}

static RegisterSet register_of_input(const Step *step, uint32_t input) {
    return step->inputs[input].kind == PLACE_REGISTER ? register_bit(step->inputs[input].number) : 0;
}

/* An argument of the coming call may as well be computed in its register, if the call would evict the holder anyway. */
static void vacate_for_argument(Allocator *allocator, const Step *step, int wanted, RegisterSet allowed) {
    if (!(allowed & allocator->occupied & register_bit(wanted)) || step->output_use != step->next_call) return;
    if (allocator->holders[wanted]->next_use > step->next_call) {
        registers_release(allocator, register_bit(wanted));
    }
}

static int choose_output(Assignment *assignment, const Lifetime *output) {
    Allocator *allocator = assignment->allocator;
    const Step *step = assignment->step;
    if (step->constraints.fixed_output != ANY_REGISTER) return step->constraints.fixed_output;
    RegisterSet allowed = ~(assignment->temporaries | assignment->read_late);
    if (!step_is_call(allocator, step)) allowed &= ~assignment->destroyed;
    RegisterSet best = ~(RegisterSet)0, good = best;
    if (step->constraints.reused_input >= 0) {
        best = register_of_input(step, (uint32_t)step->constraints.reused_input);
        if (node_is(step->node, COMMUTES)) best |= register_of_input(step, 0) | register_of_input(step, 1);
        good = best | ~assignment->read; /* writing over another input would take the target a detour */
    }
    int wanted = registers_wanted(output);
    vacate_for_argument(allocator, step, wanted, allowed & good);
    int number = registers_find_free(allocator, allowed & good & register_bit(wanted), output);
    if (number == NO_REGISTER) number = registers_find_free(allocator, allowed & best, output);
    if (number == NO_REGISTER) number = registers_find_free(allocator, allowed & good, output);
    return number != NO_REGISTER ? number : claim_register(allocator, allowed, output);
}

static void record_moves(Assignment *assignment) {
    Allocator *allocator = assignment->allocator;
    Step *step = assignment->step;
    step->evictions.count = step->transfers.count = 0;
    REGISTERS_FOR_EACH (number, assignment->occupied_before) {
        Lifetime *value = assignment->before[number];
        bool is_evicted =
            (value->home == NO_REGISTER && !value->is_dying) || assignment->evicted & register_bit((int)number);
        if (!is_evicted || value->is_constant) continue;
        value->was_evicted = true;
        VECTOR_PUSH_IN(allocator->arena, &step->evictions, (Transfer){value, value, (int8_t)number, NO_REGISTER});
    }
    REGISTERS_FOR_EACH (number, allocator->occupied | assignment->read) {
        if (allocator->holders[number]) assignment->during[number] = allocator->holders[number];
        Lifetime *value = assignment->during[number];
        if (value == assignment->before[number]) continue;
        Transfer transfer = {value, value, (int8_t)register_before(assignment, value), (int8_t)number};
        VECTOR_PUSH_IN(allocator->arena, &step->transfers, transfer);
    }
}

static void define_output(Allocator *allocator, const Step *step, Lifetime *output, int number) {
    if (step->is_output_dead) return;
    registers_take(allocator, number, output);
    output->next_use = step->output_use;
    output->was_evicted = false;
    /* The phi's other inputs will aim for the same register. */
    if (output->partner && output->partner->node->op == IR_PHI && registers_wanted(output) == NO_REGISTER) {
        output->partner->preferred = (int8_t)number;
    }
}

void allocator_assign_step(Allocator *allocator, Step *step) {
    const Constraints *constraints = &step->constraints;
    Placement *placement = &allocator->allocation->placements[step->node->id];
    Assignment assignment = {
        .allocator = allocator,
        .step = step,
        .occupied_before = allocator->occupied,
        .destroyed = step_is_call(allocator, step) ? ~(RegisterSet)0
                                                   : constraints->clobbered | register_bit(constraints->fixed_output),
    };
    memcpy(assignment.before, allocator->holders, sizeof assignment.before);
    allocator->position = step->position;
    allocator->next_call = step->next_call;
    VECTOR_FOR_EACH (death, &step->deaths) death->value->is_dying = !death->is_in_state;

    place_inputs(&assignment);
    rescue_displaced_values(&assignment);
    place_temporaries(&assignment, placement);
    VECTOR_FOR_EACH (death, &step->deaths) {
        if (death->value->is_dying) registers_release(allocator, register_bit(death->value->home));
    }
    Lifetime *output = allocator_value(allocator, step->node);
    int output_register = constraints->has_output ? choose_output(&assignment, output) : NO_REGISTER;
    record_moves(&assignment);
    if (step->node->state) {
        RegisterSet kept =
            (allocator->occupied | assignment.read) & ~(assignment.destroyed | register_bit(output_register));
        step->at_site = snapshot_new(allocator->arena, assignment.during, kept);
    }

    VECTOR_FOR_EACH (death, &step->deaths) {
        death->value->is_dying = false;
        registers_release(allocator, register_bit(death->value->home));
    }
    placement->inputs = step->inputs;
    if (constraints->has_output) {
        placement->output = (Place){.kind = PLACE_REGISTER, .number = (uint8_t)output_register};
        define_output(allocator, step, output, output_register);
    }
}
