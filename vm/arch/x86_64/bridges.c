/* Moves arguments between a run of words and the places where the convention puts them. */
#include "arch/x86_64/bridges.h"

#include "runtime/code/slow_calls.h"
#include "runtime/natives.h"
#include "runtime/stack.h"
#include "runtime/upcalls.h"

#include <alloca.h>

enum { INTEGER_REGISTERS = 5, FLOAT_REGISTERS = 8 };
enum { IS_WIDE = 1, IS_FLOATING = 2, KIND_BITS = 2, KIND_MASK = 3, SHAPED_ARGUMENTS = 32 / KIND_BITS - 1 };

typedef struct {
    uint64_t integers[INTEGER_REGISTERS];
    uint64_t floats[FLOAT_REGISTERS];
    Method *method;
} ArgumentRegisters;

_Static_assert(offsetof(ArgumentRegisters, floats) == BRIDGE_FLOATS, "the assembly knows this layout");
_Static_assert(offsetof(ArgumentRegisters, method) == BRIDGE_METHOD, "the assembly knows this layout");
_Static_assert(sizeof(ArgumentRegisters) == BRIDGE_REGISTERS_BYTES, "the assembly knows this size");
_Static_assert(offsetof(Method, entry_point) == 0, "the assembly calls through the Method's first word");

/* In rax and xmm0. */
typedef struct {
    uint64_t integer;
    double floating;
} Results;

/* In bridges_entry.S */
Results bridge_to_compiled(const ArgumentRegisters *registers, Thread *self, const void *entry, uintptr_t heap_base,
                           const uint64_t *stack, size_t stack_count);
Value bridge_to_compiled_plainly(Method *method, Thread *self, const uint32_t *words, uintptr_t heap_base);
/* Called from there, with the registers just below the stub's frame pointer. */
StubOutcome bridge_interpret(Method *method, Thread *self, ArgumentRegisters *registers);
MachineFrame *bridge_enter(Method *method, Thread *self, ArgumentRegisters *registers);

/* Shapes */

static uint32_t kind_of(char type) {
    return (type_word_count(type) == 2 ? IS_WIDE : 0) | (type == 'F' || type == 'D' ? IS_FLOATING : 0);
}

uint32_t bridges_call_shape(const Method *method) {
    const char *type = method_shorty(method);
    uint32_t shape = kind_of(*type++);
    for (uint32_t position = !method_is_static(method); *type && position < SHAPED_ARGUMENTS; position++) {
        shape |= kind_of(*type++) << (1 + position) * KIND_BITS;
    }
    return shape;
}

static uint32_t argument_kind(const Method *method, uint32_t position) {
    if (LIKELY(position < SHAPED_ARGUMENTS)) return method->call_shape >> (1 + position) * KIND_BITS & KIND_MASK;
    return kind_of(method_shorty(method)[position + method_is_static(method)]);
}

/* Each word has an integer register to itself. */
static bool has_plain_arguments(const Method *method) {
    return method->call_shape >> KIND_BITS == 0 && method->argument_words <= INTEGER_REGISTERS;
}

/* Places */

typedef struct {
    ArgumentRegisters *registers;
    uint64_t *stack;
    size_t integer_count, float_count, stack_count;
} Places;

static ALWAYS_INLINE uint64_t *next_place(Places *places, uint32_t kind) {
    if (kind & IS_FLOATING) {
        if (places->float_count < FLOAT_REGISTERS) return &places->registers->floats[places->float_count++];
    } else if (places->integer_count < INTEGER_REGISTERS) {
        return &places->registers->integers[places->integer_count++];
    }
    return &places->stack[places->stack_count++];
}

/* Returns how many went to the stack. */
static size_t scatter(const Method *method, const uint32_t *words, ArgumentRegisters *registers, uint64_t *stack) {
    Places places = {.registers = registers};
    places.stack = stack;
    const uint32_t *end = words + method->argument_words;
    for (uint32_t position = 0; words < end; position++) {
        uint32_t kind = argument_kind(method, position);
        uint64_t bits = *words++;
        if (kind & IS_WIDE) bits |= (uint64_t)*words++ << 32;
        *next_place(&places, kind) = bits;
    }
    return places.stack_count;
}

static MachineFrame *stub_of(ArgumentRegisters *registers) {
    return (MachineFrame *)(registers + 1);
}

static uint64_t *stack_arguments(ArgumentRegisters *registers) {
    return (uint64_t *)(stub_of(registers) + 1);
}

static NO_INLINE void gather_by_kinds(const Method *method, ArgumentRegisters *registers, uint32_t *words) {
    Places places = {.registers = registers, .stack = stack_arguments(registers)};
    const uint32_t *end = words + method->argument_words;
    for (uint32_t position = 0; words < end; position++) {
        uint32_t kind = argument_kind(method, position);
        uint64_t bits = *next_place(&places, kind);
        *words++ = (uint32_t)bits;
        if (kind & IS_WIDE) *words++ = (uint32_t)(bits >> 32);
    }
}

/* `words` has room for INTEGER_REGISTERS at least. */
static ALWAYS_INLINE void gather(const Method *method, ArgumentRegisters *registers, uint32_t *words) {
    if (UNLIKELY(!has_plain_arguments(method))) return gather_by_kinds(method, registers, words);
        /* Wider loads would have to wait for the stub's stores. */
#pragma GCC unroll 5
    for (size_t i = 0; i < INTEGER_REGISTERS; i++) words[i] = (uint32_t)((volatile uint64_t *)registers->integers)[i];
}

/* Into compiled code */

static Value result_of(const Method *method, Results results) {
    return method->call_shape & IS_FLOATING ? value_double(results.floating) : (Value){.bits = results.integer};
}

static NO_INLINE Value call_by_kinds(Thread *self, Method *method, const uint32_t *words) {
    ArgumentRegisters registers;
    registers.method = method;
    uint64_t stack[method->argument_words + 1];
    size_t stack_count = scatter(method, words, &registers, stack);
    const void *entry = __atomic_load_n(&method->entry_point, __ATOMIC_ACQUIRE);
    return result_of(method, bridge_to_compiled(&registers, self, entry, HEAP_BASE, stack, stack_count));
}

Value bridge_call_entry_point(Thread *self, Method *method, const uint32_t *words) {
    if (!has_plain_arguments(method) || method->call_shape & IS_FLOATING) return call_by_kinds(self, method, words);
    return bridge_to_compiled_plainly(method, self, words, HEAP_BASE);
}

Value bridge_call_with_address(Thread *self, Method *method, const void *entry, const void *address) {
    ArgumentRegisters registers = {.integers = {(uintptr_t)address}, .method = method};
    return result_of(method, bridge_to_compiled(&registers, self, entry, HEAP_BASE, NULL, 0));
}

/* Out of it */

#define FRAME_FOR(method) alloca((method)->frame_bytes + INTEGER_REGISTERS * sizeof(uint32_t))

static NO_INLINE Value call_direct_native(Thread *self, Method *method, ArgumentRegisters *registers) {
    Frame *frame = FRAME_FOR(method);
    frame->caller = self->top_frame;
    frame->method = method;
    gather(method, registers, frame->registers);
    self->top_frame = frame;
    return native_methods_start[method->native_index].function(self, frame->registers);
}

StubOutcome bridge_interpret(Method *method, Thread *self, ArgumentRegisters *registers) {
    Frame marker = {.caller = self->top_frame, .machine_frame = stub_of(registers)};
    self->top_frame = &marker;
    Value result;
    if (method->kind == METHOD_IS_DIRECT_NATIVE) {
        result = call_direct_native(self, method, registers);
    } else {
        gather(method, registers, self->call_words);
        result = interpreter_call(self, method, self->call_words);
    }
    if (!(method->call_shape & IS_WIDE)) result.bits = (uint32_t)result.bits;
    return (StubOutcome){result, stack_leave_marker(self, &marker)};
}

MachineFrame *bridge_enter(Method *method, Thread *self, ArgumentRegisters *registers) {
    Frame *frame = FRAME_FOR(method);
    frame->method = method;
    gather(method, registers, frame_arguments(frame));
    MachineFrame *returning = slow_call_enter(self, stub_of(registers), frame);
    scatter(method, frame_arguments(frame), registers, stack_arguments(registers));
    return returning;
}
