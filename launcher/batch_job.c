#include "launcher/batch_job.h"

#include "base/file.h"
#include "base/launch_inputs.h"
#include "launcher/run_options.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

static const char *const stream_members[STREAM_COUNT] = {"stdin", "stdout", "stderr"};
/* These names stand for the batch's own descriptors, so that jobs that share one do not write over each other. */
static const char *const own_streams[STREAM_COUNT] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};

/* It points into the line's JSON and the arena. */
typedef struct {
    Arena *arena;
    json_t *run, *variables;
    const char *directory, *trace_path, *stream_paths[STREAM_COUNT];
    Texts arguments, environment;
} Job;

static const char **path_member(Job *job, const char *name) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (text_equals(name, stream_members[stream])) return &job->stream_paths[stream];
    }
    return text_equals(name, "cwd") ? &job->directory : NULL;
}

static bool read_members(json_t *object, Job *job, json_t **id, Error *error) {
    if (!json_is_object(object)) return error_set(error, "a job is an object, such as {\"run\": [\"app.jar\"]}");
    json_t *value = json_object_get(object, "id");
    /* A fraction would not come back as it was written. */
    if (value && !json_is_string(value) && !json_is_integer(value) && !json_is_null(value)) {
        return error_set(error, "\"id\" must be a string or a whole number");
    }
    *id = json_incref(value);
    const char *name;
    json_object_foreach(object, name, value) {
        const char **path = path_member(job, name);
        if (path) {
            *path = json_string_value(value);
            if (!*path && !json_is_null(value)) return error_set(error, "\"%s\" must be a path, as a string", name);
        } else if (text_equals(name, "run")) {
            job->run = value;
        } else if (text_equals(name, "env")) {
            job->variables = value;
            if (!json_is_object(value) && !json_is_null(value)) return error_set(error, "\"env\" must be an object");
        } else if (!text_equals(name, "id")) {
            return error_set(error, "unknown member \"%s\"; a job has id, run, stdin, stdout, stderr, cwd and env",
                             name);
        }
    }
    return json_is_array(job->run) || error_set(error, "\"run\" must be an array of the words after `roe run`");
}

/* A variable that the job sets is one that the app is meant to see. */
static bool build_environment(Job *job, const Texts *inherited, Error *error) {
    VECTOR_FOR_EACH (variable, inherited) {
        if (json_object_getn(job->variables, *variable, strcspn(*variable, "="))) continue;
        VECTOR_PUSH_IN(job->arena, &job->environment, *variable);
    }
    const char *name;
    json_t *value;
    json_object_foreach(job->variables, name, value) {
        if (!*name || strchr(name, '=')) return error_set(error, "\"%s\" is not the name of a variable", name);
        if (json_is_null(value)) continue;
        if (!json_is_string(value)) return error_set(error, "the variable %s must be a string, or null", name);
        VECTOR_PUSH_IN(job->arena, &job->environment,
                       arena_format(job->arena, "%s=%s", name, json_string_value(value)));
        VECTOR_PUSH_IN(job->arena, &job->arguments, arena_format(job->arena, "--allow-env=%s", name));
    }
    return true;
}

/* Parsing here finds a wrong option before any output is emptied, and reads the @argfiles. */
static bool build_arguments(Job *job, BatchPaths *paths, Error *error) {
    size_t index;
    json_t *word;
    json_array_foreach(job->run, index, word) {
        if (!json_is_string(word)) return error_set(error, "word %zu of \"run\" must be a string", index + 1);
        VECTOR_PUSH_IN(job->arena, &job->arguments, json_string_value(word));
    }
    RunOptions options;
    if (!run_options_parse(job->arguments, false, &job->environment, job->arena, &options, error)) return false;
    for (int stream = STDOUT_FILENO; stream < STREAM_COUNT; stream++) {
        if (!launch_inputs_spare(&options.java, stream_members[stream], job->stream_paths[stream], error)) return false;
    }
    batch_paths_add_grants(paths, &options.writable);
    job->arguments = options.expanded_arguments;
    job->trace_path = options.trace.path;
    return launch_inputs_spare(&options.java, "trace", job->trace_path, error);
}

static bool empty_output(const BatchContext *context, const char *path, int stream, int *streams, Error *error) {
    struct stat file;
    if (fstat(streams[stream], &file) != 0 || !S_ISREG(file.st_mode)) return true;
    if (file_is_open_as(streams[STDIN_FILENO], &file)) return error_set(error, "%s is the job's input too", path);
    if (file_is_open_as(context->input, &file)) return error_set(error, "%s is the file of jobs", path);
    if (stream == STDERR_FILENO && file_is_open_as(streams[STDOUT_FILENO], &file)) {
        dup3(streams[STDOUT_FILENO], streams[stream], O_CLOEXEC); /* as 2>&1 does */
    }
    return !file.st_size || ftruncate(streams[stream], 0) == 0 || error_set_errno(error, "%s", path);
}

static int own_stream_named(const char *path) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (text_equals(path, own_streams[stream])) return stream;
    }
    return -1;
}

static bool open_stream(const BatchContext *context, const char *path, int stream, int *streams, Error *error) {
    int own = own_stream_named(path);
    if (own >= 0) {
        if (own == context->input) return error_set(error, "%s is where the jobs come from", path);
        streams[stream] = fcntl(own, F_DUPFD_CLOEXEC, 0);
        return streams[stream] >= 0 || error_set_errno(error, "%s", path);
    }
    bool is_input = stream == STDIN_FILENO;
    streams[stream] = batch_paths_open(&context->paths, path, is_input ? BATCH_INPUT : BATCH_OUTPUT, error);
    return streams[stream] >= 0 && (is_input || empty_output(context, path, stream, streams, error));
}

/* The trace's file is opened by the batch's rules, like any output, and its writer inherits the descriptor. */
static bool open_trace(const BatchContext *context, Job *job, int input, int *file, Error *error) {
    int files[STREAM_COUNT] = {input, -1, -1};
    bool is_open = open_stream(context, job->trace_path, STDOUT_FILENO, files, error);
    *file = files[STDOUT_FILENO];
    if (!is_open) return error_prefix(error, "--trace");
    fcntl(*file, F_SETFD, 0);
    VECTOR_FOR_EACH (word, &job->arguments) {
        size_t length = (uintptr_t)job->trace_path - (uintptr_t)*word; /* of "--trace=", if the word has that */
        if (length <= strlen(*word)) *word = arena_format(job->arena, "%.*s/dev/fd/%d", (int)length, *word, *file);
    }
    return true;
}

static const char *const *terminated(const Texts *texts, Arena *arena) {
    const char **list = ARENA_ARRAY(arena, const char *, texts->count + 1);
    for (size_t i = 0; i < texts->count; i++) list[i] = texts->items[i];
    return list;
}

static RoeJob *launch_here(BatchContext *context, Job *job, Error *error) {
    int streams[STREAM_COUNT] = {ROE_NULL_STREAM, ROE_NULL_STREAM, ROE_NULL_STREAM};
    bool is_ready =
        build_environment(job, &context->environment, error) && build_arguments(job, &context->paths, error);
    for (int stream = 0; is_ready && stream < STREAM_COUNT; stream++) {
        const char *path = job->stream_paths[stream];
        if (path && !open_stream(context, path, stream, streams, error)) {
            is_ready = error_prefix(error, "%s", stream_members[stream]);
        }
    }
    AUTO_CLOSE int trace = -1;
    if (is_ready && job->trace_path) is_ready = open_trace(context, job, streams[STDIN_FILENO], &trace, error);
    RoeJob *running = NULL;
    if (is_ready) {
        RoeError failure;
        RoeLaunch launch = {.arguments = terminated(&job->arguments, job->arena),
                            .environment = terminated(&job->environment, job->arena),
                            .streams = streams};
        running = roe_launch(context->client, &launch, &failure);
        if (!running) error_set(error, "%.*s", (int)sizeof error->message - 1, failure.message);
    }
    for (int stream = 0; stream < STREAM_COUNT; stream++) file_close(&streams[stream]);
    return running;
}

/* The batch stands in the job's directory meanwhile, since all of the job's paths are relative to it. */
static RoeJob *launch_in_directory(BatchContext *context, Job *job, Error *error) {
    if (!job->directory) return launch_here(context, job, error);
    AUTO_CLOSE int directory = batch_paths_open(&context->paths, job->directory, BATCH_DIRECTORY, error);
    if (directory < 0 || (fchdir(directory) != 0 && !error_set_errno(error, "%s", job->directory))) {
        error_prefix(error, "cwd");
        return NULL;
    }
    return launch_here(context, job, error);
}

RoeJob *batch_job_launch(BatchContext *context, Bytes line, json_t **id, Error *error) {
    SCOPED_ARENA(arena);
    Job job = {.arena = &arena};
    json_error_t syntax;
    json_auto_t *object =
        json_loadb((const char *)line.bytes, line.size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &syntax);
    if (!object) {
        error_set(error, "not JSON at column %d: %s", syntax.column, syntax.text);
        return NULL;
    }
    if (!read_members(object, &job, id, error)) return NULL;
    if (fchdir(context->directory) != 0) {
        error_set_errno(error, "cannot enter the working directory");
        return NULL;
    }
    return launch_in_directory(context, &job, error);
}
