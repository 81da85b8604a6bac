#include "libcore/app_image/app_image_eviction.h"

#include "libcore/app_image/app_image.h"
#include "libcore/class_path/odex_classes.h"
#include "runtime/class.h"
#include "runtime/code/control.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"
#include "runtime/package_access.h"

static bool depends_on(const Class *class, const Class *evicted) {
    return class_is_assignable(class_element(class), evicted);
}

static bool has_been_used(const AppImage *image, const Class *evicted) {
    HASH_TABLE_FOR_EACH (bucket, &image->app_classes) {
        const Class *class = bucket->entry;
        if (depends_on(class, evicted) &&
            (class->state > CLASS_STATE_VERIFIED || loader_find_class_locked(VM->app_loader, class->descriptor))) {
            return true;
        }
    }
    return false;
}

/* A member's slot is filled only after that of the class through which it is named. */
static void empty_dependent_slots(DexUnit *unit) {
    const DexFile *dex = &unit->dex;
    for (uint32_t i = 0; i < dex->field_count; i++) {
        if (!unit->fields[i] || unit->types[dex->fields[i].class_index]) continue;
        unit->fields[i] = 0;
        unit->instance_fields[i] = (InstanceFieldSlot){0};
        unit->static_fields[i] = (StaticFieldSlot){0};
    }
    for (uint32_t i = 0; i < dex->method_count; i++) {
        if (!unit->methods[i] || unit->types[dex->methods[i].class_index]) continue;
        unit->methods[i] = 0;
        unit->vtable_indexes[i] = 0;
    }
    for (uint32_t i = 0; i < dex->call_site_count; i++) {
        if (metadata_is_in_app_image(unit->call_sites[i])) unit->call_sites[i] = NULL;
    }
}

static void empty_slots(DexUnit *unit, const Class *evicted) {
    for (uint32_t i = 0; i < unit->dex.type_count; i++) {
        if (unit->types[i] && depends_on(metadata_at(unit->types[i]), evicted)) unit->types[i] = 0;
    }
    empty_dependent_slots(unit);
}

static void evict(AppImage *image, uint32_t dex_count, const Class *evicted) {
    for (uint32_t i = 0; i < dex_count; i++) {
        if (image->units[i]) empty_slots(image->units[i], evicted);
    }
    VECTOR(Class *) gone = {0};
    HASH_TABLE_FOR_EACH (bucket, &image->app_classes) {
        Class *class = bucket->entry;
        if (!odex_classes_is_shared(class->unit)) empty_slots(class->unit, evicted);
        if (class->nest_host && depends_on(class->nest_host, evicted)) class->nest_host = NULL;
        if (depends_on(class, evicted)) VECTOR_PUSH(&gone, class);
    }
    VECTOR_FOR_EACH (class, &gone) hash_table_remove(&image->app_classes, hash_text((*class)->descriptor), *class);
    VECTOR_FREE(&gone);
}

void app_image_make_way(Thread *self, const char *descriptor, uint32_t dex_count) {
    Class *class = app_image_find_class(descriptor);
    if (!class) return;
    runtime_lock();
    bool is_used = has_been_used(app_image_in_use(), class);
    if (!is_used) evict(app_image_in_use(), dex_count, class);
    runtime_unlock();
    if (is_used) {
        loader_record_class(VM->app_loader, class);
    } else {
        code_invalidate_app_code(self);
    }
}

/* For a security manager */

static bool has_run(const AppImage *image, const DexUnit *unit) {
    HASH_TABLE_FOR_EACH (bucket, &image->app_classes) {
        const Class *class = bucket->entry;
        if (class->unit->origin == unit->origin && class->state > CLASS_STATE_VERIFIED) return true;
    }
    return false;
}

/* Nothing tells which slots this run has used. A jar keeps its right to a class if both have run some code. */
static void empty_guarded_slots(const AppImage *image, DexUnit *unit) {
    bool has_changed = false;
    for (uint32_t i = 0; i < unit->dex.type_count; i++) {
        const Class *class = unit->types[i] ? class_element(metadata_at(unit->types[i])) : NULL;
        if (!class || !package_access_guards(class)) continue;
        if (class_is_initialized(class) && has_run(image, unit)) package_access_admit(unit, class);
        unit->types[i] = 0;
        has_changed = true;
    }
    if (has_changed) empty_dependent_slots(unit);
}

static bool has_guarded_supertype(const Class *class) {
    for (uint32_t i = 0; i < class->interface_count; i++) {
        if (package_access_guards(class->interfaces[i])) return true;
    }
    return package_access_guards(class->super);
}

void app_image_forget_guarded(uint32_t dex_count) {
    AppImage *image = app_image_in_use();
    if (!image) return;
    for (uint32_t i = 0; i < dex_count; i++) {
        if (image->units[i]) empty_guarded_slots(image, image->units[i]);
    }
    VECTOR(const Class *) heirs = {0};
    HASH_TABLE_FOR_EACH (bucket, &image->app_classes) {
        const Class *class = bucket->entry;
        if (!odex_classes_is_shared(class->unit)) empty_guarded_slots(image, class->unit);
        if (has_guarded_supertype(class) && !has_been_used(image, class)) VECTOR_PUSH(&heirs, class);
    }
    VECTOR_FOR_EACH (class, &heirs) evict(image, dex_count, *class);
    VECTOR_FREE(&heirs);
}
