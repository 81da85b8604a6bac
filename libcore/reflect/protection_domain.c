/* A mirror's PROTECTION_DOMAIN field holds the domain, or null, or the mirror of the class whose domain it shares.
 * The last is how a Lookup defines classes, so that making a lambda costs no URL, CodeSource or permissions. */
#include "libcore/reflect/protection_domain.h"

#include "libcore/class_path/class_path.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/module.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

static _Thread_local bool is_making_domain;

bool protection_domain_is_being_made(void) {
    return is_making_domain;
}

static bool lacks_domain(const Class *class) {
    if (!class->unit || !class->loader->is_built_in || class->loader == VM->boot_loader) return false;
    return class->is_from_jdk ? class->package->module->name : class->unit->origin; /* Android's are in no module */
}

static Object *code_source_url(Thread *self, const Class *class) {
    if (!class->is_from_jdk) return class_path_url(self, class->unit->origin);
    SCOPED_ARENA(arena);
    Object *text = string_from_utf8(self, arena_format(&arena, "jrt:/%s", class->package->module->name));
    return text ? invoke_constructor(self, known_method(METHOD_URL_NEW), text) : NULL;
}

/* The loader keeps one domain for each code source. */
static Object *make_domain(Thread *self, const Class *class) {
    Object *url = code_source_url(self, class);
    if (exception_is_pending(self)) return NULL;
    Object *source = invoke_constructor(self, known_method(METHOD_CODE_SOURCE_NEW), url, (Object *)NULL);
    if (!source) return NULL;
    Value domain = invoke(self, METHOD_SECURE_CLASS_LOADER_GET_DOMAIN, loader_object(class->loader), source);
    return exception_is_pending(self) ? NULL : value_as_object(domain);
}

Object *class_protection_domain(Thread *self, Class *class) {
    Object *domain = object_get_object(class_mirror(class), FIELD_CLASS_PROTECTION_DOMAIN);
    if (domain && object_class(domain) == known_class(CLASS_CLASS))
        return class_protection_domain(self, class_of_mirror(domain));
    if (domain || is_making_domain || !lacks_domain(class)) return domain;

    is_making_domain = true;
    domain = make_domain(self, class);
    is_making_domain = false;
    if (domain) object_set_object(class_mirror(class), FIELD_CLASS_PROTECTION_DOMAIN, domain);
    return domain;
}

NATIVE(get_protection_domain) {
    return value_object(class_protection_domain(self, argument_class(arguments, 0)));
}

NATIVE_METHODS(protection_domain_natives) = {
    {"java/lang/Class", "getProtectionDomain0", NULL, get_protection_domain},
    /* Its one use is to be handed to defineClass0, which takes null to mean the lookup class's. */
    {"java/lang/invoke/MethodHandles$Lookup", "lookupClassProtectionDomain", NULL, native_nothing},
};
