#include "installer/code_check.h"

#include "base/file.h"
#include "cache/store_lookup.h"
#include "installer/preload_trial.h"
#include "zygote/installed/command_line.h"
#include "zygote/sandbox/grants.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A job will not read a file that is newer than its file system's clock can tell, which may take this long. */
enum { SETTLING_SECONDS = 4 };

typedef struct {
    const RunOptions *options;
    const ZygoteSetup *setup;
    Grants grants;
    Store store;
    StoreLookup lookup;
} Search;

static bool may_follow(void *context, const char *path) {
    const Search *search = context;
    return search->options->allow_all || grants_allow_manifest_entry(&search->grants, search->setup, path);
}

static bool search_open(Search *search, const RunOptions *options, const ZygoteSetup *setup, Arena *arena,
                        Error *error) {
    *search = (Search){.options = options,
                       .setup = setup,
                       .lookup = {.store = &search->store,
                                  .options = &options->java,
                                  .directory = AT_FDCWD,
                                  .may_follow = may_follow,
                                  .context = search,
                                  .confines_jobs = true,
                                  .arena = arena,
                                  .odex = -1}};
    return (options->allow_all || grants_resolve(options, setup, arena, &search->grants, error)) &&
           store_open(&search->store, setup->folders.cache, setup->private_folder, setup->jdk, arena, error);
}

bool code_find_linked(const RunOptions *options, const ZygoteSetup *setup, Arena *arena, Texts *linked, Error *error) {
    Search search;
    if (!search_open(&search, options, setup, arena, error)) return false;
    search.lookup.wants_only_places = true;
    store_lookup_wait(&search.lookup, STDERR_FILENO);
    VECTOR_FOR_EACH (path, &search.lookup.refused) report("%s", grants_describe_refusal(*path, arena));
    VECTOR_FOR_EACH (place, &search.lookup.places) {
        if (**place == PLACE_LINKED_FILE || **place == PLACE_LINKED_FOLDER) VECTOR_PUSH_IN(arena, linked, *place + 1);
    }
    return true;
}

static void listen_to_job(int messages, ProgressBar *bar, Buffer *said) {
    unsigned percent = 0;
    uint8_t bytes[256];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(messages, bytes, sizeof bytes))) > 0;) {
        for (const uint8_t *byte = bytes; byte < bytes + got; byte++) {
            if (*byte == APP_PROGRESS_MARK) {
                percent++;
            } else if (said->count < sizeof(Error)) {
                buffer_append_u8(said, *byte);
            }
        }
        progress_bar_update(bar, "verifying", percent);
    }
}

static bool run_job(StoreLookup *lookup, ProgressBar *bar, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return error_set_errno(error, "cannot start a cache job");
    AUTO_CLOSE int messages = ends[0];
    pid_t job = store_lookup_start_job(lookup, ends[1]);
    close(ends[1]);
    if (job < 0) return error_set(error, "cannot run %s as uid %u", lookup->store->job_program, geteuid());
    SCOPED_BUFFER(said);
    listen_to_job(messages, bar, &said);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(job, &status, 0));
    if (status == 0) return true;
    /* Any later message is only that the first one's process failed. */
    const char *cause = report_text(buffer_text(&said)), *later = strstr(cause, "\nroe: ");
    size_t length = later ? (size_t)(later - cause) : strlen(cause);
    while (length && cause[length - 1] == '\n') length--;
    return length ? error_set(error, "%.*s", (int)length, cause) : error_set(error, "the cache job was killed");
}

static const char *main_to_check(const InstalledApp *app, const JavaOptions *java) {
    if (java->changes_modules || java->boot_places.count || java->enable_preview || java->app_kind == JAVA_APP_SOURCE)
        return CHECK_NO_MAIN;
    return app->file ? CHECK_OWN_MAIN : app->main_class;
}

static bool check(const InstalledApp *app, const ZygoteSetup *setup, ProgressBar *bar, Error *error) {
    SCOPED_ARENA(arena);
    RunOptions options;
    if (!run_options_parse(installed_command_line(app, (Texts){0}, (Texts){0}, &arena), true, NULL, &arena, &options,
                           error))
        return false;
    installed_settle_grants(app, &options, &arena);
    for (int second = 0; second <= SETTLING_SECONDS; second++, sleep(1)) {
        Search search;
        if (!search_open(&search, &options, setup, &arena, error)) return false;
        search.lookup.checked_main = main_to_check(app, &options.java);
        while (!store_lookup_step(&search.lookup)) {
            if (!run_job(&search.lookup, bar, error)) return false;
        }
        if (search.lookup.odex >= 0) return true;
        if (!search.lookup.places.count)
            return text_equals(search.lookup.checked_main, CHECK_NO_MAIN) ||
                   error_set(error, "its class path has no class");
    }
    return error_set(error, "its class path cannot be verified into the cache, %s", setup->folders.cache);
}

static bool become(uid_t uid, Error *error) {
    return (setgroups(0, NULL) == 0 && setresgid(uid, uid, uid) == 0 && setresuid(uid, uid, uid) == 0) ||
           error_set_errno(error, "cannot become uid %u", uid);
}

bool code_check(const InstalledApp *app, const ZygoteSetup *setup, ProgressBar *bar, Error *error) {
    Error *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    progress_bar_hide(bar);
    pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child < 0) return error_set_errno(error, "cannot start a process");
    if (child == 0) {
        ZygoteSetup own = *setup;
        if (app->uid) own.folders.cache = app->cache_folder;
        close_range(STDERR_FILENO + 1, ~0U, 0);
        bool is_sound = chdir("/") == 0 && (!app->uid || become(app->uid, shared)) &&
                        prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && check(app, &own, bar, shared) &&
                        (!app->preload.is_wanted || preload_trial_run(app, &own, bar, shared));
        progress_bar_hide(bar);
        _exit(!is_sound);
    }
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    *error = *shared;
    munmap(shared, sizeof *shared);
    if (status != 0 && !*error->message) error_set(error, "the process that verifies it was killed");
    return status == 0;
}
