#include "libcore/preload/preload_reset.h"

#include "libcore/preload/preload_list.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"
#include "runtime/object.h"

/* Empties the slots that let code use a class's statics without asking whether it is initialised. */
static void forget_initialization(DexUnit *unit) {
    for (uint32_t i = 0; i < unit->dex.field_count; i++) {
        const Object *holder = ref_decode(unit->static_fields[i].holder);
        if (holder && !class_is_initialized(class_of_mirror(holder))) unit->static_fields[i] = (StaticFieldSlot){0};
    }
    for (uint32_t i = 0; i < unit->dex.method_count; i++) {
        if (!(unit->methods[i] & METHOD_SLOT_READY_STATIC)) continue;
        const Method *method = metadata_at(unit->methods[i] & ~METHOD_SLOT_BITS);
        if (!class_is_initialized(method->class)) unit->methods[i] &= ~METHOD_SLOT_READY_STATIC;
    }
}

static void reset_if_listed(Class *class, void *patterns) {
    if (!class_is_initialized(class) || !preload_list_has(patterns, class->descriptor)) return;
    class->state = CLASS_STATE_VERIFIED;
    class->can_allocate = false;
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field_is_static(field)) field_set(field, NULL, NO_VALUE);
    }
}

void preload_reset(const Texts *patterns) {
    const Loader *loaders[] = {VM->boot_loader, VM->platform_loader, VM->app_loader};
    for (size_t i = 0; i < COUNT_OF(loaders); i++) loader_for_each_class(loaders[i], reset_if_listed, (void *)patterns);
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        if (VM->boot_units[number]) forget_initialization(VM->boot_units[number]);
    }
}
