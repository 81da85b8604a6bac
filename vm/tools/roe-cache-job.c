/* roe-cache-job odex|patient|link|checked:MAIN confined|unconfined CACHE JAVA_HOME MISSING_NAME PLACE...
 *
 * Makes what cache/store_lookup.h found missing. Descriptor 3 is the directory for relative paths.
 *
 * This process acts for the supervisor, which must not wait on a disk: it copies the inputs, hashes the copies and
 * names the results, and parses nothing. A child of it does the parsing, confined, from those copies to one
 * descriptor, and has no say in what a result is called. */
#include "arch/x86_64/crypto.h"
#include "arch/x86_64/features.h"
#include "base/file.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "base/paths.h"
#include "cache/app_odex.h"
#include "cache/store_folder.h"
#include "gc/heap.h"
#include "libcore/class_path/source_program.h"
#include "libcore/launch.h"
#include "libcore/odex/check.h"
#include "libcore/odex/optimization.h"
#include "libcore/specialize.h"
#include "libcore/system/process.h"
#include "zygote/limits/oom_score.h"
#include "zygote/sandbox/job_process.h"
#include "zygote/sandbox/pure_job.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { DIRECTORY_DESCRIPTOR = 3, FIRST_PLACE_ARGUMENT = 6 };
/* Many times what real input takes. */
enum { JAVAC_CPU_SECONDS = 30 };
/* The coarsest times that a file system keeps. */
enum { COARSEST_TICK_SECONDS = 2 };

#define INPUT_LIMIT_BYTES GIB
#define HEAP_LIMIT_BYTES GIB

typedef struct {
    Store store;
    bool is_confined, is_patient, only_links;
    const char *checked_main; /* NULL unless the app is being installed */
    StoreName missing;
    AppInput *inputs;
    struct stat *identities;
    FolderListing *listings; /* of the inputs that are copied folders */
    bool has_copied_folder;
    size_t count, input_bytes;
    bool is_unsettled; /* an input has changed, or could yet do so and keep its identity */
} Job;

/* Two writes within one tick of the file system's clock would leave one identity for two contents, so a file is read
 * only once the tick of its last change has passed. Returns false if that would take long. */
static bool wait_until_settled(const struct stat *status) {
    for (;; usleep(1000)) {
        struct timespec now, changed = status->st_ctim;
        clock_gettime(CLOCK_REALTIME_COARSE, &now);
        if (changed.tv_nsec == 0) return labs(now.tv_sec - changed.tv_sec) > COARSEST_TICK_SECONDS;
        double age_seconds = (double)(now.tv_sec - changed.tv_sec) + (double)(now.tv_nsec - changed.tv_nsec) / 1e9;
        if (age_seconds > 0 || age_seconds < -0.02) return true; /* the second is another machine's clock */
    }
}

static bool survey_folder(const char *path, size_t *allowance, Arena *arena, FolderListing *listing) {
    if (!store_folder_list(DIRECTORY_DESCRIPTOR, path, allowance, arena, listing)) return false;
    VECTOR_FOR_EACH (file, &listing->files) {
        if (!wait_until_settled(&file->status)) return false;
    }
    return true;
}

static bool survey_inputs(Job *job, Arena *arena, Error *error) {
    size_t allowance = FOLDER_ENTRY_LIMIT;
    for (size_t i = 0; i < job->count; i++) {
        const AppInput *input = &job->inputs[i];
        struct stat *identity = &job->identities[i];
        if (input->mark == PLACE_COPIED_FOLDER)
            job->is_unsettled |= !survey_folder(input->path, &allowance, arena, &job->listings[i]);
        if (!place_mark_is_file(input->mark)) continue;
        if (fstatat(DIRECTORY_DESCRIPTOR, input->path, identity, 0) != 0 || !S_ISREG(identity->st_mode)) {
            job->is_unsettled = true;
            return error_set(error, "%s cannot be read", input->path);
        }
        job->is_unsettled |= !wait_until_settled(identity);
    }
    return true;
}

static bool count_input(Job *job, const AppInput *input, const struct stat *identity, Error *error) {
    job->input_bytes += (size_t)identity->st_size;
    return job->input_bytes <= INPUT_LIMIT_BYTES ||
           error_set(error, "%s makes the class path too large to cache", input->path);
}

static bool load_folder(Job *job, AppInput *input, FolderListing *listing, Error *error) {
    VECTOR_FOR_EACH (file, &listing->files) {
        if (!count_input(job, input, &file->status, error)) return false;
    }
    Buffer copy = {0};
    job->is_unsettled |= !store_folder_copy(DIRECTORY_DESCRIPTOR, input->path, listing, &copy);
    input->contents = buffer_bytes(&copy);
    return true;
}

/* What is hashed must be a private copy. */
static bool load_input(Job *job, AppInput *input, const struct stat *identity, Error *error) {
    AUTO_CLOSE int descriptor = openat(DIRECTORY_DESCRIPTOR, input->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 && errno == EACCES) return true; /* to the class library, that is an empty place */
    struct stat opened;
    if (descriptor < 0 || fstat(descriptor, &opened) != 0 || !file_is_same(&opened, identity)) {
        job->is_unsettled = true;
        return error_set(error, "%s cannot be read", input->path);
    }
    if (!count_input(job, input, identity, error)) return false;
    Buffer copy = {0};
    VECTOR_RESERVE(&copy, (size_t)identity->st_size + 2 * PAGE_BYTES);
    bool is_read = file_read_descriptor(descriptor, &copy);
    input->contents = buffer_bytes(&copy);
    return is_read || error_set_errno(error, "%s", input->path);
}

static bool load_inputs(Job *job, Error *error) {
    for (size_t i = 0; i < job->count; i++) {
        AppInput *input = &job->inputs[i];
        if (place_mark_is_file(input->mark) && !load_input(job, input, &job->identities[i], error)) return false;
        if (input->mark == PLACE_COPIED_FOLDER && !load_folder(job, input, &job->listings[i], error)) return false;
    }
    return true;
}

static void notice_changes(Job *job) {
    for (size_t i = 0; i < job->count; i++) {
        struct stat now;
        job->is_unsettled |= place_mark_is_file(job->inputs[i].mark) &&
                             (fstatat(DIRECTORY_DESCRIPTOR, job->inputs[i].path, &now, 0) != 0 ||
                              memcmp(&now.st_ctim, &job->identities[i].st_ctim, sizeof now.st_ctim) != 0);
    }
}

/* `readable` is empty unless the job runs javac. */
static bool confine(const Job *job, const Texts *readable, Error *error) {
    unsigned seconds = job_cpu_seconds_for(job->input_bytes);
    if (readable->count) seconds += JAVAC_CPU_SECONDS;
    JobLimits limits = {
        .cpu_seconds = seconds, .is_confined = job->is_confined, .is_patient = job->is_patient, .readable = *readable};
    return job_process_confine(&job->store, &limits, error);
}

static AppInput *find_source(const Job *job) {
    AppInput *last = &job->inputs[job->count - 1];
    return last->mark == PLACE_SOURCE_FILE ? last : NULL;
}

/* javac takes paths, so it reads the files themselves rather than the copies. */
static void list_files_for_javac(const Job *job, Arena *arena, Texts *readable, JavaOptions *options) {
    Texts jars = {0};
    for (const AppInput *input = job->inputs; input < job->inputs + job->count; input++) {
        VECTOR_PUSH_IN(arena, readable, input->path);
        if (input->mark == PLACE_GIVEN_FILE || input->mark == PLACE_GIVEN_AGAIN)
            VECTOR_PUSH_IN(arena, &jars, input->path);
    }
    /* An empty class path would mean the working directory. */
    options->class_path_text = jars.count ? texts_join(&jars, arena, ':') : "/dev/null/none";
}

static bool parse_classes(const Job *job, Buffer *output, Error *error) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(compiled);
    AppInput *source = find_source(job);
    Texts readable = {0};
    JavaOptions options = {.class_path_text = ""};
    if (source) list_files_for_javac(job, &arena, &readable, &options);
    AppRequest request = {.options = &options, .odex_descriptor = -1};
    process_begin(&request);
    Thread *self =
        launch_boot(&(BootRequest){.java_home = job->store.java_home, .cache_folder = job->store.cache}, error);
    if (!self || !heap_configure(&(HeapOptions){.maximum_bytes = HEAP_LIMIT_BYTES}, error)) return false;
    self = launch_specialize(self, &request);
    if (!confine(job, &readable, error)) return false;
    if (source) {
        source_program_compile(self, source->path, &compiled);
        source->contents = buffer_bytes(&compiled);
    }
    if (job->checked_main)
        return app_odex_make_checked(self, job->inputs, job->count, job->checked_main, output, error);
    Odex odex;
    if (!app_odex_translate(job->inputs, job->count, TRANSLATE_ALL, output, error) ||
        !odex_open(buffer_bytes(output), &odex, error)) {
        return false;
    }
    app_odex_optimize(self, &odex);
    odex_seal(&odex);
    return true;
}

static bool run_parser(const void *job, Error *error) {
    static Buffer output; /* lasts as long as the process */
    if (fchdir(DIRECTORY_DESCRIPTOR) != 0 || close_range(DIRECTORY_DESCRIPTOR, ~0U, 0) != 0)
        return error_set_errno(error, "cannot enter the working directory");
    return parse_classes(job, &output, error) && (file_write_all(STDOUT_FILENO, output.items, output.count) ||
                                                  error_set_errno(error, "cannot pass on a result"));
}

static const char *place_of(const AppInput *input, Arena *arena) {
    return arena_format(arena, "%c%s", input->mark, input->path);
}

/* The lookup has read them too, but perhaps before the files had settled. */
static bool store_missing_notes(Job *job, Arena *arena, Error *error) {
    StoreJob reading = {.is_confined = job->is_confined, .directory = DIRECTORY_DESCRIPTOR, .messages = STDERR_FILENO};
    VECTOR(StoreName) names = {0};
    for (size_t i = 0; i < job->count; i++) {
        const AppInput *input = &job->inputs[i];
        StoreName name = store_jar_name(&job->store, &job->identities[i]);
        if (!place_mark_is_file(input->mark) || input == find_source(job) || store_has_file(&job->store, &name))
            continue;
        VECTOR_PUSH_IN(arena, &names, name);
        VECTOR_PUSH_IN(arena, &reading.places, place_of(input, arena));
    }
    if (!names.count) return true;
    AUTO_CLOSE int descriptor = reading.output = memfd_create("notes", MFD_CLOEXEC);
    pid_t pid = store_start_job(&job->store, &reading);
    if (pid > 0) TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    CLEANUP(file_unmap) Bytes output = {0};
    if (!file_map_descriptor(descriptor, "the manifest job's output", &output, error)) return false;
    notice_changes(job);
    Reader reader = reader_over(output);
    for (size_t i = 0; i < names.count && !job->is_unsettled; i++) {
        Bytes note;
        if (!store_job_read_note(&reader, &note)) return error_set(error, "the manifest job failed");
        if (!store_write_file(&job->store, &names.items[i], note, error)) return false;
    }
    return true;
}

/* As SHA256Update, whose portable code is several times slower than the CPU's own. A launch may wait for this. */
static void hash_contents(SHA2_CTX *hash, Bytes contents) {
    size_t hashed_bytes = hash->bitcount[0] / CHAR_BIT;
    size_t head_bytes = MIN(contents.size, align_up(hashed_bytes, SHA256_BLOCK_LENGTH) - hashed_bytes);
    size_t block_count = cpu_features() & CPU_HAS_SHA ? (contents.size - head_bytes) / SHA256_BLOCK_LENGTH : 0;
    if (!block_count) {
        SHA256Update(hash, contents.bytes, contents.size);
        return;
    }
    size_t tail_start = head_bytes + block_count * SHA256_BLOCK_LENGTH;
    SHA256Update(hash, contents.bytes, head_bytes);
    sha256_compress(hash->state.st32, contents.bytes + head_bytes, block_count);
    hash->bitcount[0] += block_count * SHA256_BLOCK_LENGTH * CHAR_BIT;
    SHA256Update(hash, contents.bytes + tail_start, contents.size - tail_start);
}

/* Whether they are still the files that the lookup saw. Others could have a Class-Path that nobody has followed. */
static bool has_wanted_inputs(const Job *job, Arena *arena) {
    SHA2_CTX hash = job->store.stamp;
    for (size_t i = 0; i < job->count; i++) {
        if (job->inputs[i].mark != PLACE_COPIED_FOLDER) store_hash_text(&hash, place_of(&job->inputs[i], arena));
        if (place_mark_is_file(job->inputs[i].mark)) store_hash_identity(&hash, &job->identities[i]);
    }
    for (size_t i = 0; i < job->count; i++) {
        const FolderListing *listing = &job->listings[i];
        if (job->inputs[i].mark == PLACE_COPIED_FOLDER)
            store_folder_hash(&hash, i, place_of(&job->inputs[i], arena), &listing->status, &listing->digest);
    }
    return text_equals(store_name(hash, ".path").text, job->missing.text);
}

static void name_odex(const Job *job, Arena *arena, StoreName *by_shape, StoreName *by_content) {
    SHA2_CTX shape = job->store.stamp, contents = job->store.stamp;
    for (size_t i = 0; i < job->count; i++) {
        const AppInput *input = &job->inputs[i];
        const char *place = place_of(input, arena);
        store_hash_text(&contents, arena_format(arena, "%zu %s", input->contents.size, place));
        if (place_mark_is_file(input->mark)) store_hash_shape(&shape, place, &job->identities[i]);
        if (input->contents.size) hash_contents(&contents, input->contents);
    }
    *by_shape = store_name(shape, ".like");
    *by_content = store_name(contents, ".odex");
}

static bool make_odex(Job *job, Arena *arena, Error *error) {
    if (!survey_inputs(job, arena, error)) return false;
    if (job->is_unsettled || !has_wanted_inputs(job, arena)) return true; /* a later launch will do it */
    if (!store_missing_notes(job, arena, error)) return false;
    if (store_has_file(&job->store, &job->missing)) return true;
    if (!load_inputs(job, error)) return false;
    notice_changes(job);
    if (job->is_unsettled) return true;
    StoreName by_shape, by_content;
    name_odex(job, arena, &by_shape, &by_content);
    bool is_stored = store_has_file(&job->store, &by_content);
    if (!is_stored && job->only_links) return true;
    Bytes odex = {0};
    if (!is_stored && !job_process_run(run_parser, job, job->inputs[0].path, &odex, error)) return false;
    if (find_source(job)) notice_changes(job);
    if (job->is_unsettled) return true;
    if (odex.size > STORE_LIMIT_BYTES / 1024) store_trim(&job->store, STORE_LIMIT_BYTES);
    return (is_stored || store_write_file(&job->store, &by_content, odex, error)) &&
           (find_source(job) || job->has_copied_folder || store_has_file(&job->store, &by_shape) ||
            store_write_file(&job->store, &by_shape, (Bytes){0}, error)) &&
           store_link(&job->store, &job->missing, &by_content, error);
}

static bool make(Job *job, Arena *arena, Error *error) {
    /* Many launches of one new app start together. All but one wait here, and then find what it made. Those that only
     * link must not wait for a translation, nor any for one at a low priority, so each kind has its own turns. */
    StoreName turn_name = store_rename(job->missing, job->only_links ? LINK_TASK : job->is_patient ? PATIENT_TASK : "");
    if (job->is_patient) {
        /* It has time to see whether a quicker job is making the same. */
        StoreName usual = store_rename(job->missing, "");
        AUTO_CLOSE int awaited = store_take_turn(&job->store, &usual, true, error);
    }
    AUTO_CLOSE int turn = store_take_turn(&job->store, &turn_name, true, error);
    if (turn < 0) return false;
    if (store_has_recent_failure(&job->store, &job->missing)) return true;
    store_trim_sometimes(&job->store, &job->missing);
    if (make_odex(job, arena, error)) return true;
    StoreName failure = store_rename(job->missing, ".fail");
    Error later;
    if (!job->is_unsettled && !store_write_file(&job->store, &failure, (Bytes){0}, &later)) report("%s", later.message);
    return false;
}

static bool run(Texts arguments, Arena *arena, Error *error) {
    if (arguments.count <= FIRST_PLACE_ARGUMENT) return error_set(error, "roe-cache-job is for roe's own use");
    size_t count = arguments.count - FIRST_PLACE_ARGUMENT;
    Job job = {
        .is_confined = !text_equals(arguments.items[2], "unconfined"),
        .is_patient = text_equals(arguments.items[1], PATIENT_TASK),
        .only_links = text_equals(arguments.items[1], LINK_TASK),
        .checked_main = text_after(arguments.items[1], CHECKED_TASK_PREFIX),
        .inputs = ARENA_ARRAY(arena, AppInput, count),
        .identities = ARENA_ARRAY(arena, struct stat, count),
        .listings = ARENA_ARRAY(arena, FolderListing, count),
        .count = count,
    };
    for (size_t i = 0; i < count; i++) {
        const char *place = arguments.items[FIRST_PLACE_ARGUMENT + i];
        job.inputs[i] = (AppInput){.mark = (PlaceMark)place[0], .path = place + 1};
        job.has_copied_folder |= place[0] == PLACE_COPIED_FOLDER;
    }
    if (job.is_confined) oom_score_raise();
    snprintf(job.missing.text, sizeof job.missing.text, "%s", arguments.items[5]);
    const char *private_folder = paths_private_folder(arena, error);
    return private_folder &&
           store_open(&job.store, arguments.items[3], private_folder, arguments.items[4], arena, error) &&
           make(&job, arena, error);
}

int main(__attribute__((unused)) int argument_count, char **arguments) {
    static Arena arena; /* lasts as long as the process */
    Error error;
    if (run(texts_over(arguments), &arena, &error)) return EXIT_SUCCESS;
    report("%s", error.message);
    return EXIT_ROE_FAILED;
}
