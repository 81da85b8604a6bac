#include "libcore/app_image/app_image_code.h"

#include "jit/compile_ahead.h"
#include "runtime/profile/record.h"
#include "runtime/profile_file.h"

typedef struct {
    VECTOR(CompileRequest) requests;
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
           method->class->state >= CLASS_STATE_VERIFIED && (!is_initializer || profile_entry_count(method));
}

/* That was compiled from a full profile, so only another such, or a failure, can improve on it. */
static bool is_served_by_boot_code(const Method *method) {
    const Profile *profile = profile_find(method);
    return method->kind == METHOD_IS_COMPILED && !profile_is_mature(method) && !(profile && profile->failures);
}

static void add_method(Plan *plan, Method *method, bool is_seldom_run) {
    uint32_t hash = hash_word((uintptr_t)method);
    if (!is_worth_compiling(method) || hash_table_find(&plan->seen, hash, is_same, method)) return;
    hash_table_add(&plan->seen, &plan->arena, hash, method);
    CompileRequest request = {.method = method,
                              .osr_pc_units = NO_OSR_PC,
                              .is_ahead_of_time = true,
                              .is_cautious = true,
                              .is_seldom_run = is_seldom_run};
    VECTOR_PUSH_IN(&plan->arena, &plan->requests, request);
}

static void add_classes(Plan *plan, const Classes *classes) {
    VECTOR_FOR_EACH (class, classes) {
        for (uint32_t i = 0; i < (*class)->method_count; i++) add_method(plan, &(*class)->methods[i], false);
    }
}

uint32_t app_image_compile(Thread *self, const LinkedClasses *classes, CompileFilter filter) {
    Plan plan = {0};
    ProfiledMethods profiled = profile_list_methods(&plan.arena);
    for (Method **method = profiled.methods; method < profiled.methods + profiled.count; method++) {
        if (!is_served_by_boot_code(*method)) add_method(&plan, *method, !profile_find(*method));
    }
    add_classes(&plan, &classes->of_call_sites);
    if (filter == FILTER_SPEED) add_classes(&plan, &classes->of_app);
    /* All first, since one may be inlined into another. */
    VECTOR_FOR_EACH (request, &plan.requests) app_image_link_strings(self, request->method);
    /* Cautious code keeps a way for what the profile has not seen, so even a short one is of use. */
    profiles.mature_experience = EXPERIENCE_OF_ENTRY;
    profiles.tolerated_throws = 0;
    uint32_t count = compile_ahead(self, plan.requests.items, plan.requests.count);
    arena_free(&plan.arena);
    return count;
}
