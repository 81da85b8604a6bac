/* Defining a class: loading and checking its supertypes, building it, and making it known to its loader. */
#include "classfile/translate.h"
#include "dex/attributes.h"
#include "dex/descriptor.h"
#include "dex/hierarchy_limits.h"
#include "runtime/class_internal.h"
#include "runtime/class_trace.h"
#include "runtime/code/assumptions.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/link_log.h"
#include "runtime/loader.h"
#include "runtime/loader_constraints.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/package_access.h"
#include "runtime/resolve.h"
#include "runtime/stack.h"

#include <stdio.h>
#include <unistd.h>

/* A class whose supertypes this thread is loading. Meeting it again is a cycle. */
struct PendingDefinition {
    const Class *draft;
    PendingDefinition *outer;
    uint32_t depth; /* how many are outside it */
};

Object *mirror_new(Thread *self, Class *class) {
    uint32_t reference_count = 0;
    uint32_t size_bytes = layout_static_fields(class, &reference_count);
    Object *mirror = object_allocate(self, known_class(CLASS_CLASS), size_bytes);
    if (!mirror) return NULL;
    *(Mirror *)mirror = (Mirror){*mirror, size_bytes, reference_count, metadata_id(class)};
    object_set_object(mirror, FIELD_CLASS_LOADER, loader_object(class->loader));
    object_set_object(mirror, FIELD_CLASS_MODULE, ref_decode(class->package->module->object));
    if (class->component) object_set_object(mirror, FIELD_CLASS_COMPONENT_TYPE, class_mirror(class->component));
    return mirror;
}

static bool is_permitted(const Class *class, const Class *sealed) {
    if (class->package->module != sealed->package->module) return false;
    if (!(class->access_flags & ACC_PUBLIC) && class->package != sealed->package) return false;
    SCOPED_ARENA(arena);
    DexClassList permitted = dex_class_attributes(class_dex(sealed), sealed->definition, &arena).permitted_subclasses;
    for (uint32_t i = 0; i < permitted.count && !class->is_hidden; i++) {
        if (strcmp(permitted.descriptors[i], class->descriptor) == 0) return true;
    }
    return false;
}

static char *draft_name(Arena *arena, const Class *draft) {
    return descriptor_to_class_name(arena, draft->descriptor);
}

static bool check_supertype(Thread *self, const Class *draft, const Class *supertype, bool as_interface) {
    SCOPED_ARENA(arena);
    const char *fault = NULL;
    if (class_is_interface(supertype) != as_interface) {
        if (!as_interface) {
            return throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s has interface %s as super class",
                             draft_name(&arena, draft), class_name(&arena, supertype));
        }
        fault = "can not implement, because it is not an interface,";
    } else if (supertype->access_flags & ACC_FINAL) {
        fault = "cannot inherit from final class";
    } else if (supertype->is_sealed && !is_permitted(draft, supertype)) {
        fault = !as_interface               ? "cannot inherit from sealed class"
                : class_is_interface(draft) ? "cannot extend sealed interface"
                                            : "cannot implement sealed interface";
    }
    if (fault) {
        return throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s %s %s", draft_name(&arena, draft),
                         fault, class_name(&arena, supertype));
    }
    return class_check_supertype_access(self, draft, supertype);
}

static Class *load_supertype(Thread *self, Class *draft, uint32_t type_index, bool as_interface) {
    Class *supertype = class_resolve(self, draft->loader, dex_type_descriptor(class_dex(draft), type_index));
    if (!supertype || draft->is_from_jdk) return supertype;
    if (!as_interface && class_is_subclass(supertype, known_class(CLASS_MAGIC_ACCESSOR)) &&
        object_is_instance(loader_object(draft->loader), known_class(CLASS_ACCESSOR_CLASS_LOADER))) {
        draft->skips_access_checks = draft->skips_verification = true;
    }
    if (!draft->is_hidden && !package_access_check(self, draft->loader, draft, supertype)) return NULL;
    return check_supertype(self, draft, supertype, as_interface) ? supertype : NULL;
}

static bool load_each_supertype(Thread *self, Class *draft, Arena *scratch) {
    DexTypeList interfaces = dex_class_interfaces(class_dex(draft), draft->definition);
    draft->interface_count = interfaces.count;
    draft->interfaces = interfaces.count ? ARENA_ARRAY(scratch, Class *, interfaces.count) : NULL;
    for (uint32_t i = 0; i < interfaces.count; i++) {
        draft->interfaces[i] = load_supertype(self, draft, interfaces.type_indexes[i], true);
        if (!draft->interfaces[i]) return false;
    }
    if (draft->definition->superclass_index == DEX_NO_INDEX) {
        return draft->is_from_jdk ||
               throw_new(self, CLASS_CLASS_FORMAT_ERROR, "class %s has no superclass", draft_name(scratch, draft));
    }
    draft->super = load_supertype(self, draft, draft->definition->superclass_index, false);
    return draft->super != NULL;
}

static bool throw_too_deep(Thread *self, const Class *draft) {
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_LINKAGE_ERROR, "class %s: supertypes nest more than %d deep",
                     draft_name(&arena, draft), SUPERCLASS_LIMIT);
}

/* Looks at the nearest `count`. */
static bool is_pending(const Thread *self, const Class *draft, uint32_t count) {
    for (const PendingDefinition *pending = self->pending_definitions; pending && count--; pending = pending->outer) {
        if (pending->draft->loader == draft->loader && !draft->is_hidden && !pending->draft->is_hidden &&
            strcmp(pending->draft->descriptor, draft->descriptor) == 0) {
            return true;
        }
    }
    return false;
}

static bool load_supertypes(Thread *self, Class *draft, Arena *scratch) {
    enum { SHORT_CYCLE = 32 }; /* a longer one is followed round and round, up to the limit */
    uint32_t depth = self->pending_definitions ? self->pending_definitions->depth + 1 : 0;
    if (is_pending(self, draft, depth < SUPERCLASS_LIMIT ? SHORT_CYCLE : depth)) {
        return throw_new(self, CLASS_CLASS_CIRCULARITY_ERROR, "%s",
                         descriptor_to_internal_name(scratch, draft->descriptor));
    }
    if (depth >= SUPERCLASS_LIMIT && !draft->is_from_jdk) return throw_too_deep(self, draft);
    /* Only a chain of supertypes is checked, so that the first class may be loaded at any depth. */
    if (self->pending_definitions && !draft->is_from_jdk && !stack_check_room(self, 0)) return false;
    PendingDefinition pending = {draft, self->pending_definitions, depth};
    self->pending_definitions = &pending;
    bool is_loaded = load_each_supertype(self, draft, scratch);
    self->pending_definitions = pending.outer;
    return is_loaded && (!draft->super || draft->super->depth < SUPERCLASS_LIMIT || throw_too_deep(self, draft));
}

static Package *package_for(const DexUnit *unit, const char *descriptor, bool is_from_jdk) {
    /* A JDK class's package is there already, but for those of java.base that load before it is defined. */
    RUNTIME_LOCK_SCOPE();
    Module *module = is_from_jdk && unit->loader == VM->boot_loader ? VM->java_base : unit->loader->unnamed_module;
    Package *package = package_of_descriptor(unit->loader, descriptor, module);
    if (!package->has_classes) package->has_classes = true;
    return package;
}

static Class *build(Thread *self, const Class *draft) {
    const Method *clash[2] = {NULL, NULL};
    runtime_lock();
    Class *class = class_build(draft, clash);
    runtime_unlock();
    if (class) return class;
    SCOPED_ARENA(arena);
    if (clash[1]) {
        throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s overrides final method %s.%s%s",
                  draft_name(&arena, draft), class_name(&arena, clash[1]->class), clash[1]->name,
                  method_descriptor(&arena, clash[1]));
    } else {
        throw_new(self, CLASS_LINKAGE_ERROR, "class %s has more than %d virtual methods or %d interfaces",
                  draft_name(&arena, draft), NO_VTABLE_INDEX - 1, INTERFACE_LIMIT);
    }
    return NULL;
}

static bool attach_mirror(Thread *self, Class *class, const ClassDefinition *definition) {
    Object *mirror = mirror_new(self, class);
    if (!mirror) return false;
    if (definition->protection_domain) {
        object_set_object(mirror, FIELD_CLASS_PROTECTION_DOMAIN, ref_decode(*definition->protection_domain));
    }
    if (definition->class_data) object_set_object(mirror, FIELD_CLASS_DATA, ref_decode(*definition->class_data));
    RUNTIME_LOCK_SCOPE();
    group_store_root(class->group, &class->layout.mirror, mirror);
    if (class->group != class->loader->group) group_store_root(class->group, &class->group->holder, mirror);
    if (class->nest_host) group_depend_on(class->group, class->nest_host);
    return true;
}

static void announce(const Class *class, const ClassDefinition *definition) {
    __atomic_fetch_add(&VM->loaded_class_count, 1, __ATOMIC_RELAXED);
    if (class->group->is_unloadable) __atomic_fetch_add(&class->group->class_count, 1, __ATOMIC_RELAXED);
    link_log_class(class);
    if (!runtime_options.verbose_class) return;
    SCOPED_ARENA(arena);
    const char *source = definition->source ? definition->source : class->unit->origin;
    dprintf(STDOUT_FILENO, "[class,load] %s source: %s%s\n", class_name(&arena, class),
            class->is_from_jdk && !definition->is_from_jdk ? "jrt:/" : "", source ? source : "__JVM_DefineClass__");
}

static bool is_in_boot_odex(const DexUnit *unit) {
    return (uintptr_t)unit->dex.bytes - BOOT_ODEX_BASE < VM->boot_odex.bytes.size;
}

static Class *define_drafted(Thread *self, Class *draft, const ClassDefinition *definition) {
    SCOPED_ARENA(scratch);
    if (!load_supertypes(self, draft, &scratch)) return NULL;
    Class *class = build(self, draft);
    if (class) assumptions_note_class(self, class);
    if (!class || (VM->is_bootstrapped && !attach_mirror(self, class, definition))) return NULL;
    Class *recorded = class->is_hidden ? class : loader_record_checked(self, class->loader, class);
    if (recorded == class) announce(class, definition);
    return recorded;
}

/* `hidden_descriptor`, unless it is NULL, takes the place of the name that the class gives itself. `start_ns` is for
 * the trace. */
static Class *define(Thread *self, DexUnit *unit, const DexClassDef *class_def, const ClassDefinition *definition,
                     const char *hidden_descriptor, int64_t start_ns) {
    DexClassNotes notes = dex_class_notes(&unit->dex, class_def);
    Class draft = {
        .is_hidden = definition->is_hidden,
        .is_from_jdk = definition->is_from_jdk || is_in_boot_odex(unit),
        .access_flags = notes.major_version ? notes.access_flags : class_def->access_flags,
        .descriptor = hidden_descriptor ? hidden_descriptor : dex_class_descriptor(&unit->dex, class_def),
        .loader = unit->loader,
        .group = unit->group,
        .unit = unit,
        .definition = class_def,
        .nest_host = definition->nest_host,
    };
    draft.skips_verification = draft.is_from_jdk || draft.loader == VM->boot_loader;
    draft.package = package_for(unit, draft.descriptor, draft.is_from_jdk);
    TraceRecord *traced = trace_is_on() ? class_trace_begin(self, &draft, TRACE_CLASS_LOAD, start_ns) : NULL;
    Class *class = define_drafted(self, &draft, definition);
    trace_end(traced, class != NULL);
    return class;
}

Class *class_define_from_unit(Thread *self, DexUnit *unit, const DexClassDef *class_def,
                              const ClassDefinition *definition) {
    return define(self, unit, class_def, definition, NULL, trace_is_on() ? trace_now_ns() : 0);
}

static DexUnit *unit_from_translation(Loader *loader, Bytes class_file, Bytes translation,
                                      const ClassDefinition *definition) {
    RUNTIME_LOCK_SCOPE();
    ClassGroup *group = definition->is_hidden && !definition->is_strong ? group_new(true) : loader->group;
    DexFile dex;
    dex_file_open_trusted(arena_copy(&group->records, translation.bytes, translation.size), &dex);
    DexUnit *unit = dex_unit_new(loader, group, &dex);
    unit->origin = definition->origin;
    if (!definition->is_hidden)
        unit->class_file = (Bytes){arena_copy(&group->records, class_file.bytes, class_file.size), class_file.size};
    return unit;
}

static bool throw_duplicate(Thread *self, const Class *earlier) {
    SCOPED_ARENA(arena);
    const char *kind = class_is_interface(earlier)            ? "interface"
                       : earlier->access_flags & ACC_ABSTRACT ? "abstract class"
                                                              : "class";
    return throw_new(self, CLASS_LINKAGE_ERROR, "loader %s attempted duplicate %s definition for %s.",
                     loader_name(&arena, earlier->loader), kind, class_name(&arena, earlier));
}

static bool check_name(Thread *self, Loader *loader, const char *descriptor, const char *name, bool is_hidden) {
    SCOPED_ARENA(arena);
    const char *own_name = name && is_hidden ? name : descriptor_to_internal_name(&arena, descriptor);
    if (name && strcmp(name, own_name) != 0) {
        return throw_new(self, CLASS_NO_CLASS_DEF_FOUND_ERROR, "%s (wrong name: %s)", name, own_name);
    }
    if (strncmp(own_name, "java/", strlen("java/")) == 0 && loader != VM->boot_loader &&
        loader != VM->platform_loader) {
        return throw_new(self, CLASS_SECURITY_EXCEPTION, "Prohibited package name: %.*s",
                         (int)package_name_length(descriptor), descriptor_to_class_name(&arena, descriptor));
    }
    return true;
}

static Class *yield_to(Thread *self, Class *earlier, const ClassDefinition *definition) {
    return definition->origin || throw_duplicate(self, earlier) ? earlier : NULL;
}

Class *class_define_from_bytes(Thread *self, Loader *loader, const char *name, Bytes class_file,
                               const ClassDefinition *definition) {
    int64_t start_ns = trace_is_on() ? trace_now_ns() : 0;
    SCOPED_BUFFER(translation);
    TranslateOptions options = {
        .expected_name = name, .enable_preview = runtime_options.enable_preview, .omits_checksum = true};
    Error error;
    if (!translate_class(class_file, &options, &translation, &error)) {
        throw_error(self, &error);
        return NULL;
    }
    DexFile dex;
    dex_file_open_trusted(translation.items, &dex);
    const char *own_descriptor = dex_class_descriptor(&dex, dex.class_defs);
    if (!check_name(self, loader, own_descriptor, name, definition->is_hidden)) return NULL;
    if (!definition->is_hidden) {
        if (loader == VM->app_loader && app_classes.note_definition)
            app_classes.note_definition(own_descriptor, definition->origin);
        Class *earlier = loader_find_class(loader, own_descriptor);
        if (earlier) return yield_to(self, earlier, definition);
    }
    if (!loader->is_built_in || (definition->is_hidden && !definition->is_strong)) collect_for_metadata(self);
    DexUnit *unit = unit_from_translation(loader, class_file, buffer_bytes(&translation), definition);
    SCOPED_ARENA(arena);
    const char *descriptor = name && definition->is_hidden ? descriptor_from_class_name(&arena, name) : NULL;
    Class *class = define(self, unit, unit->dex.class_defs, definition, descriptor, start_ns);
    if (!class && unit->group != loader->group) group_abandon(unit->group);
    return !class || class->unit == unit ? class : yield_to(self, class, definition);
}
