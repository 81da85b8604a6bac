/* roe-cache-job manifests|odex confined|unconfined CACHE JAVA_HOME PLACE...
 *
 * Makes what cache/store_lookup.h found missing. Descriptor 3 is the directory for relative paths.
 *
 * This process acts for the supervisor, which must not wait on a disk: it copies the inputs, hashes the copies and
 * names the results, and parses nothing. A child of it does the parsing, confined, from those copies to one
 * descriptor, and never learns a name in the cache. */
#include "base/file.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "base/paths.h"
#include "cache/app_odex.h"
#include "libcore/launch.h"
#include "libcore/specialize.h"
#include "zygote/sandbox/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { DIRECTORY_DESCRIPTOR = 3, FIRST_PLACE_ARGUMENT = 5, CPU_LIMIT_SECONDS = 120, TRIM_PERIOD = 16 };
/* Two writes within one tick of the file system's clock would leave one identity for two contents. */
enum { SETTLING_MILLISECONDS = 12 };

#define INPUT_LIMIT_BYTES (2 * GIB)

typedef struct {
    Store store;
    bool is_confined;
    AppInput *inputs;
    struct stat *identities;
    size_t count;
} Job;

typedef bool Parser(const Job *job, Buffer *output, Error *error);

static void wait_until_settled(const struct stat *status) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t age_ms = (now.tv_sec - status->st_ctim.tv_sec) * 1000 + (now.tv_nsec - status->st_ctim.tv_nsec) / 1000000;
    if (age_ms >= 0 && age_ms < SETTLING_MILLISECONDS) usleep((useconds_t)(SETTLING_MILLISECONDS - age_ms) * 1000);
}

/* A file that cannot be read is, to the class library, an empty place. Here that is a failure, so nothing is stored. */
static bool copy_input(AppInput *input, struct stat *identity, size_t *total_bytes, Error *error) {
    AUTO_CLOSE int descriptor = openat(DIRECTORY_DESCRIPTOR, input->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 || fstat(descriptor, identity) != 0) return error_set_errno(error, "%s", input->path);
    *total_bytes += (size_t)identity->st_size;
    if (!S_ISREG(identity->st_mode) || *total_bytes > INPUT_LIMIT_BYTES)
        return error_set(error, "%s is too large to cache", input->path);
    wait_until_settled(identity);
    Buffer copy = {0};
    VECTOR_RESERVE(&copy, (size_t)identity->st_size + 2 * PAGE_BYTES);
    struct stat after;
    bool is_copied = file_read_descriptor(descriptor, &copy) && fstat(descriptor, &after) == 0;
    input->contents = buffer_bytes(&copy);
    if (!is_copied) return error_set_errno(error, "%s", input->path);
    return memcmp(&identity->st_ctim, &after.st_ctim, sizeof after.st_ctim) == 0 ||
           error_set(error, "%s changed while it was read", input->path);
}

static bool copy_inputs(Job *job, Error *error) {
    size_t total_bytes = 0;
    for (size_t i = 0; i < job->count; i++) {
        if (job->inputs[i].mark != PLACE_LINKED_FOLDER &&
            !copy_input(&job->inputs[i], &job->identities[i], &total_bytes, error)) {
            return false;
        }
    }
    return true;
}

static bool confine(const Job *job, Error *error) {
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS}) != 0 && errno != EPERM) {
        return error_set_errno(error, "cannot limit the job");
    }
    return !job->is_confined || sandbox_confine_job(error);
}

/* For each input, its size and then its Class-Path. */
static bool parse_manifests(const Job *job, Buffer *output, Error *error) {
    if (!confine(job, error)) return false;
    for (size_t i = 0; i < job->count; i++) {
        SCOPED_BUFFER(references);
        app_input_references(&job->inputs[i], &references);
        buffer_append_u32(output, (uint32_t)references.count);
        buffer_append(output, references.items, references.count);
    }
    return true;
}

static bool parse_classes(const Job *job, Buffer *output, Error *error) {
    Thread *self =
        launch_boot(&(BootRequest){.java_home = job->store.java_home, .cache_folder = job->store.cache}, error);
    if (!self) return false;
    JavaOptions no_app = {.class_path_text = ""};
    self = launch_specialize(self, &(AppRequest){.options = &no_app, .odex_descriptor = -1});
    Odex odex;
    if (!confine(job, error) || !app_odex_translate(job->inputs, job->count, output, error) ||
        !odex_open(buffer_bytes(output), &odex, error)) {
        return false;
    }
    app_odex_optimize(self, &odex);
    odex_seal(&odex);
    return true;
}

static NO_RETURN void run_parser(const Job *job, Parser *parse, int output_descriptor) {
    Buffer output = {0};
    Error error;
    bool is_done = dup2(output_descriptor, STDOUT_FILENO) >= 0 && close_range(DIRECTORY_DESCRIPTOR, ~0U, 0) == 0;
    if (is_done && !parse(job, &output, &error)) {
        report("%s", error.message);
        is_done = false;
    }
    _exit(is_done && file_write_all(STDOUT_FILENO, output.items, output.count) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool parse_in_child(const Job *job, Parser *parse, Bytes *output, Error *error) {
    AUTO_CLOSE int descriptor = memfd_create("output", MFD_CLOEXEC);
    pid_t child = descriptor < 0 ? -1 : fork();
    if (child < 0) return error_set_errno(error, "cannot start a cache job");
    if (child == 0) run_parser(job, parse, descriptor);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || status != 0) {
        return error_set(error, "the cache job for %s failed, with wait status %d", job->inputs[0].path, status);
    }
    return file_map_descriptor(descriptor, "the job's output", output, error);
}

static bool store_manifests(const Job *job, Error *error) {
    Bytes output;
    if (!parse_in_child(job, parse_manifests, &output, error)) return false;
    Reader reader = reader_over(output);
    for (size_t i = 0; i < job->count; i++) {
        uint32_t size_bytes = reader_u32(&reader);
        Bytes references = {reader_take(&reader, size_bytes), size_bytes};
        if (reader.failed) return error_set(error, "the cache job's output is cut short");
        StoreName name = store_jar_name(&job->store, &job->identities[i]);
        if (!store_write_file(&job->store, &name, references, error)) return false;
    }
    return true;
}

static void name_odex(const Job *job, Arena *arena, StoreName *by_identity, StoreName *by_content) {
    SHA2_CTX identities = job->store.stamp, contents = job->store.stamp;
    for (size_t i = 0; i < job->count; i++) {
        const AppInput *input = &job->inputs[i];
        const char *place = arena_format(arena, "%c%s", input->mark, input->path);
        store_hash_text(&identities, place);
        store_hash_text(&contents, arena_format(arena, "%zu %s", input->contents.size, place));
        if (input->mark == PLACE_LINKED_FOLDER) continue;
        store_hash_identity(&identities, &job->identities[i]);
        SHA256Update(&contents, input->contents.bytes, input->contents.size);
    }
    *by_identity = store_name(identities, ".path");
    *by_content = store_name(contents, ".odex");
}

/* Many launches of one new app start together. All but one wait here, and then find its odex. */
static int take_turn(const Store *store, const StoreName *name) {
    AUTO_FREE char *path = memory_format("%s/%.2s.lock", store->folder, name->text);
    int descriptor = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR);
    if (descriptor >= 0) flock(descriptor, LOCK_EX);
    return descriptor;
}

static bool store_odex(const Job *job, Arena *arena, Error *error) {
    StoreName by_identity, by_content;
    name_odex(job, arena, &by_identity, &by_content);
    AUTO_CLOSE int turn = take_turn(&job->store, &by_content);
    AUTO_CLOSE int stored = store_open_file(&job->store, &by_content);
    Bytes odex = {0};
    if (stored < 0 && !parse_in_child(job, parse_classes, &odex, error)) return false;
    /* Looking through the whole folder takes time, so a small entry does it only now and then. */
    if (odex.size > STORE_LIMIT_BYTES / 256 || hash_text(by_identity.text) % TRIM_PERIOD == 0) {
        store_trim(&job->store, STORE_LIMIT_BYTES);
    }
    return (stored >= 0 || store_write_file(&job->store, &by_content, odex, error)) &&
           store_link(&job->store, &by_identity, &by_content, error);
}

static bool run(Texts arguments, Arena *arena, Error *error) {
    if (arguments.count <= FIRST_PLACE_ARGUMENT) return error_set(error, "roe-cache-job is for roe's own use");
    size_t count = arguments.count - FIRST_PLACE_ARGUMENT;
    Job job = {
        .is_confined = !text_equals(arguments.items[2], "unconfined"),
        .inputs = ARENA_ARRAY(arena, AppInput, count),
        .identities = ARENA_ARRAY(arena, struct stat, count),
        .count = count,
    };
    for (size_t i = 0; i < count; i++) {
        const char *place = arguments.items[FIRST_PLACE_ARGUMENT + i];
        job.inputs[i] = (AppInput){.mark = (PlaceMark)place[0], .path = place + 1};
    }
    const char *private_folder = paths_private_folder(arena, error);
    if (!private_folder ||
        !store_open(&job.store, arguments.items[3], private_folder, arguments.items[4], arena, error) ||
        !paths_make_user_folder(job.store.folder, error) || !copy_inputs(&job, error)) {
        return false;
    }
    return text_equals(arguments.items[1], "odex") ? store_odex(&job, arena, error) : store_manifests(&job, error);
}

int main(__attribute__((unused)) int argument_count, char **arguments) {
    static Arena arena; /* lasts as long as the process */
    Error error;
    if (run(texts_over(arguments), &arena, &error)) return EXIT_SUCCESS;
    report("%s", error.message);
    return EXIT_ROE_FAILED;
}
