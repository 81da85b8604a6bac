#include "runtime/loader.h"

#include "runtime/module.h"
#include "runtime/object.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void runtime_lock(void) {
    pthread_mutex_lock(&lock);
}

void runtime_unlock(void) {
    pthread_mutex_unlock(&lock);
}

Loader *loader_new(bool is_built_in) {
    ClassGroup *group = group_new(!is_built_in);
    Loader *loader = ARENA_NEW(&group->slots, Loader);
    *loader = (Loader){.group = group, .is_built_in = is_built_in};
    loader->unnamed_module = module_new(loader, NULL);
    return loader;
}

static Loader *register_loader(Object *object) {
    const Class *class = object_class(object);
    Loader **built_in = NULL;
    if (class == known_class(CLASS_PLATFORM_CLASS_LOADER) && !VM->platform_loader) built_in = &VM->platform_loader;
    if (class == known_class(CLASS_APP_CLASS_LOADER) && !VM->app_loader) built_in = &VM->app_loader;
    Loader *loader = loader_new(built_in != NULL);
    if (built_in) *built_in = loader;
    loader->is_parallel_capable = object_get_object(object, FIELD_CLASS_LOADER_PARALLEL_LOCKS) != NULL;
    group_store_root(loader->group, &loader->object, object);
    group_store_root(loader->group, &loader->group->holder, object);
    group_store_root(loader->group, &loader->unnamed_module->object,
                     object_get_object(object, FIELD_CLASS_LOADER_UNNAMED_MODULE));
    return loader;
}

Loader *loader_of_object(Object *object) {
    if (!object) return VM->boot_loader;
    MetadataId *record = &OBJECT_FIELD(MetadataId, object, FIELD_CLASS_LOADER_RECORD);
    if (!__atomic_load_n(record, __ATOMIC_ACQUIRE)) {
        RUNTIME_LOCK_SCOPE();
        if (!*record) __atomic_store_n(record, metadata_id(register_loader(object)), __ATOMIC_RELEASE);
    }
    return metadata_at(*record);
}

static bool has_descriptor(const void *class, const void *descriptor) {
    return strcmp(((const Class *)class)->descriptor, descriptor) == 0;
}

Class *class_table_find(const HashTable *table, const char *descriptor) {
    return hash_table_find(table, hash_text(descriptor), has_descriptor, descriptor);
}

Class *loader_find_class_locked(const Loader *loader, const char *descriptor) {
    uint32_t hash = hash_text(descriptor);
    Class *class = hash_table_find(&loader->image_classes, hash, has_descriptor, descriptor);
    if (!class) class = hash_table_find(&loader->app_image_classes, hash, has_descriptor, descriptor);
    return class ? class : hash_table_find(&loader->classes, hash, has_descriptor, descriptor);
}

Class *loader_find_meant_class_locked(const Loader *loader, const char *descriptor) {
    Class *class = loader_find_class_locked(loader, descriptor);
    return class || !loader->early_classes ? class : class_table_find(loader->early_classes, descriptor);
}

Class *loader_find_class(const Loader *loader, const char *descriptor) {
    RUNTIME_LOCK_SCOPE();
    return loader_find_class_locked(loader, descriptor);
}

Class *loader_record_class(Loader *loader, Class *class) {
    RUNTIME_LOCK_SCOPE();
    Class *earlier = loader_find_class_locked(loader, class->descriptor);
    if (earlier) return earlier;
    hash_table_add(&loader->classes, &loader->group->slots, hash_text(class->descriptor), class);
    group_depend_on(loader->group, class);
    return class;
}

void loader_for_each_class(const Loader *loader, void (*visit)(Class *class, void *context), void *context) {
    HASH_TABLE_FOR_EACH (bucket, &loader->image_classes) visit(bucket->entry, context);
    HASH_TABLE_FOR_EACH (bucket, &loader->app_image_classes) visit(bucket->entry, context);
    HASH_TABLE_FOR_EACH (bucket, &loader->classes) visit(bucket->entry, context);
}

void loader_freeze(Loader *loader) {
    CHECK(loader->image_classes.count == 0);
    loader->image_classes = loader->classes;
    loader->classes = (HashTable){0};
}
