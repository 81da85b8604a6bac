#include "cache/store_jobs.h"

#include "base/file.h"
#include "base/program.h"
#include "cache/jar_note.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t store_start_job(const Store *store, const StoreJob *job) {
    SCOPED_ARENA(arena);
    Texts words = {0};
    VECTOR_PUSH_IN(&arena, &words, job->task ? store->job_program : store->manifest_job_program);
    const char *const head[] = {job->task, job->is_confined ? "confined" : "unconfined", store->cache, store->java_home,
                                job->missing.text};
    for (size_t i = 0; i < COUNT_OF(head) && job->task; i++) VECTOR_PUSH_IN(&arena, &words, head[i]);
    if (!job->task) VECTOR_PUSH_IN(&arena, &words, head[1]);
    VECTOR_FOR_EACH (place, &job->places) VECTOR_PUSH_IN(&arena, &words, *place);
    VECTOR_PUSH_IN(&arena, &words, NULL);
    AUTO_CLOSE int directory = openat(job->directory, ".", O_PATH | O_CLOEXEC);
    const int descriptors[] = {-1, job->output, job->messages, directory};
    Program program = {words.items, NULL, descriptors, COUNT_OF(descriptors)};
    Error error;
    bool is_part = !job->task || text_equals(job->task, PATIENT_TASK);
    return is_part ? program_start_in_session(&program, &error) : program_start(&program, &error);
}

pid_t store_start_folder_job(const Store *store, const Texts *folders, int directory, size_t allowance, int output) {
    SCOPED_ARENA(arena);
    Texts words = {0};
    VECTOR_PUSH_IN(&arena, &words, store->folder_job_program);
    VECTOR_PUSH_IN(&arena, &words, arena_format(&arena, "%zu", allowance));
    VECTOR_FOR_EACH (folder, folders) VECTOR_PUSH_IN(&arena, &words, *folder);
    VECTOR_PUSH_IN(&arena, &words, NULL);
    const int descriptors[] = {-1, output, STDERR_FILENO, directory};
    Error error;
    return program_start_in_session(&(Program){words.items, NULL, descriptors, COUNT_OF(descriptors)}, &error);
}

bool store_job_read_note(Reader *output, Bytes *note) {
    note->size = reader_u32(output);
    note->bytes = reader_take(output, note->size);
    return !output->failed && note->size <= JAR_NOTE_LIMIT_BYTES;
}

static const char *find_path_of(int directory, Arena *arena) {
    char path[PATH_MAX];
    ssize_t length = readlink(arena_format(arena, "/proc/self/fd/%d", directory), path, sizeof path);
    const char *copy = length > 0 ? arena_copy_text(arena, path, (size_t)length) : "";
    struct stat given;
    return fstat(directory, &given) == 0 && file_is_at(copy, &given) ? copy : NULL;
}

Bytes store_order_new(const Texts *places, int directory, Arena *arena) {
    bool has_relative_path = false;
    VECTOR_FOR_EACH (place, places) has_relative_path |= (*place)[1] != '/';
    const char *start = has_relative_path ? find_path_of(directory, arena) : "/";
    if (!start) return (Bytes){0};
    SCOPED_BUFFER(order);
    buffer_append(&order, start, strlen(start) + 1);
    VECTOR_FOR_EACH (place, places) buffer_append(&order, *place, strlen(*place) + 1);
    return (Bytes){arena_copy(arena, order.items, order.count), order.count};
}

/* The job does nothing unless the files are still the very ones that the launch had. */
void store_carry_out_order(const Store *store, const StoreName *name, const char *task, bool is_confined) {
    SCOPED_ARENA(arena);
    StoreName order_name = store_rename(*name, ".order");
    Bytes order;
    if (!store_read_file(store, &order_name, &arena, &order)) return;
    const char *text = (const char *)order.bytes, *end = text + order.size;
    AUTO_CLOSE int directory = open(text, O_PATH | O_DIRECTORY | O_CLOEXEC);
    StoreJob job = {task, store_rename(*name, ".path"), {0}, is_confined, directory, -1, -1};
    while ((text += strlen(text) + 1) < end) VECTOR_PUSH_IN(&arena, &job.places, text);
    pid_t pid = directory >= 0 ? store_start_job(store, &job) : -1;
    if (pid > 0) TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    store_remove(store, &order_name);
}
