#include "runtime/stack.h"

#include "base/memory.h"
#include "dex/attributes.h"
#include "runtime/code/jit_code.h"
#include "runtime/exception.h"
#include "verifier/reference_map.h"

StackWalk stack_walk_start(const Thread *thread) {
    return (StackWalk){.next_frame = thread->top_frame};
}

/* Any other frame holds only its arguments. */
static bool is_in_bytecode(const Frame *frame) {
    return frame->method->kind != METHOD_IS_DIRECT_NATIVE && frame->method->kind != METHOD_IS_JNI && frame->pc;
}

bool stack_walk_next_physical(StackWalk *walk) {
    for (;;) {
        if (walk->next_callee && compiled_frame_find(walk->next_callee, &walk->compiled)) {
            walk->next_callee = walk->compiled.own;
            walk->frame = NULL;
            walk->is_innermost = true;
            return true;
        }
        Frame *frame = walk->next_frame;
        if (!frame) return false;
        walk->next_frame = frame->caller;
        walk->next_callee = frame->method ? NULL : frame->machine_frame;
        if (!frame->method) continue;
        walk->frame = frame;
        walk->method = frame->method;
        walk->pc_units = is_in_bytecode(frame) ? (uint32_t)(frame->pc - frame->method->instructions) : 0;
        return true;
    }
}

bool stack_walk_next(StackWalk *walk) {
    uint32_t place = walk->scope.caller;
    walk->is_innermost = false;
    if (!place) {
        if (!stack_walk_next_physical(walk)) return false;
        if (walk->frame) return true;
        place = walk->compiled.site.scope;
    }
    walk->scope = site_scope(&walk->compiled.site, place);
    walk->method = walk->scope.method;
    walk->pc_units = walk->scope.pc_units;
    return true;
}

uint32_t stack_walk_register(const StackWalk *walk, uint32_t number) {
    if (walk->frame) return walk->frame->registers[number];
    return (uint32_t)compiled_frame_read_register(&walk->compiled, &walk->scope, number).bits;
}

uint32_t stack_walk_argument(const StackWalk *walk, uint32_t word) {
    return stack_walk_register(walk, walk->method->register_count - walk->method->argument_words + word);
}

const char *stack_class_descriptor_at(const Thread *thread, uint32_t depth) {
    StackWalk walk = stack_walk_start(thread);
    while (stack_walk_next(&walk)) {
        if (!depth--) return walk.method->class->descriptor;
    }
    return "";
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
    uint32_t *word = frame_arguments(frame);
    if (!method_is_static(frame->method)) visit(word++, context);
    for (const char *type = method_shorty(frame->method) + 1; *type; word += type_word_count(*type++)) {
        if (*type == 'L') visit(word, context);
    }
}

void stack_visit_frame_roots(const StackWalk *walk, RootVisitor *visit, void *context) {
    if (!walk->frame) {
        if (walk->is_innermost) compiled_frame_visit_roots(&walk->compiled, visit, context);
    } else if (is_in_bytecode(walk->frame)) {
        visit_registers(walk, visit, context);
    } else {
        visit_arguments(walk->frame, visit, context);
    }
}

void stack_visit_roots(Thread *thread, RootVisitor *visit, void *context) {
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next_physical(&walk);) {
        stack_visit_frame_roots(&walk, visit, context);
    }
}

void stack_keep_running_code_alive(const Thread *thread, RootVisitor *visit, void *context) {
    const Code *kept = NULL;
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next_physical(&walk);) {
        const ObjectLayout *class = &(walk.frame ? walk.method : code_method(walk.compiled.code))->class->layout;
        if (class->is_unloadable) visit(&(Ref){class->mirror}, context);
        if (walk.frame || walk.compiled.code->is_ahead_of_time || walk.compiled.code == kept) continue;
        kept = walk.compiled.code;
        jit_code_keep_alive(kept, visit, context);
    }
}
