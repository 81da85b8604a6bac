/* Finding classes by name, and defining them. Everything here may collect and may run Java. A function that returns
 * NULL has left an exception pending, unless it says otherwise. Descriptors are valid and in modified UTF-8. */
#pragma once

#include "runtime/class.h"

/* Loads a class, array or primitive through `loader`, as linking does: a missing one is a NoClassDefFoundError. */
MUST_CHECK Class *class_resolve(Thread *self, Loader *loader, const char *descriptor);
/* As Class.forName does: the loader's own exception stays, and a missing class is a ClassNotFoundException. */
MUST_CHECK Class *class_load(Thread *self, Loader *loader, const char *descriptor);
/* What the VM can supply without calling the loader: a class that it has recorded and, for a built-in loader, one of
 * the JDK or of the app's odex. NULL with no exception pending means that there is none. */
MUST_CHECK Class *class_find_without_loader(Thread *self, Loader *loader, const char *descriptor);
/* The same for one origin's classes in the boot odex, which are always defined by the same loader. */
MUST_CHECK Class *class_load_from_boot_odex(Thread *self, Loader *loader, const char *origin, const char *descriptor);
/* Resolves a descriptor that `referrer` mentions. A hidden class's own name stands for itself. */
MUST_CHECK Class *class_resolve_from(Thread *self, const Class *referrer, const char *descriptor);
/* After `referrer` has failed to resolve a name: if it is from Android's tools and the class cannot be loaded, drops
 * the exception and says so. */
bool class_forgives_absence(Thread *self, const Class *referrer);
MUST_CHECK Class *class_array_of(Thread *self, Class *component);

/* What the descriptor means to `loader`, if that is settled and the class exists. Never collects or throws. */
Class *class_find_loaded(const Loader *loader, const char *descriptor);
/* The named module in which a built-in loader would look for a class, or NULL. Never collects. */
Module *jdk_module_of_class(const Loader *loader, const char *descriptor);

/* What supplies the application loader's classes from outside the JDK. Any function may be NULL. */
typedef struct {
    Class *(*find)(Thread *self, const char *descriptor); /* as class_find_without_loader */
    /* The loader is given a class file to define one from. `origin` is the ClassDefinition's. */
    void (*note_definition)(const char *descriptor, const char *origin);
    const char *(*explain_absence)(const char *descriptor); /* for a NoClassDefFoundError's message; may give NULL */
} AppClasses;

extern AppClasses app_classes;

/* If set, it is asked first for each class of a built-in loader's modules, and with a NULL module for each class that
 * belongs to none. It returns whether --patch-module or -Xbootclasspath/a supplies the class, and then sets `class` as
 * class_find_without_loader would. */
extern bool (*boot_class_source)(Thread *self, const Module *module, const char *descriptor, Class **class);

/* A zeroed definition is an ordinary class with no protection domain. */
typedef struct {
    Ref *protection_domain; /* root slots, or NULL */
    Ref *class_data;
    const char *source; /* for -verbose:class, or NULL */
    const char *origin; /* the class-path entry, when the VM found the class itself: a race is then no error */
    bool is_from_jdk;   /* it patches one of the boot loader's modules */
    bool is_hidden;
    bool is_strong;   /* a hidden class that lives as long as its loader */
    Class *nest_host; /* for a hidden class that joins a nest */
} ClassDefinition;

/* defineClass: translates a class file, which is not in the heap, and defines it. `name` is what it must be called, in
 * the form "java/lang/String", or NULL. */
MUST_CHECK Class *class_define_from_bytes(Thread *self, Loader *loader, const char *name, Bytes class_file,
                                          const ClassDefinition *definition);
/* Defines a class of a DEX file in the unit's loader. If another thread got there first, returns that thread's. */
MUST_CHECK Class *class_define_from_unit(Thread *self, DexUnit *unit, const DexClassDef *class_def,
                                         const ClassDefinition *definition);
