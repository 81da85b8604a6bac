/* Lets sun.security.provider.KeptProvider offer the boot image's SUN provider, before the class library makes one. */
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/object.h"

NATIVE(get_provider) {
    const Object *configuration = argument_object(arguments, 0);
    Value made = field_get(class_find_declared_field(object_class(configuration), "provider", NULL), configuration);
    if (made.as_ref) return made;
    const Class *keeper = loader_find_class(VM->boot_loader, "Lsun/security/provider/KeptProvider;");
    if (keeper && class_is_initialized(keeper))
        invoke_method(self, class_find_declared_method(keeper, "offer", NULL), configuration);
    return exception_is_pending(self) ? NO_VALUE : native_run_bytecode(self);
}

NATIVE_METHODS(provider_methods) = {
    {"sun/security/jca/ProviderConfig", "getProvider", NULL, get_provider},
};
