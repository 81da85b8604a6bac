#include "runtime/stack.h"

#include "arch/x86_64/cpu.h"
#include "base/memory.h"
#include "dex/attributes.h"
#include "runtime/exception.h"
#include "runtime/upcalls.h"
#include "verifier/reference_map.h"

StackWalk stack_walk_start(const Thread *thread) {
    return (StackWalk){.next_frame = thread->top_frame};
}

static bool is_interpreted(const Method *method) {
    return method->kind != METHOD_IS_DIRECT_NATIVE && method->kind != METHOD_IS_JNI;
}

bool stack_walk_next(StackWalk *walk) {
    for (;;) {
        if (walk->machine_frame && !bridges_is_return_to_c(machine_frame_return_address(walk->machine_frame))) {
            walk->machine_frame = machine_frame_caller(walk->machine_frame);
            walk->method = machine_frame_method(walk->machine_frame);
            walk->pc_units = 0;
            walk->frame = NULL;
            return true;
        }
        Frame *frame = walk->next_frame;
        if (!frame) return false;
        walk->next_frame = frame->caller;
        walk->machine_frame = frame->method ? NULL : frame->bridge_pointer;
        if (!frame->method) continue;
        walk->frame = frame;
        walk->method = frame->method;
        walk->pc_units = is_interpreted(frame->method) ? (uint32_t)(frame->pc - frame->method->instructions) : 0;
        return true;
    }
}

bool stack_check_room(Thread *self, size_t size_bytes) {
    return (uintptr_t)__builtin_frame_address(0) >= self->stack_limit + size_bytes || throw_stack_overflow(self);
}

/* A method's map is computed when a collection first finds it on a stack. */
typedef struct {
    const Method *method;
    ReferenceMap *map;
} MethodMap;

static HashTable method_maps;

static bool is_for_method(const void *entry, const void *method) {
    return ((const MethodMap *)entry)->method == method;
}

static uint16_t temporary_count(const Method *method) {
    const Class *class = method->class;
    DexClassNotes notes = dex_class_notes(class_dex(class), class->definition);
    const Method *declared = class_method_by_index(class, method->method_index); /* `method` may be a copy */
    for (size_t before = class->field_count + (size_t)(declared - class->methods); before > 0; before--) {
        dex_notes_next_member(&notes);
    }
    return dex_notes_next_member(&notes).temporary_count;
}

static const ReferenceMap *reference_map_of(const Method *method) {
    uint32_t hash = hash_word((uintptr_t)method);
    MethodMap *entry = hash_table_find(&method_maps, hash, is_for_method, method);
    if (entry) return entry->map;
    entry = memory_allocate(1, sizeof *entry);
    entry->method = method;
    DexMember member = {method->method_index, method->access_flags, method_code(method)};
    entry->map = reference_map_new(class_dex(method->class), &member, temporary_count(method));
    hash_table_add(&method_maps, NULL, hash, entry);
    return entry->map;
}

void stack_forget_reference_maps(void) {
    HASH_TABLE_FOR_EACH (bucket, &method_maps) {
        free(((MethodMap *)bucket->entry)->map);
        free(bucket->entry);
    }
    hash_table_free(&method_maps);
}

static void visit_registers(const StackWalk *walk, RootVisitor *visit, void *context) {
    const ReferenceMap *map = reference_map_of(walk->method);
    const uint32_t *row = reference_map_row(map, walk->pc_units);
    for (uint32_t word = 0; word < map->row_words; word++) {
        for (uint32_t bits = row[word]; bits; bits &= bits - 1) {
            visit(&walk->frame->registers[word * 32 + (uint32_t)__builtin_ctz(bits)], context);
        }
    }
}

static void visit_arguments(Frame *frame, RootVisitor *visit, void *context) {
    uint32_t *word = frame->registers;
    if (!method_is_static(frame->method)) visit(word++, context);
    for (const char *type = method_shorty(frame->method) + 1; *type; word += type_word_count(*type++)) {
        if (*type == 'L') visit(word, context);
    }
}

void stack_visit_frame_roots(const StackWalk *walk, RootVisitor *visit, void *context) {
    if (!walk->frame) return; /* compiled code has no stack maps, so it holds no reference across a call */
    if (is_interpreted(walk->method)) {
        visit_registers(walk, visit, context);
    } else {
        visit_arguments(walk->frame, visit, context);
    }
}

void stack_visit_roots(Thread *thread, RootVisitor *visit, void *context) {
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk);)
        stack_visit_frame_roots(&walk, visit, context);
}
