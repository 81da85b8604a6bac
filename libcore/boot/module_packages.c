#include "libcore/boot/module_packages.h"

#include "base/texts.h"
#include "libcore/system/by_name.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/string.h"
#include "runtime/vm.h"

typedef struct {
    const Loader *loader;
    const Package *wanted; /* NULL for all */
    Arena *arena;
    VECTOR(const Package *) found;
} Search;

/* An image holds classes that the app has never asked for, so one of those counts only once it is initialised. */
static void note_class(Class *class, void *context) {
    Search *search = context;
    const Package *package = class->package;
    if (class->loader != search->loader || !package || !package->module->name) return;
    if (search->wanted && package != search->wanted) return;
    if (!class_is_initialized(class) && !class_table_find(&search->loader->classes, class->descriptor)) return;
    VECTOR_FOR_EACH (earlier, &search->found) {
        if (*earlier == package) return;
    }
    VECTOR_PUSH_IN(search->arena, &search->found, package);
}

static void find_packages(Search *search, const char *name) {
    /* Apps list their own loader's packages, and would find those of the preloaded javac among them. */
    if (!name && search->loader == VM->app_loader) return;
    search->wanted = name ? package_find(search->loader, name, strlen(name)) : NULL;
    if (name && (!search->wanted || !search->wanted->module->name)) return;
    RUNTIME_LOCK_SCOPE();
    loader_for_each_class(search->loader, note_class, search);
}

bool module_packages_define(Thread *self, const Object *loader, const char *name) {
    SCOPED_ARENA(arena);
    Search search = {.loader = loader == loader_object(VM->app_loader) ? VM->app_loader : VM->platform_loader,
                     .arena = &arena};
    if (loader != loader_object(search.loader)) return true;
    find_packages(&search, name);
    if (!search.found.count) return true;
    Method *define = boot_method_named(self, "Ljava/lang/ClassLoader;", "definePackage",
                                       "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/Package;");
    if (!define) return false;
    VECTOR_FOR_EACH (package, &search.found) {
        char *dotted = arena_format(&arena, "%s", (*package)->name);
        text_replace_all(dotted, '/', '.');
        Object *text = string_from_utf8(self, dotted);
        if (text)
            invoke_method(self, define, loader_object(search.loader), text, ref_decode((*package)->module->object));
        if (exception_is_pending(self)) return false;
    }
    return true;
}
