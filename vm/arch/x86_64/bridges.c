/* Moves arguments between a run of words and the places where the convention puts them. */
#include "arch/x86_64/bridges.h"

#include "runtime/stack.h"
#include "runtime/upcalls.h"

#include <sys/mman.h>

typedef struct {
    uint64_t integers[5];
    uint64_t floats[8];
} ArgumentRegisters;

_Static_assert(offsetof(ArgumentRegisters, floats) == BRIDGE_FLOATS, "the assembly knows this layout");
_Static_assert(sizeof(ArgumentRegisters) <= BRIDGE_REGISTERS_BYTES, "the assembly knows this size");
_Static_assert(offsetof(Method, entry_point) == 0, "the assembly calls through the Method's first word");

uint64_t bridge_to_compiled(Method *method, Thread *self, ArgumentRegisters *registers, const uint64_t *stack,
                            size_t stack_count, uintptr_t heap_base);
void bridge_from_compiled(void);
extern const char bridge_to_compiled_return[];
Value bridge_interpret(Method *method, Thread *self, ArgumentRegisters *registers, void *const *frame_pointer);

typedef struct {
    ArgumentRegisters *registers;
    uint64_t *stack;
    size_t integer_count, float_count, stack_count;
} Places;

static bool is_floating(char type) {
    return type == 'F' || type == 'D';
}

static uint64_t *next_place(Places *places, char type) {
    ArgumentRegisters *registers = places->registers;
    if (is_floating(type) && places->float_count < COUNT_OF(registers->floats)) {
        return &registers->floats[places->float_count++];
    }
    if (!is_floating(type) && places->integer_count < COUNT_OF(registers->integers)) {
        return &registers->integers[places->integer_count++];
    }
    return &places->stack[places->stack_count++];
}

Value bridge_call_entry_point(Thread *self, Method *method, const uint32_t *words) {
    ArgumentRegisters registers = {0};
    uint64_t stack[method->argument_words + 1];
    Places places = {.registers = &registers, .stack = stack};
    const char *shorty = method_shorty(method);
    if (!method_is_static(method)) *next_place(&places, 'L') = *words++;
    for (const char *type = shorty + 1; *type; words += type_word_count(*type++)) {
        *next_place(&places, *type) = words[0] | (type_word_count(*type) == 2 ? (uint64_t)words[1] << 32 : 0);
    }
    uint64_t result = bridge_to_compiled(method, self, &registers, stack, places.stack_count, HEAP_BASE);
    return (Value){.bits = is_floating(shorty[0]) ? registers.floats[0] : result};
}

Value bridge_interpret(Method *method, Thread *self, ArgumentRegisters *registers, void *const *frame_pointer) {
    Places places = {.registers = registers, .stack = (uint64_t *)frame_pointer + 2};
    uint32_t words[method->argument_words + 1];
    uint32_t *word = words;
    if (!method_is_static(method)) *word++ = (uint32_t)*next_place(&places, 'L');
    for (const char *type = method_shorty(method) + 1; *type; word += type_word_count(*type++)) {
        memcpy(word, next_place(&places, *type), type_word_count(*type) * sizeof *word);
    }
    Frame marker = {.caller = self->top_frame, .bridge_pointer = frame_pointer};
    self->top_frame = &marker;
    Value result = interpreter_call(self, method, words);
    self->top_frame = marker.caller;
    return result;
}

bool bridges_is_return_to_c(const void *return_address) {
    return return_address == bridge_to_compiled_return;
}

/* Metadata may not point to a C function, so methods point here, and each process writes the jump. */
bool bridges_map_stubs(void) {
    static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    void (*target)(void) = bridge_from_compiled;
    uint8_t *page = mmap((void *)STUBS_BASE, PAGE_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (page == MAP_FAILED) return false;
    memcpy(page, jump_through_next_word, sizeof jump_through_next_word);
    memcpy(page + sizeof jump_through_next_word, &target, sizeof target);
    return mprotect(page, PAGE_BYTES, PROT_READ | PROT_EXEC) == 0;
}
