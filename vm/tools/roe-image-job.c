/* roe-image-job confined|unconfined CACHE JAVA_HOME PACE FILTER PREFIX [STORED_LIST]
 *
 * Makes app images, as cache/store_images.h describes, and first has roe-cache-job make any odex that waits. This
 * process moves files about in the store, and parses none. For each image, a confined child of it reads the profiles
 * and the odex. */
#include "base/file.h"
#include "base/paths.h"
#include "cache/store_images.h"
#include "cache/store_jobs.h"
#include "libcore/app_image/app_image_maker.h"
#include "libcore/launch.h"
#include "zygote/limits/oom_score.h"
#include "zygote/sandbox/job_process.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ARGUMENT_COUNT = 7, ODEX_DESCRIPTOR = 3, PAUSE_SECONDS = 1 };
/* Low enough to give way, and not so low that a machine that is always busy never gets an image. */
enum { BACKGROUND_NICENESS = 10 };
/* When more new apps than this come together, as to a grader, most will never run again. */
enum { NEWCOMER_LIMIT = 4 };
/* Many times what real input takes. */
enum { BASE_CPU_SECONDS = 120, CPU_SECONDS_PER_MIB = 30 };

/* One may come several times. Only the first finds anything to do. */
typedef VECTOR(StoreName) Keys;

typedef struct {
    Keys newcomers, regulars; /* of an app's first run, and of the others */
} Arrivals;

typedef struct {
    Store store;
    ImageJob order;
    Arena arena;
    Arrivals runs, orders; /* those on its input */
} Job;

/* One image. */
typedef struct {
    const Job *job;
    StoreName key;
    int odex; /* or -1 */
    Bytes old_file, runs[WAITING_RUN_LIMIT];
    AppImageHeader old;
    CompileFilter filter;
    uint32_t generation;
    bool omits_code;
    ino_t old_inode;
    bool was_overtaken; /* by another job */
} Task;

/* In the child */

static Bytes old_profile(const Task *task) {
    Reader reader = reader_over(task->old_file);
    reader_seek(&reader, task->old.parts[PART_PROFILE].offset_bytes);
    size_t size_bytes = task->old.parts[PART_PROFILE].size_bytes;
    const uint8_t *bytes = reader_take(&reader, size_bytes);
    return (Bytes){bytes, bytes ? size_bytes : 0};
}

static bool make_image(const void *context, Error *error) {
    const Task *task = context;
    const Store *store = &task->job->store;
    struct stat odex = {0};
    if (task->odex >= 0 && (dup2(task->odex, ODEX_DESCRIPTOR) < 0 || fstat(ODEX_DESCRIPTOR, &odex) != 0))
        return error_set_errno(error, "cannot pass on the odex");
    close(STDIN_FILENO);
    close_range(ODEX_DESCRIPTOR + (task->odex >= 0), ~0U, 0);
    BootRequest boot = {.java_home = store->java_home,
                        .cache_folder = store->cache,
                        .stored_list = store->stored_list,
                        .is_left_untouched = true};
    JobLimits limits = {.cpu_seconds = BASE_CPU_SECONDS + CPU_SECONDS_PER_MIB * (unsigned)((size_t)odex.st_size / MIB),
                        .is_confined = task->job->order.is_confined,
                        .is_patient = task->job->order.pace != IMAGE_JOB_NOW};
    Thread *self = launch_boot(&boot, error);
    if (!self || !job_process_confine(store, &limits, error)) return false;

    AppProfile profile = {0};
    app_profile_merge(&profile, old_profile(task));
    for (size_t i = 0; i < WAITING_RUN_LIMIT; i++) app_profile_merge(&profile, task->runs[i]);
    AppImageOrder order = {.odex = task->odex >= 0 ? ODEX_DESCRIPTOR : -1,
                           .output = STDOUT_FILENO,
                           .profile = &profile,
                           .filter = task->filter,
                           .generation = task->generation,
                           .omits_code = task->omits_code};
    return app_image_make(self, &order, error);
}

/* Runs then do without an image, and stop asking for one. */
static bool make_empty_image(const void *context, Error *error) {
    const Task *task = context;
    AppImageHeader header = {.generation = task->generation, .filter = task->filter};
    return app_image_file_write(STDOUT_FILENO, &header, (Bytes[PART_COUNT]){0}) ||
           error_set_errno(error, "cannot write an app image");
}

/* In this process */

static void map_stored(const Store *store, const StoreName *name, Bytes *contents, AppImageHeader *header) {
    AUTO_CLOSE int descriptor = store_open_file(store, name);
    Error error;
    if (header) app_image_file_read_header(descriptor, header);
    if (contents && (descriptor < 0 || !file_map_descriptor(descriptor, name->text, contents, &error)))
        *contents = (Bytes){0};
}

/* 0 if there is no such file. */
static ino_t find_inode(const Store *store, const StoreName *name) {
    AUTO_CLOSE int descriptor = store_open_file(store, name);
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

static StoreName common_image_name(const Store *store, const StoreName *key) {
    StoreName common = store_image_key(store, key, NULL);
    return store_image_name(&common);
}

static CompileFilter choose_filter(const Task *task) {
    const Store *store = &task->job->store;
    if (task->job->order.filter) return task->job->order.filter;
    if (task->old.filter) return task->old.filter;
    AppImageHeader common;
    StoreName name = common_image_name(store, &task->key);
    map_stored(store, &name, NULL, &common);
    return common.filter ? common.filter : FILTER_SPEED_PROFILE;
}

static bool store_result(Task *task, JobWork *work, Error *error) {
    const Store *store = &task->job->store;
    CLEANUP(file_unmap) Bytes image = {0};
    StoreName name = store_image_name(&task->key);
    if (!job_process_run(work, task, "an app image", &image, error)) return false;
    store_trim(store, STORE_LIMIT_BYTES);
    task->was_overtaken = task->job->order.pace != IMAGE_JOB_NOW && find_inode(store, &name) != task->old_inode;
    if (task->was_overtaken) return true;
    return store_write_file(store, &name, image, error);
}

/* A failure is reported even where something less could be made. */
static bool store_best_result(Task *task, bool has_profile, Error *error) {
    if (!has_profile && task->filter != FILTER_SPEED) return store_result(task, make_empty_image, error);
    if (store_result(task, make_image, error)) return true;
    Error later;
    task->omits_code = true;
    task->generation = MAX(task->generation, GENERATION_LIMIT);
    if (!store_result(task, make_image, &later) && !store_result(task, make_empty_image, &later)) *error = later;
    return false;
}

static bool carry_out(Task *task, Error *error) {
    const Store *store = &task->job->store;
    StoreName name = store_image_name(&task->key), odex_name = store_rename(task->key, ".odex");
    task->old_inode = find_inode(store, &name);
    map_stored(store, &name, &task->old_file, &task->old);
    bool has_runs = false;
    for (unsigned number = 0; number < WAITING_RUN_LIMIT; number++) {
        StoreName run = store_run_name(&task->key, number);
        map_stored(store, &run, &task->runs[number], NULL);
        has_runs |= task->runs[number].size > 0;
    }
    AUTO_CLOSE int odex = task->odex = store_open_file(store, &odex_name);
    StoreName no_odex = store_name_for_no_odex(store);
    if (odex < 0 && memcmp(odex_name.text, no_odex.text, STORE_HASH_LENGTH) != 0) return true; /* it was removed */
    /* Honest runs stop well before this, unless the image has become outdated. */
    has_runs &= task->old.generation < 2 * GENERATION_LIMIT;
    task->filter = choose_filter(task);
    task->generation = task->old.generation + has_runs;
    if (!has_runs && (!task->job->order.filter || task->filter == task->old.filter)) return true;
    return store_best_result(task, has_runs || old_profile(task).size, error);
}

static bool make(const Job *job, const StoreName *key, Error *error) {
    bool waits = job->order.pace == IMAGE_JOB_NOW;
    /* One that is waited for must not wait for a slow one in the background, so those take turns among themselves. */
    StoreName turn_name = *key;
    if (!waits) turn_name.text[STORE_HASH_LENGTH] = '+';
    AUTO_CLOSE int turn = store_take_turn(&job->store, &turn_name, waits, error);
    if (turn < 0) return !waits;
    Task task = {.job = job, .key = *key};
    bool is_made = carry_out(&task, error);
    file_unmap(&task.old_file);
    for (unsigned number = 0; number < WAITING_RUN_LIMIT; number++) {
        StoreName run = store_run_name(key, number);
        if (task.runs[number].size && !task.was_overtaken) store_remove(&job->store, &run);
        file_unmap(&task.runs[number]);
    }
    return is_made;
}

/* Gives a key that has a link's hash that of the odex, if there is one by now. */
static StoreName settle_key(const Store *store, StoreName key) {
    StoreName link = store_rename(key, ".path"), odex = store_follow_link(store, &link);
    if (*odex.text) memcpy(key.text, odex.text, STORE_HASH_LENGTH);
    return key;
}

static bool store_order(Job *job, const StoreName *name, Bytes order) {
    Keys *keys = store_has_file(&job->store, name) ? &job->orders.regulars : &job->orders.newcomers;
    VECTOR_PUSH_IN(&job->arena, keys, *name);
    store_trim_sometimes(&job->store, name);
    return store_write_hint(&job->store, name, order);
}

static bool store_run(Job *job, StoreName key, Bytes profile) {
    int earlier_count = store_add_run(&job->store, &key, profile);
    StoreName image = store_image_name(&key);
    Keys *keys = earlier_count || find_inode(&job->store, &image) ? &job->runs.regulars : &job->runs.newcomers;
    VECTOR_PUSH_IN(&job->arena, keys, key);
    return earlier_count >= 0;
}

static bool store_input(Job *job, Error *error) {
    SCOPED_BUFFER(input);
    if (!file_read_descriptor(STDIN_FILENO, &input)) return error_set_errno(error, "cannot read the profiles");
    Reader reader = reader_over(buffer_bytes(&input));
    for (const uint8_t *start; (start = reader_take(&reader, sizeof(RunRecord)));) {
        RunRecord record;
        memcpy(&record, start, sizeof record);
        Bytes body = {reader_take(&reader, record.size_bytes), record.size_bytes};
        if (!body.bytes) break;
        if (!(store_is_order(&record.key) ? store_order(job, &record.key, body) : store_run(job, record.key, body)))
            return error_set_errno(error, "cannot write to the cache in %s", job->store.folder);
    }
    return true;
}

static Keys choose_keys(Job *job, const Arrivals *arrivals) {
    Keys keys = {0};
    VECTOR_FOR_EACH (key, &arrivals->regulars) VECTOR_PUSH_IN(&job->arena, &keys, *key);
    if (arrivals->newcomers.count > NEWCOMER_LIMIT) return keys;
    VECTOR_FOR_EACH (key, &arrivals->newcomers) VECTOR_PUSH_IN(&job->arena, &keys, *key);
    return keys;
}

static Keys list_files(Job *job, const char *prefix, const char *suffix) {
    Keys names = {0};
    DIR *folder = opendir(job->store.folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        StoreName name = {0};
        size_t length = strlen(entry->d_name);
        if (length <= STORE_HASH_LENGTH || length >= sizeof name || !text_after(entry->d_name, prefix) ||
            !text_ends_with(entry->d_name, suffix)) {
            continue;
        }
        memcpy(name.text, entry->d_name, length);
        VECTOR_PUSH_IN(&job->arena, &names, name);
    }
    if (folder) closedir(folder);
    return names;
}

static void carry_out_orders(const Job *job, const Keys *names) {
    const char *task = job->order.pace == IMAGE_JOB_NOW ? ODEX_TASK : PATIENT_TASK;
    VECTOR_FOR_EACH (name, names) store_carry_out_order(&job->store, name, task, job->order.is_confined);
}

/* Moves the runs that did without an odex to the keys of the one that they have now. */
static void settle_runs(Job *job) {
    Keys runs = list_files(job, "", ".run");
    VECTOR_FOR_EACH (run, &runs) {
        StoreName key = settle_key(&job->store, *run);
        if (!store_is_image_key(&job->store, run->text) || text_equals(key.text, run->text)) continue;
        CLEANUP(file_unmap) Bytes profile = {0};
        map_stored(&job->store, run, &profile, NULL);
        if (!profile.size || store_add_run(&job->store, &key, profile) >= 0) store_remove(&job->store, run);
    }
}

/* These two give the keys whose images are to be made. */

static Keys prepare_input(Job *job) {
    Keys orders = choose_keys(job, &job->orders), keys = choose_keys(job, &job->runs);
    carry_out_orders(job, &orders);
    carry_out_orders(job, &keys);
    settle_runs(job);
    VECTOR_FOR_EACH (key, &keys) *key = settle_key(&job->store, *key);
    return keys;
}

static Keys prepare_prefix(Job *job) {
    Keys orders = *job->order.prefix ? (Keys){0} : list_files(job, "", ".order");
    carry_out_orders(job, &orders);
    settle_runs(job);
    Keys names = list_files(job, job->order.prefix, job->order.filter ? "" : ".run"), keys = {0};
    VECTOR_FOR_EACH (name, &names) {
        if (store_is_image_key(&job->store, name->text)) VECTOR_PUSH_IN(&job->arena, &keys, *name);
    }
    return keys;
}

/* A filter for a whole class path is kept in its common image, for the apps on it that have yet to run. */
static bool make_common_image(const Job *job, Error *error) {
    StoreName odex = {0};
    if (!job->order.filter || strlen(job->order.prefix) != STORE_HASH_LENGTH) return true;
    memcpy(odex.text, job->order.prefix, STORE_HASH_LENGTH);
    StoreName name = common_image_name(&job->store, &odex);
    if (job->order.filter != FILTER_SPEED_PROFILE) return make(job, &name, error);
    store_remove(&job->store, &name);
    return true;
}

static void give_way(ImageJobPace pace) {
    if (pace == IMAGE_JOB_NOW) return;
    setpriority(PRIO_PROCESS, 0, BACKGROUND_NICENESS);
    /* Where the kernel shares processors out by session, only this counts. */
    AUTO_CLOSE int session = open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC);
    if (session >= 0) dprintf(session, "%d", BACKGROUND_NICENESS);
    if (pace == IMAGE_JOB_AFTER_PAUSE) sleep(PAUSE_SECONDS);
}

static bool run(Job *job, Texts arguments, Error *error) {
    if (arguments.count < ARGUMENT_COUNT) return error_set(error, "roe-image-job is for roe's own use");
    job->order = (ImageJob){.is_confined = !text_equals(arguments.items[1], "unconfined"),
                            .pace = (ImageJobPace)strtol(arguments.items[4], NULL, 10),
                            .filter = compile_filter_named(arguments.items[5]),
                            .prefix = arguments.items[6]};
    oom_score_raise();
    const char *private_folder = paths_private_folder(&job->arena, error);
    if (!private_folder ||
        !store_open(&job->store, arguments.items[2], private_folder, arguments.items[3], &job->arena, error) ||
        !store_input(job, error)) {
        return false;
    }
    job->store.stored_list = arguments.items[ARGUMENT_COUNT];
    give_way(job->order.pace);
    bool is_done = make_common_image(job, error);
    Keys keys = job->order.pace == IMAGE_JOB_IN_BACKGROUND ? prepare_input(job) : prepare_prefix(job);
    VECTOR_FOR_EACH (key, &keys) is_done &= make(job, key, error);
    return is_done;
}

int main(__attribute__((unused)) int argument_count, char **arguments) {
    static Job job; /* lasts as long as the process */
    Error error;
    if (run(&job, texts_over(arguments), &error)) return EXIT_SUCCESS;
    report("%s", error.message);
    return EXIT_ROE_FAILED;
}
