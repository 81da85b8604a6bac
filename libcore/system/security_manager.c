/* Installing a security manager, which must have its say in the references that were resolved before this run made
 * them: by the cache, for the app image, or by the compiler. See runtime/package_access.h. */
#include "libcore/class_path/odex_classes.h"
#include "runtime/code/control.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/thread.h"

static bool has_had_manager;

/* void implSetSecurityManager(SecurityManager manager) */
NATIVE(set_security_manager) {
    bool is_manager = argument_object(arguments, 0) != NULL;
    native_run_bytecode(self);
    if (!is_manager || exception_is_pending(self) || __atomic_exchange_n(&has_had_manager, true, __ATOMIC_RELAXED))
        return NO_VALUE;
    world_stop(self);
    runtime_lock();
    odex_classes_forget_guarded();
    runtime_unlock();
    world_resume(self);
    code_invalidate_app_code(self);
    return NO_VALUE;
}

NATIVE_METHODS(security_manager_natives) = {
    {"java/lang/System", "implSetSecurityManager", NULL, set_security_manager},
};
