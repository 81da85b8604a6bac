/* Class loaders as the VM records them, and the groups in which class metadata lives and dies.
 *
 * The runtime lock guards every table and arena here. It is never held across anything that may collect. */
#pragma once

#include "base/hash_table.h"
#include "base/vector.h"
#include "gc/embedder.h"
#include "runtime/handle.h"

/* Metadata that is unloaded together: a loader's classes, or one hidden class that is not tied to its loader. */
struct ClassGroup {
    Arena records;       /* classes, methods, fields, DEX: written once */
    Arena slots;         /* what is written as the program runs, kept off the pages of `records` */
    VECTOR(Ref *) roots; /* of an unloadable group, in `slots`: its references into the heap */
    Ref holder;          /* the object whose life it shares, or 0 */
    uint32_t class_count;
    bool is_unloadable;
    bool is_abandoned;
    bool is_marked;
};

struct Loader {
    Ref object; /* 0 for the boot loader */
    ClassGroup *group;
    HashTable image_classes;        /* the classes that it has defined or been asked for: those in the image, */
    HashTable app_image_classes;    /* the JDK's in the app image, */
    HashTable classes;              /* and those since, so that a child writes no shared bucket */
    const HashTable *early_classes; /* or NULL: the app's in the app image, which it may not have been asked for */
    HashTable packages;
    HashTable constraints; /* see loader_constraints.c */
    Module *unnamed_module;
    bool is_parallel_capable;
    bool is_built_in; /* the boot, platform or application loader */
};

void runtime_lock(void);
void runtime_unlock(void);

static inline void runtime_unlock_at_scope_end(const bool *unused) {
    (void)unused;
    runtime_unlock();
}

/* Holds the runtime lock until the enclosing block ends. */
#define RUNTIME_LOCK_SCOPE() CLEANUP(runtime_unlock_at_scope_end) const bool runtime_locked = (runtime_lock(), true)

/* The record of a java.lang.ClassLoader, made on first use. NULL gives the boot loader's. Never collects. */
Loader *loader_of_object(Object *object);

static inline Object *loader_object(const Loader *loader) {
    return ref_decode(loader->object);
}

/* A class that the loader has defined or been asked for, or NULL. Takes the lock. */
Class *loader_find_class(const Loader *loader, const char *descriptor);
Class *loader_find_class_locked(const Loader *loader, const char *descriptor);
/* What the name means to the loader's code: as loader_find_class_locked, or else one of its early classes. */
Class *loader_find_meant_class_locked(const Loader *loader, const char *descriptor);
/* Records a class under its descriptor and keeps it alive. If one is there already, returns that one. Takes the lock.
 */
Class *loader_record_class(Loader *loader, Class *class);
/* Calls `visit` for each class in the loader's tables. The caller holds the lock, or is the only thread. */
void loader_for_each_class(const Loader *loader, void (*visit)(Class *class, void *context), void *context);

/* Makes the loader's classes those of the image. */
void loader_freeze(Loader *loader);
/* For a table like the loader's own. */
Class *class_table_find(const HashTable *table, const char *descriptor);

/* The caller holds the lock for the next three. */

Loader *loader_new(bool is_built_in);

/* An unloadable group stays until it has a holder and that holder dies, or until group_abandon. */
ClassGroup *group_new(bool is_unloadable);
/* Stores a reference in a slot of the group's metadata, which is a root from then on. A slot is stored once: if it
 * holds a reference already, that one stays. Returns what it holds. */
Ref group_store_root(ClassGroup *group, Ref *slot, const Object *object);

/* group_store_root, taking the lock. */
Object *group_publish(ClassGroup *group, Ref *slot, const Object *object);
/* Zeroed memory among the group's slots. Takes the lock. */
void *group_allocate_slots(ClassGroup *group, size_t count, size_t size_bytes);
/* Lets the next full collection free an unloadable group that never got a holder. */
void group_abandon(ClassGroup *group);
/* Keeps `class` loaded as long as `group` is. The caller holds the lock. */
void group_depend_on(ClassGroup *group, const Class *class);

/* For the collector: see gc/embedder.h. */
void groups_visit_roots(RootSet set, RootVisitor *visit, void *context);
bool groups_visit_live(WeakVisitor *find_live, RootVisitor *visit, void *context);
void groups_set_dead_aside(void);
/* Returns whether any group was freed. */
bool groups_finish_collection(bool young_only);
/* After heap_freeze_image: every group is there for good, and its roots need no more visits. */
void groups_freeze(void);
