/* Class groups: their roots, and their unloading. The lists here belong to one process, because whatever an image's
 * metadata refers to is in the image, and neither moves nor dies. */
#include "runtime/class.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"

typedef VECTOR(Ref *) Slots;
typedef VECTOR(ClassGroup *) Groups;

static Slots permanent_roots; /* of the groups that cannot be unloaded */
static Slots young_roots;     /* of any group */
static Groups unloadable, dead;

ClassGroup *group_new(bool is_unloadable) {
    Arena records = {.is_metadata = true};
    ClassGroup *group = ARENA_NEW(&records, ClassGroup);
    *group = (ClassGroup){.records = records, .slots.is_metadata = true, .is_unloadable = is_unloadable};
    if (is_unloadable) VECTOR_PUSH(&unloadable, group);
    return group;
}

Ref group_store_root(ClassGroup *group, Ref *slot, const Object *object) {
    if (*slot || !object) return *slot;
    Ref ref = ref_encode(object);
    __atomic_store_n(slot, ref, __ATOMIC_RELEASE);
    if (heap_is_in_image(ref)) return ref;
    if (group->is_unloadable) {
        VECTOR_PUSH_IN(&group->slots, &group->roots, slot);
    } else {
        VECTOR_PUSH(&permanent_roots, slot);
    }
    if (heap_is_young(ref)) VECTOR_PUSH(&young_roots, slot);
    return ref;
}

Object *group_publish(ClassGroup *group, Ref *slot, const Object *object) {
    RUNTIME_LOCK_SCOPE();
    return ref_decode(group_store_root(group, slot, object));
}

void *group_allocate_slots(ClassGroup *group, size_t count, size_t size_bytes) {
    RUNTIME_LOCK_SCOPE();
    return arena_allocate(&group->slots, count, size_bytes);
}

void group_abandon(ClassGroup *group) {
    group->is_abandoned = true;
}

void group_depend_on(ClassGroup *group, const Class *class) {
    if (class->group == group || !class->group->is_unloadable) return;
    group_store_root(group, ARENA_NEW(&group->slots, Ref), class_mirror(class));
}

static void visit_group(ClassGroup *group, RootVisitor *visit, void *context) {
    VECTOR_FOR_EACH (slot, &group->roots) visit(*slot, context);
}

void groups_visit_roots(RootSet set, RootVisitor *visit, void *context) {
    VECTOR_FOR_EACH (slot, set == ROOTS_YOUNG ? &young_roots : &permanent_roots) visit(*slot, context);
    if (set == ROOTS_YOUNG) return;
    VECTOR_FOR_EACH (group, &unloadable) {
        if (set == ROOTS_STRONG) (*group)->is_marked = false;
        if (set == ROOTS_ALL) visit_group(*group, visit, context);
    }
}

bool groups_visit_live(WeakVisitor *find_live, RootVisitor *visit, void *context) {
    bool found_any = false;
    VECTOR_FOR_EACH (entry, &unloadable) {
        ClassGroup *group = *entry;
        if (group->is_marked || (group->holder ? !find_live(group->holder, context) : group->is_abandoned)) continue;
        group->is_marked = found_any = true;
        visit_group(group, visit, context);
    }
    return found_any;
}

void groups_set_dead_aside(void) {
    size_t kept = 0;
    VECTOR_FOR_EACH (group, &unloadable) {
        if ((*group)->is_marked) {
            unloadable.items[kept++] = *group;
        } else {
            VECTOR_PUSH(&dead, *group);
        }
    }
    unloadable.count = kept;
}

static void note_if_young(Ref *slot, void *unused) {
    (void)unused;
    if (heap_is_young(*slot)) VECTOR_PUSH(&young_roots, slot);
}

bool groups_finish_collection(bool young_only) {
    size_t old_count = young_roots.count;
    young_roots.count = 0;
    if (young_only) {
        for (size_t i = 0; i < old_count; i++) note_if_young(young_roots.items[i], NULL);
        return false;
    }
    groups_visit_roots(ROOTS_ALL, note_if_young, NULL);
    bool freed_any = dead.count > 0;
    if (freed_any) profiles_forget_dead_classes();
    VECTOR_FOR_EACH (group, &dead) {
        VM->unloaded_class_count += (*group)->class_count;
        arena_free(&(*group)->slots);
        arena_free(&(*group)->records);
    }
    dead.count = 0;
    return freed_any;
}

void groups_freeze(void) {
    VECTOR_FOR_EACH (group, &unloadable) (*group)->is_unloadable = false;
    VECTOR_FREE(&unloadable);
    VECTOR_FREE(&permanent_roots);
    VECTOR_FREE(&young_roots);
}
