/* Threads may race to link one entry, and each may run its bootstrap method. The first to finish settles the entry for
 * all, even with a failure (JVMS 5.4.3.6). */
#include "runtime/dynamic_link.h"

#include "base/texts.h"
#include "runtime/class_details.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/link_log.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/resolve.h"
#include "runtime/sites/standard_site.h"
#include "runtime/stack.h"
#include "runtime/string.h"

static Object *object_or_thrown(const Thread *self, Value result) {
    return exception_is_pending(self) ? NULL : value_as_object(result);
}

static Object *slot_object(const Ref *slot) {
    return ref_decode(__atomic_load_n(slot, __ATOMIC_ACQUIRE));
}

/* `object` was just made, and is NULL if that threw. */
static bool hold(Thread *self, Handle *handle, const Object *object) {
    *handle = handle_new(self, object);
    return object != NULL;
}

static Object *resolve_mirror(Thread *self, Class *referrer, uint32_t type_index) {
    const Class *class = resolve_type(self, referrer, type_index);
    return class ? class_mirror(class) : NULL;
}

/* Method types */

Object *link_method_type(Thread *self, Class *referrer, uint32_t proto_index) {
    DexUnit *unit = referrer->unit;
    Object *type = slot_object(&unit->method_types[proto_index]);
    if (type) return type;

    DexTypeList parameters = dex_proto_parameters(&unit->dex, proto_index);
    SCOPED_ARENA(arena);
    Class **classes = ARENA_ARRAY(&arena, Class *, parameters.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        classes[i] = resolve_type(self, referrer, parameters.type_indexes[i]);
        if (!classes[i]) return NULL;
    }
    const Class *returned = resolve_type(self, referrer, unit->dex.protos[proto_index].return_type_index);
    Object *array = returned ? reflection_class_array(self, classes, parameters.count) : NULL;
    if (!array) return NULL;
    type = object_or_thrown(self, invoke(self, METHOD_METHOD_HANDLE_NATIVES_FIND_TYPE, class_mirror(returned), array));
    return type ? group_publish(unit->group, &unit->method_types[proto_index], type) : NULL;
}

/* Method handles */

/* A handle that depends on who asked for it, and so cannot lie in the slot that all of a file's classes share. */
struct OwnMethodHandle {
    uint32_t index;
    Ref handle;
    OwnMethodHandle *next;
};

static Ref *own_handle_slot(const Class *referrer, uint32_t index) {
    ClassDetails *details = class_details(referrer);
    RUNTIME_LOCK_SCOPE();
    for (OwnMethodHandle *own = details->method_handles; own; own = own->next) {
        if (own->index == index) return &own->handle;
    }
    OwnMethodHandle *own = ARENA_NEW(&referrer->group->slots, OwnMethodHandle);
    *own = (OwnMethodHandle){.index = index, .next = details->method_handles};
    details->method_handles = own;
    return &own->handle;
}

/* What a method handle constant names. */
typedef struct {
    const Class *owner;
    const char *name;
    Handle type;
    bool depends_on_caller; /* it is bound to its caller, or its receiver is narrowed to that class */
} HandleTarget;

static bool resolve_field_target(Thread *self, Class *referrer, uint32_t field_index, HandleTarget *target) {
    const DexFile *dex = class_dex(referrer);
    target->owner = resolve_type(self, referrer, dex->fields[field_index].class_index);
    if (!target->owner) return false;
    target->name = dex_field_name(dex, field_index);
    const Field *field = class_find_field(target->owner, target->name, dex_field_descriptor(dex, field_index));
    target->depends_on_caller = !field || !(field->access_flags & ACC_PUBLIC);
    return hold(self, &target->type, resolve_mirror(self, referrer, dex->fields[field_index].type_index));
}

static bool resolve_method_target(Thread *self, Class *referrer, DexMethodHandle constant, HandleTarget *target) {
    const DexMethodId *id = &class_dex(referrer)->methods[constant.member_index];
    target->owner = resolve_type(self, referrer, id->class_index);
    if (!target->owner) return false;
    target->name = dex_method_name(class_dex(referrer), constant.member_index);
    target->depends_on_caller = true;
    if (constant.kind != DEX_HANDLE_INVOKE_DIRECT) {
        const Method *method = resolve_method(self, referrer, constant.member_index, handle_invoke_kind(constant.kind));
        if (!method) return false;
        /* The library also binds any method that might turn out to be Thread's. */
        target->depends_on_caller = method->is_caller_sensitive || (method->access_flags & ACC_PROTECTED) ||
                                    text_equals(method->name, "getContextClassLoader");
    }
    return hold(self, &target->type, link_method_type(self, referrer, id->proto_index));
}

Object *link_method_handle(Thread *self, Class *referrer, uint32_t method_handle_index) {
    DexUnit *unit = referrer->unit;
    Ref *slot = &unit->method_handles[method_handle_index];
    if (slot_object(slot)) return slot_object(slot);

    HANDLE_SCOPE(self);
    DexMethodHandle constant = unit->dex.method_handles[method_handle_index];
    HandleTarget target = {0};
    bool is_resolved = dex_method_handle_is_field(constant.kind)
                           ? resolve_field_target(self, referrer, constant.member_index, &target)
                           : resolve_method_target(self, referrer, constant, &target);
    if (!is_resolved) return NULL;
    if (target.depends_on_caller && unit->dex.class_def_count > 1)
        slot = own_handle_slot(referrer, method_handle_index);
    if (slot_object(slot)) return slot_object(slot);

    Object *name = string_intern_utf8(self, target.name);
    if (!name) return NULL;
    Value linked = invoke(self, METHOD_METHOD_HANDLE_NATIVES_LINK_HANDLE, class_mirror(referrer),
                          dex_method_handle_reference_kind(constant.kind), class_mirror(target.owner), name,
                          handle_get(target.type));
    return exception_is_pending(self) ? NULL : group_publish(unit->group, slot, value_as_object(linked));
}

/* Links */

/* A link that is not yet in its unit, with its references held. */
typedef struct {
    DynamicLink link;
    Handle appendix, target_name;
} Draft;

static Draft draft_new(Thread *self) {
    return (Draft){.appendix = handle_new(self, NULL), .target_name = handle_new(self, NULL)};
}

/* The caller holds the runtime lock. */
static void draft_publish(const Draft *draft, DexUnit *unit, DynamicLink **slot) {
    DynamicLink *link = ARENA_NEW(&unit->group->slots, DynamicLink);
    *link = draft->link;
    link->next = *slot;
    group_store_root(unit->group, &link->appendix, handle_get(draft->appendix));
    if (link->target) group_depend_on(unit->group, link->target->class);
    __atomic_store_n(slot, link, __ATOMIC_RELEASE);
}

/* Takes the answer of linkCallSite or linkMethod: a MemberName, and the appendix in an array of one. */
static bool draft_adapter(Thread *self, Draft *draft, Value member_name, Handle appendix_box) {
    if (exception_is_pending(self)) return false;
    handle_set(draft->target_name, value_as_object(member_name));
    handle_set(draft->appendix, array_get_object(handle_get(appendix_box), 0));
    draft->link.kind = LINK_ADAPTER;
    draft->link.target = member_name_target(handle_get(draft->target_name));
    return class_initialize(self, draft->link.target->class);
}

static Object *object_array_new(Thread *self, uint32_t length) {
    return array_new_of(self, known_class(CLASS_OBJECT), (int32_t)length);
}

/* Call sites and dynamic constants */

static char constant_type(const DexFile *dex, uint32_t call_site_index) {
    return *dex_proto_shorty(dex, dex_call_site(dex, call_site_index).proto_index);
}

/* It may be null with nothing thrown. */
static Object *resolve_bootstrap_argument(Thread *self, Method *caller, const DexValue *argument) {
    Value bits = {.bits = argument->bits};
    switch (argument->kind) {
    case DEX_VALUE_BOOLEAN: return box_new(self, 'Z', bits);
    case DEX_VALUE_BYTE: return box_new(self, 'B', bits);
    case DEX_VALUE_SHORT: return box_new(self, 'S', bits);
    case DEX_VALUE_CHAR: return box_new(self, 'C', bits);
    case DEX_VALUE_INT: return box_new(self, 'I', bits);
    case DEX_VALUE_LONG: return box_new(self, 'J', bits);
    case DEX_VALUE_FLOAT: return box_new(self, 'F', bits);
    case DEX_VALUE_DOUBLE: return box_new(self, 'D', bits);
    case DEX_VALUE_STRING: return resolve_string(self, caller->unit, argument->index);
    case DEX_VALUE_TYPE: return resolve_mirror(self, caller->class, argument->index);
    case DEX_VALUE_METHOD_TYPE: return link_method_type(self, caller->class, argument->index);
    case DEX_VALUE_METHOD_HANDLE: return link_method_handle(self, caller->class, argument->index);
    case DEX_VALUE_DYNAMIC_CONSTANT: {
        const DynamicLink *link = link_call_site(self, caller, argument->index);
        if (!link) return NULL;
        if (link->is_reference) return ref_decode(link->appendix);
        return box_new(self, constant_type(&caller->unit->dex, argument->index), link->primitive);
    }
    default: return NULL;
    }
}

/* The library takes null for no arguments, a lone one as itself unless that would be ambiguous, or else an Object[]. */
static bool resolve_bootstrap_arguments(Thread *self, Method *caller, DexCallSite site, Handle *packed) {
    uint32_t count = site.arguments.remaining;
    *packed = handle_new(self, NULL);
    if (count == 0) return true;
    if (!hold(self, packed, object_array_new(self, count))) return false;
    DexValue argument;
    for (int32_t i = 0; dex_call_site_next_argument(&site, &argument); i++) {
        const Object *object = resolve_bootstrap_argument(self, caller, &argument);
        if (exception_is_pending(self)) return false;
        array_set_object(handle_get(*packed), i, object);
    }
    const Object *first = array_get_object(handle_get(*packed), 0);
    if (count == 1 && first && !class_is_array(object_class(first))) handle_set(*packed, first);
    return true;
}

static Object *resolve_site_type(Thread *self, Class *referrer, DexCallSite site) {
    if (!site.is_constant) return link_method_type(self, referrer, site.proto_index);
    return resolve_mirror(self, referrer, class_dex(referrer)->protos[site.proto_index].return_type_index);
}

static bool run_bootstrap_method(Thread *self, Method *caller, uint32_t index, Draft *draft) {
    Class *referrer = caller->class;
    DexCallSite site = dex_call_site(class_dex(referrer), index);
    Handle bootstrap, name, type, arguments, appendix_box;
    /* Constants that are one another's arguments recurse with no Java call in between. */
    if (!stack_check_room(self, PAGE_BYTES) ||
        !hold(self, &bootstrap, link_method_handle(self, referrer, site.bootstrap_handle_index)) ||
        !hold(self, &name, resolve_string(self, referrer->unit, site.name_index)) ||
        !hold(self, &type, resolve_site_type(self, referrer, site)) ||
        !resolve_bootstrap_arguments(self, caller, site, &arguments) ||
        !hold(self, &appendix_box, object_array_new(self, 1))) {
        return false;
    }
    /* The two take the same parameters, but for the last, which only a call site has. */
    KnownMethod linker =
        site.is_constant ? METHOD_METHOD_HANDLE_NATIVES_LINK_CONSTANT : METHOD_METHOD_HANDLE_NATIVES_LINK_CALL_SITE;
    Value answer = invoke(self, linker, class_mirror(referrer), (int)index, handle_get(bootstrap), handle_get(name),
                          handle_get(type), handle_get(arguments), handle_get(appendix_box));
    if (!site.is_constant) return draft_adapter(self, draft, answer, appendix_box);
    if (exception_is_pending(self)) return false;

    draft->link.kind = LINK_CONSTANT;
    draft->link.is_reference = constant_type(class_dex(referrer), index) == 'L';
    if (draft->link.is_reference) {
        handle_set(draft->appendix, value_as_object(answer));
    } else {
        draft->link.primitive = box_value(value_as_object(answer));
    }
    return true;
}

/* Only a LinkageError settles a site. After any other error, it is linked again when next reached. */
static bool draft_failure(Thread *self, Draft *draft) {
    if (!exception_is(self, CLASS_ERROR)) throw_wrapped(self, CLASS_BOOTSTRAP_METHOD_ERROR);
    if (!exception_is(self, CLASS_LINKAGE_ERROR)) return false;
    draft->link = (DynamicLink){.kind = LINK_FAILED};
    handle_set(draft->appendix, exception_take(self));
    return true;
}

static bool draft_standard_site(Thread *self, Method *caller, uint32_t index, bool is_ahead, Draft *draft) {
    StandardLink link;
    if (!standard_site_link(self, caller, index, is_ahead, &link)) return false;
    draft->link = link.adapter ? (DynamicLink){.kind = LINK_ADAPTER, .target = link.adapter}
                               : (DynamicLink){.kind = LINK_CONSTANT, .is_reference = true};
    handle_set(draft->appendix, link.constant);
    return true;
}

static bool draft_call_site(Thread *self, Method *caller, uint32_t index, Draft *draft) {
    return draft_standard_site(self, caller, index, false, draft) ||
           (!exception_is_pending(self) && run_bootstrap_method(self, caller, index, draft)) ||
           draft_failure(self, draft);
}

const DynamicLink *link_call_site_ahead(Thread *self, Method *caller, uint32_t call_site_index) {
    DynamicLink **slot = &caller->unit->call_sites[call_site_index];
    if (!__atomic_load_n(slot, __ATOMIC_ACQUIRE)) {
        HANDLE_SCOPE(self);
        Draft draft = draft_new(self);
        if (!draft_standard_site(self, caller, call_site_index, true, &draft)) {
            exception_take(self);
            return NULL;
        }
        RUNTIME_LOCK_SCOPE();
        if (!*slot) draft_publish(&draft, caller->unit, slot);
    }
    return (*slot)->kind == LINK_FAILED ? NULL : *slot;
}

const DynamicLink *link_call_site(Thread *self, Method *caller, uint32_t call_site_index) {
    DynamicLink **slot = &caller->unit->call_sites[call_site_index];
    if (!__atomic_load_n(slot, __ATOMIC_ACQUIRE)) {
        link_log_call_site(caller, call_site_index);
        HANDLE_SCOPE(self);
        Draft draft = draft_new(self);
        if (!draft_call_site(self, caller, call_site_index, &draft)) return NULL;
        RUNTIME_LOCK_SCOPE();
        if (!*slot) draft_publish(&draft, caller->unit, slot);
    }
    if ((*slot)->kind != LINK_FAILED) return *slot;
    throw_object(self, ref_decode((*slot)->appendix));
    return NULL;
}

/* Signature-polymorphic calls */

/* The methods of MethodHandle that the VM carries out itself. */
static const char *const intrinsic_names[] = {
    [LINK_INVOKE_BASIC] = "invokeBasic", [LINK_TO_STATIC] = "linkToStatic",       [LINK_TO_SPECIAL] = "linkToSpecial",
    [LINK_TO_VIRTUAL] = "linkToVirtual", [LINK_TO_INTERFACE] = "linkToInterface",
};

static bool draft_polymorphic_call(Thread *self, Class *referrer, uint32_t method_index, uint32_t proto_index,
                                   Draft *draft) {
    bool is_static = text_after(dex_method_name(class_dex(referrer), method_index), "linkTo");
    const Method *method = resolve_method(self, referrer, method_index, is_static ? INVOKE_STATIC : INVOKE_VIRTUAL);
    if (!method) return false;
    if (!method_is_signature_polymorphic(method)) {
        throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s is not signature-polymorphic", method->name);
        return false;
    }
    draft->link.method_index = method_index;
    draft->link.has_receiver = !is_static;
    for (size_t kind = LINK_INVOKE_BASIC; kind < COUNT_OF(intrinsic_names); kind++) {
        if (method->class != known_class(CLASS_METHOD_HANDLE) || !text_equals(method->name, intrinsic_names[kind]))
            continue;
        draft->link.kind = (LinkKind)kind;
        return true;
    }

    Handle name, type, appendix_box;
    if (!hold(self, &name, string_intern_utf8(self, method->name)) ||
        !hold(self, &type, link_method_type(self, referrer, proto_index)) ||
        !hold(self, &appendix_box, object_array_new(self, 1))) {
        return false;
    }
    Value answer = invoke(self, METHOD_METHOD_HANDLE_NATIVES_LINK_METHOD, class_mirror(referrer),
                          dex_method_handle_reference_kind(DEX_HANDLE_INVOKE_INSTANCE), class_mirror(method->class),
                          handle_get(name), handle_get(type), handle_get(appendix_box));
    return draft_adapter(self, draft, answer, appendix_box);
}

const DynamicLink *link_polymorphic_call(Thread *self, Method *caller, uint32_t method_index, uint32_t proto_index) {
    DynamicLink **list = &caller->unit->polymorphic_calls[proto_index];
    const DynamicLink *link = link_find_polymorphic_call(caller->unit, method_index, proto_index);
    if (link) return link;

    HANDLE_SCOPE(self);
    Draft draft = draft_new(self);
    if (!draft_polymorphic_call(self, caller->class, method_index, proto_index, &draft)) return NULL;
    RUNTIME_LOCK_SCOPE();
    if (!link_find_polymorphic_call(caller->unit, method_index, proto_index)) draft_publish(&draft, caller->unit, list);
    return link_find_polymorphic_call(caller->unit, method_index, proto_index);
}
