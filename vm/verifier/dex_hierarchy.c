#include "verifier/dex_hierarchy.h"

#include "dex/descriptor.h"
#include "dex/hierarchy_limits.h"
#include "verifier/verifier.h"

typedef struct KnownClass {
    const char *descriptor;
    const DexFile *dex; /* NULL if it is missing */
    const DexClassDef *class_def;
    struct KnownClass *superclass; /* once linked; a cycle is cut where it closes */
    uint32_t depth;                /* how many superclasses it has, once linked */
    bool is_linked, is_circular;
    bool is_android; /* in the boot odex, but an app's own class takes its place */
} KnownClass;

typedef struct {
    DexHierarchy *hierarchy;
    KnownClass *verified;
} Context;

static bool has_descriptor(const void *class, const void *descriptor) {
    return text_equals(((const KnownClass *)class)->descriptor, descriptor);
}

/* The record for a descriptor, which is new and empty unless it was known or is the JDK's. */
static KnownClass *intern(DexHierarchy *hierarchy, const char *descriptor, bool *is_new) {
    uint32_t hash = hash_text(descriptor);
    KnownClass *class = hash_table_find(&hierarchy->classes, hash, has_descriptor, descriptor);
    *is_new = false;
    if (class) return class;
    class = ARENA_NEW(&hierarchy->arena, KnownClass);
    class->descriptor = arena_copy_text(&hierarchy->arena, descriptor, strlen(descriptor));
    hash_table_add(&hierarchy->classes, &hierarchy->arena, hash, class);
    OdexClass found;
    *is_new = !odex_find_class(hierarchy->boot, descriptor, &found) || found.flags & ODEX_CLASS_EXCLUDED;
    if (*is_new) return class;
    OdexDex *entry = ARENA_NEW(&hierarchy->arena, OdexDex);
    odex_dex(hierarchy->boot, found.dex_number, entry);
    class->is_android = text_equals(entry->origin, ODEX_ANDROID_ORIGIN);
    class->dex = &entry->file;
    class->class_def = &entry->file.class_defs[found.class_def_index];
    return class;
}

void dex_hierarchy_add(DexHierarchy *hierarchy, const DexFile *dex) {
    for (const DexClassDef *class_def = dex->class_defs; class_def < dex->class_defs + dex->class_def_count;
         class_def++) {
        bool is_new;
        KnownClass *class = intern(hierarchy, dex_class_descriptor(dex, class_def), &is_new);
        if (is_new || class->is_android)
            *class = (KnownClass){.descriptor = class->descriptor, .dex = dex, .class_def = class_def};
    }
}

static KnownClass *find(DexHierarchy *hierarchy, const char *descriptor) {
    bool is_new;
    KnownClass *class = intern(hierarchy, descriptor, &is_new);
    if (is_new) VECTOR_PUSH_IN(&hierarchy->arena, &hierarchy->missing, class->descriptor);
    return class;
}

static KnownClass *link_superclasses(DexHierarchy *hierarchy, KnownClass *first) {
    KnownClass *last = NULL;
    KnownClass *class = first;
    uint32_t count = 0;
    for (; class && !class->is_linked; last = class, class = class->superclass, count++) {
        class->is_linked = true;
        uint32_t index = class->dex ? class->class_def->superclass_index : DEX_NO_INDEX;
        if (index != DEX_NO_INDEX) class->superclass = find(hierarchy, dex_type_descriptor(class->dex, index));
    }
    /* The walk has met a linked class: one from before, or one of its own. */
    for (const KnownClass *own = first; last && class; own = own->superclass) {
        if (own == class) {
            class->is_circular = true;
            last->superclass = NULL;
        }
        if (own == class || own == last) break;
    }
    uint32_t depth_of_last = last && last->superclass ? last->superclass->depth + 1 : 0;
    for (KnownClass *own = first; own && count > 0; own = own->superclass) own->depth = depth_of_last + --count;
    return first;
}

static VerifierClass *resolve(void *opaque, const char *descriptor) {
    const Context *context = opaque;
    if (text_equals(descriptor, context->verified->descriptor)) return context->verified;
    return link_superclasses(context->hierarchy, find(context->hierarchy, descriptor));
}

static bool is_missing(const VerifierClass *class) {
    return !((const KnownClass *)class)->dex;
}

static bool is_interface(const VerifierClass *class) {
    return !is_missing(class) && ((const KnownClass *)class)->class_def->access_flags & ACC_INTERFACE;
}

static VerifierClass *superclass(const VerifierClass *class) {
    return ((const KnownClass *)class)->superclass;
}

static const char *descriptor_of(const VerifierClass *class) {
    return ((const KnownClass *)class)->descriptor;
}

static bool find_declared(const KnownClass *class, VerifierMember wanted, DexMember *member) {
    const DexFile *dex = class->dex;
    if (!dex) return false;
    DexMembers members = dex_class_members(dex, class->class_def);
    while (dex_members_next_field(&members, member)) {
        if (!text_equals(dex_field_name(dex, member->index), wanted.name)) continue;
        if (text_equals(dex_field_descriptor(dex, member->index), wanted.descriptor)) return true;
    }
    while (dex_members_next_method(&members, member)) {
        if (!text_equals(dex_method_name(dex, member->index), wanted.name)) continue;
        if (dex_proto_matches(dex, dex->methods[member->index].proto_index, wanted.descriptor)) return true;
    }
    return false;
}

static bool is_same_package(const char *descriptor, const char *other) {
    size_t length = (size_t)(basename(descriptor) - descriptor);
    return length == (size_t)(basename(other) - other) && memcmp(descriptor, other, length) == 0;
}

static bool is_protected_elsewhere(void *context, const VerifierClass *holder, VerifierMember wanted) {
    DexMember member;
    while (holder && !find_declared(holder, wanted, &member)) holder = superclass(holder);
    return holder && member.access_flags & ACC_PROTECTED &&
           !is_same_package(descriptor_of(holder), ((const Context *)context)->verified->descriptor);
}

static bool check_superclass(const KnownClass *class, Arena *arena, Error *error) {
    const KnownClass *above = class->superclass;
    const char *fault = NULL;
    if (above && above->dex && above->class_def->access_flags & ACC_FINAL) fault = "its superclass is final";
    if (above && is_interface(above)) fault = "its superclass is an interface";
    if (class->depth > SUPERCLASS_LIMIT)
        fault = arena_format(arena, "supertypes nest more than %d deep", SUPERCLASS_LIMIT);
    if (class->is_circular) fault = "it is its own superclass";
    return !fault ||
           error_set_kind(error, ERROR_VERIFY, "%s: %s", descriptor_to_class_name(arena, class->descriptor), fault);
}

bool dex_hierarchy_verify(DexHierarchy *hierarchy, const DexFile *dex, const DexClassDef *class_def, Error *error) {
    KnownClass *class = find(hierarchy, dex_class_descriptor(dex, class_def));
    KnownClass hidden = {.descriptor = class->descriptor, .dex = dex, .class_def = class_def};
    Context context = {hierarchy, link_superclasses(hierarchy, class->class_def == class_def ? class : &hidden)};
    VerifierHierarchy questions = {
        .context = &context,
        .resolve = resolve,
        .is_interface = is_interface,
        .superclass = superclass,
        .descriptor = descriptor_of,
        .is_protected_elsewhere = is_protected_elsewhere,
        .is_missing = is_missing,
    };
    return check_superclass(context.verified, &hierarchy->arena, error) &&
           verify_class(dex, class_def, &questions, error) == VERIFY_PASSED;
}

void dex_hierarchy_free(DexHierarchy *hierarchy) {
    arena_free(&hierarchy->arena);
}
