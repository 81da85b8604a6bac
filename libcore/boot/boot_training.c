/* A report is the descriptors of classes, each with its terminator; an empty one; and what profile_write gives. */
#include "libcore/boot/boot_training.h"

#include "base/file.h"
#include "libcore/launch.h"
#include "libcore/preload/preload_audit.h"
#include "libcore/specialize.h"
#include "runtime/class_loading.h"
#include "runtime/code/control.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define JAR_NAME "training.jar"

enum { TIME_LIMIT_SECONDS = 600 };

/* The library's is first, so that javac's classes do not crowd the everyday ones out of shared profiles. */
static const char *const main_classes[] = {"LibraryTraining", "CompilerTraining"};

/* In a fork */

static Thread *main_thread;
static int report_descriptor;

/* Ticks are kept run out, so every method is counted from its first call. */
static void on_entry(Thread *self, Method *method) {
    self->ticks = 0;
    if (method->kind != METHOD_IS_BYTECODE) return;
    profile_note_first_run(method);
    profile_with_cells(method);
    RUNTIME_LOCK_SCOPE();
    method_set_profiled_locked(method, true);
}

static const Code *on_branch(Thread *self, Method *method, uint32_t header_pc_units) {
    (void)method, (void)header_pc_units;
    self->ticks = 0;
    return NULL;
}

static void count_everything(void) {
    code_hooks = (CodeHooks){.on_entry_tick = on_entry, .on_branch_tick = on_branch};
    main_thread->ticks = 0;
}

static void on_event(AppEvent event) {
    if (event == APP_STARTED) count_everything(); /* in place of the tiers, which the launch has just started */
}

/* With its arrays, which are in no loader's table. An app image clashes with any class that a waiting child makes. */
static void append_descriptor(Class *class, void *report) {
    if (!class->is_from_jdk) return;
    while (class->array_class) class = class->array_class;
    buffer_append(report, class->descriptor, strlen(class->descriptor) + 1);
}

static void write_report(int status) {
    (void)status;
    SCOPED_BUFFER(report);
    const Loader *loaders[] = {VM->boot_loader, VM->platform_loader, VM->app_loader};
    for (size_t i = 0; i < COUNT_OF(loaders); i++) loader_for_each_class(loaders[i], append_descriptor, &report);
    buffer_append(&report, "", 1);
    profile_write(&report);
    if (!file_write_all(report_descriptor, report.items, report.count)) _exit(EXIT_FAILURE);
}

static NO_RETURN void train(Thread *self, const TrainingFolders *folders, const char *main_class, const char *folder) {
    static Arena arena;
    preload_audit_stop();
    alarm(TIME_LIMIT_SECONDS);
    /* The jar is named from its own folder, whose path may have a colon. */
    char *words[] = {"-cp", JAR_NAME, (char *)main_class, NULL};
    JavaOptions options;
    Error error;
    if (chdir(folders->inputs) != 0 ||
        !java_options_parse(&(JavaCommandLine){.arguments = texts_over(words)}, &arena, &options, &error)) {
        _exit(EXIT_FAILURE);
    }
    main_thread = self;
    profile_start_recording();
    profile_note_real_work();
    count_everything();
    launch_boot_in_place(self, folders->java_home);
    launch_prepare_child(self, true);
    launch_run(self, &(AppRequest){.options = &options,
                                   .odex_descriptor = -1,
                                   .temporary_folder = folder,
                                   .on_exit = write_report,
                                   .on_event = on_event});
}

/* In the builder */

typedef struct {
    pid_t pid;
    int descriptor;
    Buffer report;
} Trainee;

static bool collect_report(Trainee *trainee) {
    AUTO_CLOSE int descriptor = trainee->descriptor;
    int status = 0;
    return trainee->pid > 0 && TEMP_FAILURE_RETRY(waitpid(trainee->pid, &status, 0)) > 0 && status == 0 &&
           lseek(descriptor, 0, SEEK_SET) == 0 && file_read_descriptor(descriptor, &trainee->report);
}

static bool run_all(Thread *self, const TrainingFolders *folders, Trainee *trainees, Arena *arena, Error *error) {
    char *folder = arena_format(arena, "%s/training.XXXXXX", folders->scratch);
    if (!mkdtemp(folder)) return error_set_errno(error, "cannot make a folder in %s", folders->scratch);
    for (size_t i = 0; i < COUNT_OF(main_classes); i++) {
        report_descriptor = trainees[i].descriptor = memfd_create("report", MFD_CLOEXEC);
        trainees[i].pid = report_descriptor < 0 ? -1 : fork();
        if (trainees[i].pid == 0) train(self, folders, main_classes[i], folder);
    }
    const char *failed = NULL;
    for (size_t i = 0; i < COUNT_OF(main_classes); i++) {
        if (!collect_report(&trainees[i])) failed = main_classes[i];
    }
    rmdir(folder); /* the programs remove their own files */
    return !failed || error_set(error, "the training program %s failed", failed);
}

static bool read_report(Thread *self, Bytes report, Error *error) {
    CHECK(report.bytes);
    const char *descriptor = (const char *)report.bytes;
    for (; *descriptor; descriptor += strlen(descriptor) + 1) {
        size_t dimensions = strspn(descriptor, "[");
        Class *class = class_find_without_loader(self, VM->app_loader, descriptor + dimensions);
        if (class && !class_link(self, class)) class = NULL;
        for (; class && dimensions; dimensions--) class = class_array_of(self, class);
        if (exception_is_pending(self)) return exception_to_error(self, error);
    }
    const uint8_t *profiles_start = (const uint8_t *)descriptor + 1;
    Bytes rest = {profiles_start, (size_t)(report.bytes + report.size - profiles_start)};
    return profile_read(self, VM->app_loader, rest) || error_set(error, "a training program's report is damaged");
}

bool boot_training_rehearse(Thread *self, const char *java_home, Error *error) {
    Trainee trainee = {.descriptor = report_descriptor = memfd_create("report", MFD_CLOEXEC)};
    trainee.pid = report_descriptor < 0 ? -1 : fork();
    if (trainee.pid == 0) {
        preload_audit_stop();
        launch_boot_in_place(self, java_home);
        launch_prepare_child(self, true);
        write_report(EXIT_SUCCESS);
        _exit(EXIT_SUCCESS);
    }
    bool is_done = collect_report(&trainee) ? read_report(self, buffer_bytes(&trainee.report), error)
                                            : error_set(error, "the rehearsal of a launch failed");
    buffer_free(&trainee.report);
    return is_done;
}

bool boot_training_run(Thread *self, const TrainingFolders *folders, Arena *arena, ProfiledMethods *ran, Error *error) {
    *ran = (ProfiledMethods){0};
    if (access(arena_format(arena, "%s/" JAR_NAME, folders->inputs), F_OK) != 0) return true;
    Trainee trainees[COUNT_OF(main_classes)] = {0};
    bool is_done = run_all(self, folders, trainees, arena, error);
    for (size_t i = 0; i < COUNT_OF(trainees); i++) {
        is_done = is_done && read_report(self, buffer_bytes(&trainees[i].report), error);
        buffer_free(&trainees[i].report);
    }
    if (is_done) *ran = profile_list_methods(arena);
    return is_done;
}
