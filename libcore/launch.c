/* launch_run: what the `java` launcher does once it has a VM. */
#include "libcore/launch.h"
#include "jni/binding.h"
#include "jni/check/check.h"

#include "base/trace_log.h"
#include "compiler/compiler.h"
#include "jit/compile_all.h"
#include "jit/tiers.h"
#include "libcore/app_zygote/app_zygote.h"
#include "libcore/class_path/class_path.h"
#include "libcore/heap_dump/heap_dump.h"
#include "libcore/native_libraries.h"
#include "libcore/reflect/assertions.h"
#include "libcore/specialize.h"
#include "libcore/system/by_name.h"
#include "libcore/system/main_class.h"
#include "libcore/system/main_stack.h"
#include "libcore/system/platform_string.h"
#include "libcore/system/process.h"
#include "libcore/system/signals.h"
#include "runtime/code/perf_map.h"
#include "runtime/collector_thread.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/sites/standard_site.h"
#include "runtime/string.h"

#define DEFAULT_STACK_BYTES MIB
#define SMALLEST_STACK_BYTES (64 * KIB) /* the class library needs some just to start */

/* What launch_run passes to the function that runs on the main stack. */
static Thread *booted_thread;
static const AppRequest *app_request;
static Method *preloaded_main;

static NO_RETURN void fail(const Error *error, int status) {
    report("%s", error->message);
    process_exit(status);
}

static size_t java_stack_bytes(const JavaOptions *options) {
    return options->stack_bytes ? MAX(options->stack_bytes, SMALLEST_STACK_BYTES) : DEFAULT_STACK_BYTES;
}

static void tell(AppEvent event) {
    if (app_request->on_event) app_request->on_event(event);
}

static void on_out_of_memory(void) {
    tell(APP_EXHAUSTED_HEAP);
}

/* The main thread counts as one for as long as the process lasts. */
static void on_app_thread(uint32_t started_count) {
    if (app_request->thread_limit && started_count >= app_request->thread_limit) tell(APP_PASSED_THREAD_LIMIT);
}

static void configure_vm(const JavaOptions *options) {
    Error error;
    HeapOptions heap = {.initial_bytes = options->initial_heap_bytes,
                        .maximum_bytes = options->maximum_heap_bytes,
                        .maximum_percent = options->maximum_heap_percent,
                        .process_limit_bytes = app_request->memory_limit_bytes,
                        .stress = options->gc_stress,
                        .check = options->check_heap,
                        .verbose = options->verbose_gc};
    if (!heap_configure(&heap, &error)) fail(&error, EXIT_ROE_FAILED);
    runtime_options.verbose_class = options->verbose_class;
    VECTOR_FOR_EACH (property, &options->properties) {
        if (text_after(property->name, "jdk.internal.lambda.")) standard_site_refuses_lambdas = true;
    }
    VECTOR_FOR_EACH (option, &options->vm_arguments) {
        if (text_after(*option, "-Xbootclasspath:"))
            report("warning: -Xbootclasspath: is ignored: the class library is the JDK. Name other libraries with -cp");
    }
    runtime_options.interprets_only = options->interpret_only;
    runtime_options.enable_preview = options->enable_preview;
    runtime_options.exit_on_out_of_memory = options->exit_on_out_of_memory;
    runtime_options.on_out_of_memory = on_out_of_memory;
    if (options->dump_heap_on_out_of_memory) runtime_options.dump_full_heap = heap_dump_on_exhaustion;
    runtime_options.on_app_thread = on_app_thread;
    thread_set_default_stack_bytes(java_stack_bytes(options));
    assertions_configure(options);
    jni_announces_bindings = options->verbose_jni;
    if (options->check_jni) jni_check_calls();
}

static void configure_compiler(Thread *self, const JavaOptions *options) {
    if (options->perf_map || options->perf_map_at_exit) perf_map_start(options->perf_map);
    compiler_options = (CompilerOptions){.checks_ir = options->check_ir,
                                         .is_verbose = options->verbose_compiler,
                                         .dumped_pass = options->dumped_passes,
                                         .skipped_pass = options->skipped_passes,
                                         .dumped_method = options->dumped_method};
    if (options->interpret_only) return;
    if (options->compile_all) {
        compile_all_start(self, options->first_compilation,
                          options->last_compilation ? options->last_compilation : UINT64_MAX);
    } else {
        tiers_start(self, (TierOptions){.threshold = options->jit_threshold,
                                        .is_eager = options->jit_eager,
                                        .will_fork = app_request->preloading != NULL,
                                        .compiles_in_foreground = options->compiles_in_foreground,
                                        .first_compilation = options->first_compilation,
                                        .last_compilation = options->last_compilation});
    }
}

static bool print_version(Thread *self, JavaVersionRequest request) {
    if (request == JAVA_VERSION_NONE) return true;
    Method *print = boot_method_named(self, "Ljava/lang/VersionProps;", "print", "(Z)V");
    if (print) invoke_method(self, print, request == JAVA_VERSION_TO_ERROR);
    return !exception_is_pending(self);
}

/* --validate-modules has been answered by the time that the VM has booted. */
static void answer_about_modules(Thread *self, const JavaOptions *options) {
    static const char helper[] = "Lsun/launcher/LauncherHelper;";
    if (options->lists_modules) {
        Method *list = boot_method_named(self, helper, "listModules", "()V");
        if (list) invoke_method(self, list);
    } else if (options->described_module) {
        Method *describe = boot_method_named(self, helper, "describeModule", "(Ljava/lang/String;)V");
        Object *name = describe ? platform_string_new(self, options->described_module) : NULL;
        if (name) invoke_method(self, describe, name);
    }
}

static Object *main_arguments(Thread *self, const JavaOptions *options) {
    SCOPED_ARENA(arena);
    Texts words = {0};
    if (options->app_kind == JAVA_APP_SOURCE) VECTOR_PUSH_IN(&arena, &words, options->app);
    VECTOR_FOR_EACH (word, &options->app_arguments) VECTOR_PUSH_IN(&arena, &words, *word);
    return platform_string_array_new(self, words.items, words.count);
}

static void run_main(Thread *self, const JavaOptions *options) {
    Method *main = preloaded_main ? preloaded_main : main_method_find(self, options);
    if (main) trace_phase(PHASE_MAIN);
    if (!main || !class_initialize(self, main->class)) return;
    Object *arguments = main_arguments(self, options);
    if (arguments) invoke_method(self, main, arguments);
}

static bool has_shutdown_hooks(void) {
    const Object *hooks = object_get_object(class_mirror(known_class(CLASS_SHUTDOWN)), FIELD_SHUTDOWN_HOOKS);
    for (int32_t i = 0; hooks && i < array_length(hooks); i++) {
        if (array_get_object(hooks, i)) return true;
    }
    return false;
}

/* The VM's own threads cannot tell, nor can those that have ended. */
static bool may_have_company(void) {
    return native_libraries_may_have_threads() ? !process_has_one_thread() : thread_counts().live > 1;
}

static void see_threads_out(Thread *self) {
    HANDLE_SCOPE(self);
    Handle name = handle_new(self, self->peer ? NULL : string_from_utf8(self, "DestroyJavaVM"));
    Handle group = handle_new(self, ref_decode(VM->main_thread_group));
    bool has_peer = self->peer || (handle_get(name) && thread_create_peer(self, name, group, false));
    exception_take(self); /* with the heap full there can be no hooks, but the other threads may still finish */
    thread_await_non_daemons(self);
    if (has_peer) invoke(self, METHOD_SHUTDOWN_RUN_HOOKS);
}

/* The main thread ends, for those who join it, and another takes its place to see the rest out. */
static Thread *shut_down(Thread *main_thread, uintptr_t lowest_address) {
    thread_detach(main_thread);
    Error error;
    Thread *self = thread_attach(&error);
    if (!self) fail(&error, EXIT_ROE_FAILED);
    thread_set_stack(self, lowest_address);
    see_threads_out(self);
    return self;
}

static NO_RETURN void run_to_end(Thread *self, uintptr_t lowest_address) {
    const JavaOptions *options = app_request->options;
    signals_install();
    collector_thread_allow();
    tell(APP_STARTED);
    if (print_version(self, options->version)) {
        if (options->asks_about_modules) {
            answer_about_modules(self, options);
        } else if (options->app) {
            run_main(self, options);
        }
    }

    trace_phase(PHASE_SHUTDOWN);
    int status = exception_is_pending(self) ? EXIT_FAILURE : EXIT_SUCCESS;
    if (status != EXIT_SUCCESS) tell(APP_THREW);
    /* Most short apps leave nothing that could tell an orderly end from an abrupt one. */
    if (status != EXIT_SUCCESS || may_have_company() || has_shutdown_hooks()) self = shut_down(self, lowest_address);
    thread_leave_vm(self);
    process_exit_from(self, status);
}

static NO_RETURN void begin(const AppRequest *request, MainFunction *function) {
    trace_phase(PHASE_SETUP);
    process_begin(request);
    app_request = request;
    main_stack_run(thread_stack_bytes_for(java_stack_bytes(request->options)), function);
}

static NO_RETURN void run_preloaded_app(uintptr_t lowest_address) {
    Error error;
    thread_set_stack(booted_thread, lowest_address);
    configure_vm(app_request->options);
    if (!app_zygote_fit_launch(booted_thread, app_request, &error)) fail(&error, EXIT_ROE_FAILED);
    run_to_end(booted_thread, lowest_address);
}

static NO_RETURN void become_app_zygote(Thread *self, const Preloading *plan) {
    Error error;
    preloaded_main = main_method_find(self, app_request->options);
    bool is_preloaded =
        preloaded_main ? app_zygote_preload(self, preloaded_main, plan, &error) : exception_to_error(self, &error);
    if (!is_preloaded) fail(&error, EXIT_ROE_FAILED);
    plan->fork_children();
    if (!app_zygote_prepare_child(self, &error)) fail(&error, EXIT_ROE_FAILED);
    begin(plan->await_launch(), run_preloaded_app);
}

static bool fit_vm_to_app(Thread *self, Error *error) {
    configure_vm(app_request->options);
    self = launch_specialize(self, app_request);
    if (!class_path_attach(app_request, error)) return false;
    configure_compiler(self, app_request->options);
    return true;
}

static NO_RETURN void run_app(uintptr_t lowest_address) {
    Thread *self = booted_thread;
    thread_set_stack(self, lowest_address);
    Error error;
    if (!fit_vm_to_app(self, &error)) fail(&error, EXIT_FAILURE);
    if (app_request->preloading) become_app_zygote(self, app_request->preloading);
    run_to_end(self, lowest_address);
}

void launch_run(Thread *self, const AppRequest *request) {
    booted_thread = self;
    begin(request, run_app);
}

bool launch_embed(Thread *self, const AppRequest *request, Error *error) {
    process_begin(request);
    app_request = request;
    if (!fit_vm_to_app(self, error)) return false;
    thread_find_stack(self);
    signals_install();
    collector_thread_allow();
    return true;
}

void launch_end_embedded(Thread *self) {
    see_threads_out(self);
    exception_take(self);
    perf_map_finish();
    world_stop(self);
}
