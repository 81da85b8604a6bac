#include "libcore/app_image_code.h"

#include "compiler/compiler.h"
#include "runtime/exception.h"
#include "runtime/profile/record.h"
#include "runtime/profile_file.h"

typedef struct {
    VECTOR(Method *) methods;
    HashTable seen;
    Arena arena;
} Plan;

void app_image_read_methods(Thread *self, const AppProfile *profile) {
    VECTOR_FOR_EACH (entry, &profile->entries) {
        if ((*entry)->kind == ENTRY_METHODS) profile_read(self, VM->app_loader, (*entry)->body);
    }
}

static bool is_same(const void *entry, const void *key) {
    return entry == key;
}

/* An initialiser runs once, so its code would only be more to read from the disk, unless it loops. */
static bool is_worth_compiling(const Method *method) {
    bool is_initializer = method->access_flags & ACC_CONSTRUCTOR && method_is_static(method);
    return (method->kind == METHOD_IS_BYTECODE || method->kind == METHOD_IS_COMPILED) &&
           method->class->state >= CLASS_STATE_VERIFIED && (!is_initializer || profile_is_mature(method));
}

static void add_method(Plan *plan, Method *method) {
    uint32_t hash = hash_word((uintptr_t)method);
    if (!is_worth_compiling(method) || hash_table_find(&plan->seen, hash, is_same, method)) return;
    hash_table_add(&plan->seen, &plan->arena, hash, method);
    VECTOR_PUSH_IN(&plan->arena, &plan->methods, method);
}

static void add_classes(Plan *plan, const Classes *classes) {
    VECTOR_FOR_EACH (class, classes) {
        for (uint32_t i = 0; i < (*class)->method_count; i++) add_method(plan, &(*class)->methods[i]);
    }
}

uint32_t app_image_compile(Thread *self, const LinkedClasses *classes, CompileFilter filter) {
    Plan plan = {0};
    ProfiledMethods profiled = profile_list_methods(&plan.arena);
    for (uint32_t i = 0; i < profiled.count; i++) add_method(&plan, profiled.methods[i]);
    size_t profiled_count = plan.methods.count;
    add_classes(&plan, &classes->of_call_sites);
    if (filter == FILTER_SPEED) add_classes(&plan, &classes->of_app);
    /* All first, since one may be inlined into another. */
    VECTOR_FOR_EACH (method, &plan.methods) app_image_link_strings(self, *method);
    /* Cautious code keeps a way for what the profile has not seen, so even a short one is of use. */
    profiles.mature_experience = EXPERIENCE_OF_ENTRY;
    profiles.tolerated_throws = 0;
    uint32_t count = 0;
    VECTOR_FOR_EACH (method, &plan.methods) {
        Code *code;
        CompileRequest request = {.method = *method,
                                  .osr_pc_units = NO_OSR_PC,
                                  .is_ahead_of_time = true,
                                  .is_cautious = true,
                                  .is_seldom_run = (size_t)(method - plan.methods.items) < profiled_count &&
                                                   !profile_entry_count(*method)};
        count += compiler_compile(self, request, &code) == CODE_INSTALLED;
        exception_take(self);
    }
    arena_free(&plan.arena);
    return count;
}
