#include "libcore/app_zygote/app_zygote.h"

#include "base/file.h"
#include "jit/tiers.h"
#include "libcore/app_image/app_recording.h"
#include "libcore/app_zygote/audit.h"
#include "libcore/app_zygote/launch_state.h"
#include "libcore/app_zygote/open_files.h"
#include "libcore/repairs.h"
#include "libcore/specialize.h"
#include "libcore/system/by_name.h"
#include "libcore/system/platform_string.h"
#include "libcore/system/process.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRELOADER "jdk/internal/util/AppPreloader"
#define THREADS "jdk/internal/util/ZygoteThreads"
#define RENEWALS "jdk/internal/util/ZygoteRenewals"

/* A fork copies the page tables of anonymous memory, and a launch faults in those of a file. The first costs less for
 * each page that the launch uses, and nothing while it waits; but it is paid for all of them. */
#define LARGEST_ANONYMOUS_HEAP_BYTES (16 * MIB)

enum {
    /* What one cleaner releases may have a cleaner of its own. */
    MAXIMUM_SETTLING_ROUNDS = 4,
    /* A thread is still in the kernel for a moment after it has been joined. */
    DEPARTURE_ATTEMPTS = 2000,
    DEPARTURE_PAUSE_US = 1000,
};

/* A launch would otherwise fault in each page of the nursery as it came to it. */
#define PREFAULTED_NURSERY_BYTES (2 * MIB)

static OpenFiles open_files;
static bool fills_nursery;
static Method *renew_in_waiting_child, *renew_at_launch;

/* The methods that are called here have no overloads. */
static Value call(Thread *self, const char *class_descriptor, const char *name) {
    Method *method = boot_method_named(self, class_descriptor, name, NULL);
    return method ? invoke_method(self, method) : NO_VALUE;
}

static bool has_succeeded(Thread *self, Error *error) {
    return !exception_is_pending(self) || exception_to_error(self, error);
}

/* `problem` is a String, or null. */
static bool has_no_problem(Thread *self, Value problem, Error *error) {
    SCOPED_ARENA(arena);
    return has_succeeded(self, error) &&
           (!problem.as_ref || error_set(error, "%s", string_to_utf8(&arena, value_as_object(problem))));
}

static bool is_cleaners_thread(const Object *peer) {
    const Field *field = class_find_declared_field(known_class(CLASS_THREAD), "target", NULL);
    const Object *target = value_as_object(field_get(field, peer));
    return target && text_equals(object_class(target)->descriptor, "Ljdk/internal/ref/CleanerImpl;");
}

static bool run_apps_code(Thread *self, const Method *main, const Preloading *plan, Error *error) {
    HANDLE_SCOPE(self);
    Method *preload = boot_method_named(self, "L" PRELOADER ";", "preload", NULL);
    if (!preload) return exception_to_error(self, error);
    Handle list = handle_new(self, plan->class_list ? platform_string_new(self, plan->class_list) : NULL);
    Object *warm_up = plan->warm_up && !exception_is_pending(self) ? string_from_utf8(self, plan->warm_up) : NULL;
    return has_succeeded(self, error) &&
           has_no_problem(self, invoke_method(self, preload, class_mirror(main->class), handle_get(list), warm_up),
                          error);
}

/* Whatever the app has dropped is closed, so that only what it keeps can be held against it. */
static bool settle(Thread *self, Error *error) {
    call(self, "L" THREADS ";", "end");
    if (!has_succeeded(self, error) || !has_no_problem(self, call(self, "L" RENEWALS ";", "dropCaches"), error))
        return false;
    bool had_work = true;
    for (int round = 0; round < MAXIMUM_SETTLING_ROUNDS && had_work; round++) {
        collect_garbage(self);
        had_work = call(self, "L" THREADS ";", "settleReferences").as_int;
        if (!has_succeeded(self, error)) return false;
    }
    return true;
}

static bool await_solitude(Thread *self) {
    thread_leave_vm(self);
    for (int attempt = 0; attempt < DEPARTURE_ATTEMPTS && !process_has_one_thread(); attempt++)
        usleep(DEPARTURE_PAUSE_US);
    thread_enter_vm(self);
    return process_has_one_thread();
}

static bool check_and_plan_renewals(Thread *self, const Preloading *plan, Error *error) {
    HANDLE_SCOPE(self);
    tiers_prepare_fork(self);
    app_recording_send(false);
    app_recording_stop();
    bool is_alone = await_solitude(self);
    Method *plan_renewals = boot_method_named(self, "L" RENEWALS ";", "plan", NULL);
    if (!plan_renewals) return exception_to_error(self, error);
    open_files_survey(&open_files, &plan->code);
    Handle generators = handle_new(self, NULL);
    if (!audit_heap(self, &open_files, generators, error) || !open_files_check_mappings(error)) return false;
    if (!is_alone) return error_set(error, "a thread that native code started is still running");
    invoke_method(self, plan_renewals, handle_get(generators));
    if (!has_succeeded(self, error)) return false;
    renew_in_waiting_child = class_find_declared_method(plan_renewals->class, "renewInWaitingChild", NULL);
    renew_at_launch = class_find_declared_method(plan_renewals->class, "renewAtLaunch", NULL);
    invoke_method(self, renew_in_waiting_child); /* so that no child has to link it */
    return has_succeeded(self, error);
}

static bool pack_heap(Thread *self, Error *error) {
    collect_garbage(self);
    if (!heap_fits_zygote_space(error)) return false;
    vm_pack_zygote_space(self);
    if (heap_space(SPACE_ZYGOTE).used_bytes < LARGEST_ANONYMOUS_HEAP_BYTES) return true;
    /* It has no name and stays open nowhere, so no child can write to it. */
    AUTO_CLOSE int file = open(process_request()->temporary_folder, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, S_IRUSR);
    if (file >= 0) heap_move_zygote_space(file);
    return true;
}

bool app_zygote_preload(Thread *self, const Method *main, const Preloading *plan, Error *error) {
    signal(SIGPIPE, SIG_IGN); /* no handler is installed before the launch */
    thread_hold_back_daemons(is_cleaners_thread);
    if (launch_state_watch(self)) call(self, "L" THREADS ";", "begin");
    if (!has_succeeded(self, error) || !run_apps_code(self, main, plan, error)) return false;
    fills_nursery = plan->warm_up && heap_statistics().collections[COLLECTION_STICKY].count;
    if (!settle(self, error) || !check_and_plan_renewals(self, plan, error)) return false;
    open_files_close_placeholder(&open_files);
    return pack_heap(self, error);
}

bool app_zygote_prepare_child(Thread *self, Error *error) {
    thread_after_fork(self);
    thread_reset_peak_count();
    if (!open_files_reopen(&open_files, error)) return false;
    if (fills_nursery) heap_prefault(PREFAULTED_NURSERY_BYTES);
    invoke_method(self, renew_in_waiting_child);
    return has_succeeded(self, error);
}

bool app_zygote_fit_launch(Thread *self, const AppRequest *request, Error *error) {
    thread_hold_back_daemons(NULL);
    tiers_after_fork(self);
    if (repairs_fit_launch(self, launch_java_home(), request) && launch_state_renew(self)) {
        invoke_method(self, renew_at_launch);
        return has_succeeded(self, error);
    }
    return has_succeeded(self, error) && error_set_errno(error, "cannot find the working directory");
}

NATIVE(held_back_threads) {
    return (Value){.bits = VM->held_back_threads};
}

NATIVE(fill_with_entropy) {
    Object *bytes = argument_object(arguments, 0);
    CHECK(getrandom(ARRAY_ELEMENTS(uint8_t, bytes), (size_t)array_length(bytes), 0) == array_length(bytes));
    return NO_VALUE;
}

NATIVE_METHODS(app_zygote_natives) = {
    {THREADS, "heldBackThreads", NULL, held_back_threads},
    {RENEWALS, "fillWithEntropy", NULL, fill_with_entropy},
};
