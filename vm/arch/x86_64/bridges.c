/* Moves arguments between a run of words and the places where the convention puts them. */
#include "arch/x86_64/bridges.h"

#include "runtime/code/slow_calls.h"
#include "runtime/natives.h"
#include "runtime/stack.h"
#include "runtime/upcalls.h"

#include <alloca.h>

enum { INTEGER_REGISTERS = 5, FLOAT_REGISTERS = 8 };

/* Method.call_shape:  | the kind of each of the first 14 arguments: 2 | unused: 1 | SHAPE_IS_MIXED | result's kind: 2 |
 */
enum { IS_WIDE = 1, IS_FLOATING = 2, KIND_BITS = 2, KIND_MASK = 3, ARGUMENTS_SHIFT = 4, SHAPED_ARGUMENTS = 14 };

typedef struct {
    uint64_t integers[INTEGER_REGISTERS];
    uint64_t floats[FLOAT_REGISTERS];
    Method *method;
} ArgumentRegisters;

_Static_assert(offsetof(ArgumentRegisters, floats) == BRIDGE_FLOATS, "the assembly knows this layout");
_Static_assert(offsetof(ArgumentRegisters, method) == BRIDGE_METHOD, "the assembly knows this layout");
_Static_assert(sizeof(ArgumentRegisters) == BRIDGE_REGISTERS_BYTES, "the assembly knows this size");
_Static_assert(offsetof(Method, call_shape) == METHOD_CALL_SHAPE, "the assembly knows this layout");
_Static_assert(offsetof(Thread, allocation.next) == THREAD_ALLOCATION &&
                   offsetof(Thread, allocation.end) == THREAD_ALLOCATION + 8 &&
                   offsetof(Thread, slow_values) == THREAD_SLOW_VALUES &&
                   offsetof(ObjectLayout, element_shift) == LAYOUT_ELEMENT_SHIFT &&
                   offsetof(ObjectLayout, instance_bytes) == LAYOUT_INSTANCE_BYTES &&
                   offsetof(Array, length) == ARRAY_LENGTH_OFFSET && sizeof(Array) == ARRAY_ELEMENTS_OFFSET,
               "the assembly allocates objects");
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
/* Also from there, for a shape that is not mixed. The words stay in the registers in which they came. */
StubOutcome bridge_interpret_plainly(Method *method, uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e,
                                     Thread *self, MachineFrame *stub);

/* Shapes */

static uint32_t kind_of(char type) {
    return (type_word_count(type) == 2 ? IS_WIDE : 0) | (type == 'F' || type == 'D' ? IS_FLOATING : 0);
}

uint32_t bridges_call_shape(const Method *method) {
    const char *type = method_shorty(method);
    uint32_t shape = kind_of(*type++);
    for (uint32_t position = !method_is_static(method); *type && position < SHAPED_ARGUMENTS; position++) {
        shape |= kind_of(*type++) << (ARGUMENTS_SHIFT + position * KIND_BITS);
    }
    return shape >> ARGUMENTS_SHIFT || method->argument_words > INTEGER_REGISTERS ? shape | SHAPE_IS_MIXED : shape;
}

static uint32_t argument_kind(const Method *method, uint32_t position) {
    if (LIKELY(position < SHAPED_ARGUMENTS))
        return method->call_shape >> (ARGUMENTS_SHIFT + position * KIND_BITS) & KIND_MASK;
    return kind_of(method_shorty(method)[position + method_is_static(method)]);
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

static void gather(const Method *method, ArgumentRegisters *registers, uint32_t *words) {
    Places places = {.registers = registers, .stack = stack_arguments(registers)};
    const uint32_t *end = words + method->argument_words;
    for (uint32_t position = 0; words < end; position++) {
        uint32_t kind = argument_kind(method, position);
        uint64_t bits = *next_place(&places, kind);
        *words++ = (uint32_t)bits;
        if (kind & IS_WIDE) *words++ = (uint32_t)(bits >> 32);
    }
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
    if (method->call_shape & (SHAPE_IS_MIXED | IS_FLOATING)) return call_by_kinds(self, method, words);
    return bridge_to_compiled_plainly(method, self, words, HEAP_BASE);
}

Value bridge_call_with_address(Thread *self, Method *method, const void *entry, const void *address) {
    ArgumentRegisters registers = {.integers = {(uintptr_t)address}, .method = method};
    return result_of(method, bridge_to_compiled(&registers, self, entry, HEAP_BASE, NULL, 0));
}

/* Out of it */

/* The arguments are in Thread.call_words. */
static NO_INLINE Value call_direct_native(Thread *self, Method *method) {
    Frame *frame = alloca(method->frame_bytes);
    frame->caller = self->top_frame;
    frame->method = method;
    /* Wider loads would have to wait for the stores that were just made. */
    const volatile uint32_t *words = self->call_words;
    for (size_t i = 0, end = method->argument_words; i < end; i++) frame->registers[i] = words[i];
    self->top_frame = frame;
    return native_methods_start[method->native_index].function(self, frame->registers);
}

static ALWAYS_INLINE StubOutcome call_with_words(Thread *self, Method *method, MachineFrame *stub) {
    Frame marker = {.caller = self->top_frame, .machine_frame = stub};
    self->top_frame = &marker;
    Value result = method->kind == METHOD_IS_DIRECT_NATIVE ? call_direct_native(self, method)
                                                           : interpreter_call(self, method, self->call_words);
    if (!(method->call_shape & IS_WIDE)) result.bits = (uint32_t)result.bits;
    return (StubOutcome){result, stack_leave_marker(self, &marker)};
}

StubOutcome bridge_interpret(Method *method, Thread *self, ArgumentRegisters *registers) {
    gather(method, registers, self->call_words);
    return call_with_words(self, method, stub_of(registers));
}

StubOutcome bridge_interpret_plainly(Method *method, uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e,
                                     Thread *self, MachineFrame *stub) {
    volatile uint32_t *words = self->call_words;
    words[0] = a, words[1] = b, words[2] = c, words[3] = d, words[4] = e;
    return call_with_words(self, method, stub);
}

MachineFrame *bridge_enter(Method *method, Thread *self, ArgumentRegisters *registers) {
    Frame *frame = alloca(method->frame_bytes);
    frame->method = method;
    gather(method, registers, frame_arguments(frame));
    MachineFrame *returning = slow_call_enter(self, stub_of(registers), frame);
    scatter(method, frame_arguments(frame), registers, stack_arguments(registers));
    return returning;
}
