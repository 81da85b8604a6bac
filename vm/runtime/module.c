#include "runtime/module.h"

#include "runtime/loader.h"
#include "runtime/object.h"

typedef struct {
    const char *name;
    size_t length;
} PackageName;

static const char *copy_optional(Loader *loader, const char *text) {
    return text ? arena_copy_text(&loader->group->records, text, strlen(text)) : NULL;
}

Module *module_new(Loader *loader, const char *name) {
    Module *module = ARENA_NEW(&loader->group->records, Module);
    *module = (Module){.serial = ++VM->module_count, .name = copy_optional(loader, name), .loader = loader};
    return module;
}

Module *module_of_object(Object *object) {
    if (!object_get_object(object, FIELD_MODULE_NAME)) {
        return loader_of_object(object_get_object(object, FIELD_MODULE_LOADER))->unnamed_module;
    }
    MetadataId record = OBJECT_FIELD(MetadataId, object, FIELD_MODULE_RECORD);
    return record ? metadata_at(record) : NULL;
}

static bool has_name(const void *entry, const void *key) {
    const char *name = ((const Package *)entry)->name;
    const PackageName *wanted = key;
    return strncmp(name, wanted->name, wanted->length) == 0 && name[wanted->length] == '\0';
}

static Package *find(const Loader *loader, PackageName name) {
    return hash_table_find(&loader->packages, hash_bytes(name.name, name.length), has_name, &name);
}

static Package *find_or_add(Loader *loader, PackageName name, Module *module) {
    Package *package = find(loader, name);
    if (package) return package;
    package = ARENA_NEW(&loader->group->records, Package);
    *package = (Package){.name = arena_copy_text(&loader->group->records, name.name, name.length), .module = module};
    hash_table_add(&loader->packages, &loader->group->slots, hash_bytes(name.name, name.length), package);
    return package;
}

Package *package_find(const Loader *loader, const char *name, size_t length) {
    RUNTIME_LOCK_SCOPE();
    return find(loader, (PackageName){name, length});
}

size_t package_name_length(const char *descriptor) {
    const char *last_slash = strrchr(descriptor, '/');
    return last_slash ? (size_t)(last_slash - descriptor) - 1 : 0;
}

Package *package_of_descriptor(Loader *loader, const char *descriptor, Module *module) {
    return find_or_add(loader, (PackageName){descriptor + 1, package_name_length(descriptor)}, module);
}

static void set_mirror_module(Class *class, void *unused) {
    (void)unused;
    for (; class; class = class->array_class) {
        object_set_object(class_mirror(class), FIELD_CLASS_MODULE, ref_decode(class->package->module->object));
    }
}

static void fill_in_early_mirrors(void) {
    loader_for_each_class(VM->boot_loader, set_mirror_module, NULL);
    for (size_t i = 0; i < COUNT_OF(VM->primitive_classes); i++) set_mirror_module(VM->primitive_classes[i], NULL);
}

static PackageName whole_name(const char *name) {
    return (PackageName){name, strlen(name)};
}

const Package *module_define(Object *object, Loader *loader, const ModuleDefinition *definition) {
    RUNTIME_LOCK_SCOPE();
    bool is_java_base = loader == VM->boot_loader && !VM->java_base->object && !strcmp(definition->name, "java.base");
    for (size_t i = 0; i < definition->package_count && !is_java_base; i++) {
        const Package *taken = find(loader, whole_name(definition->packages[i]));
        if (taken) return taken;
    }
    Module *module = is_java_base ? VM->java_base : module_new(loader, definition->name);
    module->version = copy_optional(loader, definition->version);
    module->location = copy_optional(loader, definition->location);
    module->is_open = definition->is_open;
    group_store_root(loader->group, &module->object, object);
    OBJECT_FIELD(MetadataId, object, FIELD_MODULE_RECORD) = metadata_id(module);
    for (size_t i = 0; i < definition->package_count; i++) {
        find_or_add(loader, whole_name(definition->packages[i]), module);
    }
    if (is_java_base) fill_in_early_mirrors();
    return NULL;
}

void module_set_boot_unnamed(Object *object) {
    group_publish(VM->boot_loader->group, &VM->boot_loader->unnamed_module->object, object);
}

static bool set_has(const ModuleSet *set, const Module *module) {
    VECTOR_FOR_EACH (serial, set) {
        if (*serial == module->serial) return true;
    }
    return false;
}

static void set_add(ModuleSet *set, const Module *owner, const Module *module) {
    if (!set_has(set, module)) VECTOR_PUSH_IN(&owner->loader->group->slots, set, module->serial);
}

void module_add_reads(Module *from, const Module *to) {
    RUNTIME_LOCK_SCOPE();
    if (to) {
        set_add(&from->reads, from, to);
    } else {
        from->reads_all_unnamed = true;
    }
}

void package_export_to(Package *package, const Module *to) {
    RUNTIME_LOCK_SCOPE();
    if (to) {
        set_add(&package->exported_to, package->module, to);
    } else {
        package->is_exported_to_all_unnamed = true;
    }
}

bool module_can_read(const Module *from, const Module *to) {
    if (!from->name || from == to || to == VM->java_base) return true;
    RUNTIME_LOCK_SCOPE();
    return (!to->name && from->reads_all_unnamed) || set_has(&from->reads, to);
}

bool package_is_exported_to(const Package *package, const Module *to) {
    const Module *module = package->module;
    if (package->is_exported_to_all || module == to || !module->name || module->is_open) return true;
    RUNTIME_LOCK_SCOPE();
    return (!to->name && package->is_exported_to_all_unnamed) || set_has(&package->exported_to, to);
}
