#include "libcore/boot/boot_layer.h"

#include "libcore/system/by_name.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/natives.h"

static bool has_changed;

bool boot_layer_fit(Thread *self) {
    uint32_t module_count = VM->module_count;
    /* A collection would start the library's threads, and then the VM could no longer boot again. */
    thread_hold_back_starts(true);
    Method *fit = boot_method_named(self, "Ljdk/internal/module/BootLayer;", "fit", "()V");
    if (fit) invoke_method(self, fit);
    thread_hold_back_starts(false);
    has_changed |= VM->module_count != module_count;
    return !exception_is_pending(self);
}

bool boot_layer_has_changed(void) {
    return has_changed;
}

typedef struct {
    const Module *module;
    Arena *arena;
    VECTOR(Class *) classes;
} ClassSearch;

static void collect_class(Class *class, void *context) {
    ClassSearch *search = context;
    if (class->package->module == search->module) VECTOR_PUSH_IN(search->arena, &search->classes, class);
}

static void forget_class(Class *class) {
    uint32_t hash = hash_text(class->descriptor);
    Loader *const loaders[] = {VM->boot_loader, VM->platform_loader, VM->app_loader};
    for (size_t i = 0; i < COUNT_OF(loaders); i++) {
        hash_table_remove(&loaders[i]->image_classes, hash, class);
        hash_table_remove(&loaders[i]->classes, hash, class);
    }
}

/* Returns false if a class is initialised, since any other may then hold its objects. */
static bool forget_module(const Module *module) {
    SCOPED_ARENA(arena);
    RUNTIME_LOCK_SCOPE();
    Loader *loader = module->loader;
    VECTOR(Package *) packages = {0};
    bool has_classes = false;
    HASH_TABLE_FOR_EACH (bucket, &loader->packages) {
        Package *package = bucket->entry;
        if (package->module != module) continue;
        VECTOR_PUSH_IN(&arena, &packages, package);
        has_classes |= package->has_classes;
    }
    VECTOR_FOR_EACH (package, &packages) hash_table_remove(&loader->packages, hash_text((*package)->name), *package);

    ClassSearch search = {.module = module, .arena = &arena};
    if (has_classes) loader_for_each_class(loader, collect_class, &search);
    VECTOR_FOR_EACH (class, &search.classes) {
        if (class_is_initialized(*class)) return false;
        forget_class(*class);
    }
    return true;
}

NATIVE(undefine) {
    has_changed = true;
    const Module *module = module_of_object(argument_object(arguments, 0));
    if (!forget_module(module)) throw_new(self, CLASS_ILLEGAL_STATE_EXCEPTION, "%s is in use", module->name);
    return NO_VALUE;
}

NATIVE_METHODS(boot_layer_natives) = {
    {"jdk/internal/module/BootLayer", "undefine", NULL, undefine},
};
