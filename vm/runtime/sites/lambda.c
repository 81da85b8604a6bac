/* Reads and checks the arguments of LambdaMetafactory. */
#include "runtime/sites/lambda.h"

#include "base/texts.h"
#include "dex/descriptor.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/sites/adaptation.h"
#include "runtime/sites/standard_site.h"

/* The flags of altMetafactory. */
enum { IS_SERIALIZABLE = 1, HAS_MARKERS = 2, HAS_BRIDGES = 4 };

bool standard_site_refuses_lambdas;

/* Reading */

static bool take_type(Site *site, SiteType *type) {
    uint32_t index;
    return site_take_argument(site, DEX_VALUE_METHOD_TYPE, &index) && site_resolve_type(site, index, type);
}

static bool take_method_type(Site *site, Lambda *lambda) {
    SiteType type;
    if (!take_type(site, &type)) return false;
    VECTOR_PUSH_IN(site->arena, &lambda->method_types, type);
    return true;
}

static void add_interface(const Site *site, Lambda *lambda, Class *interface) {
    VECTOR_FOR_EACH (earlier, &lambda->interfaces) {
        if (*earlier == interface) return;
    }
    VECTOR_PUSH_IN(site->arena, &lambda->interfaces, interface);
}

static bool take_marker(Site *site, Lambda *lambda) {
    uint32_t index;
    Class *marker =
        site_take_argument(site, DEX_VALUE_TYPE, &index) ? resolve_type(site->self, site->host, index) : NULL;
    if (marker) add_interface(site, lambda, marker);
    return marker != NULL;
}

static bool take_each(Site *site, Lambda *lambda, bool (*take)(Site *site, Lambda *lambda)) {
    uint32_t count;
    if (!site_take_argument(site, DEX_VALUE_INT, &count)) return false;
    for (; count > 0; count--) {
        if (!take(site, lambda)) return false;
    }
    return true;
}

/* For the other methods, the library's class calls a method handle. */
static bool can_call_plainly(const Site *site, const Lambda *lambda, const Class *named) {
    const Method *body = lambda->body;
    if (class_is_array(named) || method_is_signature_polymorphic(body) || !class_can_access(site->host, body->class))
        return false;
    if (body->access_flags & ACC_PROTECTED && body->class->package != site->host->package) return false;
    if (lambda->kind == DEX_HANDLE_INVOKE_CONSTRUCTOR) return text_equals(body->name, "<init>");
    if (*body->name == '<') return false;
    return lambda->kind != DEX_HANDLE_INVOKE_DIRECT ||
           (named == site->host && body->class == named && body->access_flags & ACC_PRIVATE);
}

static bool take_body(Site *site, Lambda *lambda) {
    uint32_t index;
    if (!site_take_argument(site, DEX_VALUE_METHOD_HANDLE, &index)) return false;
    DexMethodHandle handle = site->dex->method_handles[index];
    if (dex_method_handle_is_field(handle.kind)) return false;
    const DexMethodId *id = &site->dex->methods[handle.member_index];
    Class *named = resolve_type(site->self, site->host, id->class_index);
    if (!named) return false;
    lambda->kind = handle.kind;
    lambda->body = resolve_method(site->self, site->host, handle.member_index, handle_invoke_kind(handle.kind));
    SiteType *type = &lambda->body_type;
    if (!lambda->body || !site_resolve_type(site, id->proto_index, type) || !can_call_plainly(site, lambda, named))
        return false;

    lambda->owner = lambda_has_receiver(lambda) ? named : lambda->body->class;
    if (lambda->kind == DEX_HANDLE_INVOKE_CONSTRUCTOR) type->returned = named;
    if (lambda_has_receiver(lambda)) {
        Class **parameters = ARENA_ARRAY(site->arena, Class *, type->count + 1);
        parameters[0] = named;
        for (uint32_t i = 0; i < type->count; i++) parameters[i + 1] = type->parameters[i];
        *type = (SiteType){type->returned, parameters, type->count + 1};
    }
    return class_link(site->self, named);
}

static bool take_common_arguments(Site *site, Lambda *lambda) {
    add_interface(site, lambda, site->type.returned);
    return take_method_type(site, lambda) && take_body(site, lambda) && take_type(site, &lambda->dynamic_type);
}

/* Checking */

static bool is_void(const Class *class) {
    return class == primitive_class('V');
}

static bool parameters_fit(const Site *site, const Lambda *lambda) {
    SiteType captured = site->type, body = lambda->body_type;
    if (body.count != captured.count + lambda->dynamic_type.count) return false;
    for (uint32_t i = 0; i < body.count; i++) {
        bool is_captured = i < captured.count;
        const Class *given = is_captured ? captured.parameters[i] : lambda->dynamic_type.parameters[i - captured.count];
        bool fits = i == 0 && lambda_has_receiver(lambda) ? class_is_assignable(given, body.parameters[i])
                    : is_captured                         ? given == body.parameters[i]
                                                          : adaptation_exists(given, body.parameters[i], false);
        if (!fits) return false;
    }
    return true;
}

static bool method_type_fits(const Lambda *lambda, SiteType type) {
    SiteType dynamic = lambda->dynamic_type;
    if (type.count != dynamic.count) return false;
    for (uint32_t i = 0; i < type.count; i++) {
        if (!class_is_assignable(dynamic.parameters[i], type.parameters[i])) return false;
    }
    if (is_void(dynamic.returned) || is_void(type.returned)) return dynamic.returned == type.returned;
    const Class *result = lambda->body_type.returned;
    return !is_void(result) && adaptation_exists(result, dynamic.returned, true) &&
           adaptation_exists(dynamic.returned, type.returned, false) && adaptation_exists(result, type.returned, true);
}

static bool inherits_serializable(const Lambda *lambda) {
    VECTOR_FOR_EACH (interface, &lambda->interfaces) {
        if (class_is_assignable(*interface, known_class(CLASS_SERIALIZABLE))) return true;
    }
    return false;
}

/* Whether making an instance would run the interface's initialiser, in any process that maps this one's image. */
static bool has_initializer_to_run(const Class *interface) {
    bool has_boot_image = heap_is_in_image(known_class(CLASS_OBJECT)->layout.mirror); /* its builder has none */
    return interface->declares_defaults && class_find_declared_method(interface, "<clinit>", "()V") &&
           !(class_is_initialized(interface) && (heap_is_in_image(interface->layout.mirror) || !has_boot_image));
}

static bool can_implement(const Site *site, const Class *interface) {
    if (!class_is_interface(interface)) return false;
    for (uint32_t i = 0; site->is_ahead && i < interface->itable_count; i++) {
        if (has_initializer_to_run(interface->itable[i].interface)) return false;
    }
    return !site->is_ahead || !has_initializer_to_run(interface);
}

/* A security manager has a say in whether a class may name a method of a loader that is not above its own. */
static bool concerns_security_manager(const Site *site, const Lambda *lambda) {
    const Loader *loader = lambda->body->class->loader;
    if (loader == site->host->loader || loader == VM->boot_loader) return false;
    return field_get(class_find_field(known_class(CLASS_SYSTEM), "security", NULL), NULL).as_ref != 0;
}

static Class *check_and_define(const Site *site, const Lambda *lambda) {
    if (standard_site_refuses_lambdas || site->host->is_hidden || concerns_security_manager(site, lambda)) return NULL;
    if (site->arguments.remaining || *site->name == '<' || !descriptor_is_method_name(site->name)) return NULL;
    if (!parameters_fit(site, lambda) || lambda->is_serializable != inherits_serializable(lambda)) return NULL;
    /* The library has its own ideas of which class declares such a method, and they show in the serialised form. */
    if (lambda->is_serializable && class_is_interface(lambda->owner) != class_is_interface(lambda->body->class))
        return NULL;
    VECTOR_FOR_EACH (type, &lambda->method_types) {
        if (!method_type_fits(lambda, *type)) return NULL;
    }
    VECTOR_FOR_EACH (interface, &lambda->interfaces) {
        if (!can_implement(site, *interface)) return NULL;
    }
    return lambda_class_define(site, lambda);
}

Class *site_make_lambda(Site *site) {
    Lambda lambda = {0};
    return take_common_arguments(site, &lambda) ? check_and_define(site, &lambda) : NULL;
}

Class *site_make_lambda_with_options(Site *site) {
    Lambda lambda = {0};
    uint32_t flags;
    if (!take_common_arguments(site, &lambda) || !site_take_argument(site, DEX_VALUE_INT, &flags) ||
        (flags & HAS_MARKERS && !take_each(site, &lambda, take_marker)) ||
        (flags & HAS_BRIDGES && !take_each(site, &lambda, take_method_type))) {
        return NULL;
    }
    lambda.is_serializable = flags & IS_SERIALIZABLE;
    if (lambda.is_serializable && !inherits_serializable(&lambda))
        add_interface(site, &lambda, known_class(CLASS_SERIALIZABLE));
    return check_and_define(site, &lambda);
}
