#include "libcore/preload/preload_loading.h"

#include "libcore/preload/preload_list.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/module.h"

bool preload_is_of_jdk(const char *descriptor) {
    const Module *module = jdk_module_of_class(VM->app_loader, descriptor);
    OdexClass found;
    return module && odex_find_class(&VM->boot_odex, descriptor, &found) &&
           text_equals(odex_origin(&VM->boot_odex, found.dex_number), module->name);
}

static void find_classes(const Texts *patterns, Texts *descriptors, Arena *arena) {
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        OdexDex dex;
        odex_dex(&VM->boot_odex, number, &dex);
        for (uint32_t i = 0; i < dex.file.class_def_count; i++) {
            const char *descriptor = dex_class_descriptor(&dex.file, &dex.file.class_defs[i]);
            if (preload_list_has(patterns, descriptor) && preload_is_of_jdk(descriptor))
                VECTOR_PUSH_IN(arena, descriptors, descriptor);
        }
    }
}

void preload_list_expand(const char *pattern, Texts *descriptors, Arena *arena) {
    if (!text_ends_with(pattern, ";")) {
        find_classes(&(Texts){.items = &pattern, .count = 1}, descriptors, arena);
        return;
    }
    if (preload_is_of_jdk(pattern)) VECTOR_PUSH_IN(arena, descriptors, pattern);
}

/* The application loader finds the classes of every module. */
bool preload_class(Thread *self, const char *descriptor, bool initializes) {
    Class *class = class_find_without_loader(self, VM->app_loader, descriptor);
    if (!class) return !exception_is_pending(self);
    return initializes ? class_initialize(self, class) : class_link(self, class);
}

bool preload_list_load(Thread *self, const Texts *patterns, bool initializes) {
    SCOPED_ARENA(arena);
    Texts descriptors = {0};
    find_classes(patterns, &descriptors, &arena);
    VECTOR_FOR_EACH (descriptor, &descriptors) {
        if (!preload_class(self, *descriptor, initializes)) return false;
    }
    return true;
}
