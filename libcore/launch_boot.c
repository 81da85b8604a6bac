/* launch_boot and launch_specialize: the class library boots from nothing for each app. */
#include "base/paths.h"
#include "libcore/boot.h"
#include "libcore/specialize.h"
#include "libcore/system/process.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

static const char *java_home;

Thread *launch_boot(const BootRequest *request, Error *error) {
    SCOPED_ARENA(arena);
    const char *folder = paths_private_folder(&arena, error);
    if (!folder || !vm_reserve(arena_format(&arena, "%s/boot.odex", folder), error)) return NULL;
    java_home = request->java_home;
    return thread_attach(error);
}

bool launch_keeps_descriptor(int descriptor) {
    (void)descriptor;
    return false;
}

void launch_prepare_child(Thread *self) {
    thread_after_fork(self);
}

Thread *launch_specialize(Thread *self, const AppRequest *request) {
    Error error;
    if (!boot_from_nothing(self, java_home, request->options, &error)) {
        report("%s", error.message);
        process_exit(EXIT_ROE_FAILED);
    }
    thread_hold_back_starts(false);
    return self;
}
