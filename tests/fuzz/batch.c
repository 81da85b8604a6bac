/* The input of `roe batch`: cut into lines as it arrives, and each taken as far as its launch and its report. The
 * functions below stand in for libroe and for the opening of a job's files, so nothing is launched or opened. */
#include "base/file.h"
#include "base/hash_table.h"
#include "launcher/batch_job.h"
#include "launcher/batch_lines.h"
#include "launcher/run_report.h"
#include "tests/fuzz/support/fuzz.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALL_PIECE_BYTES = 61 };

void batch_paths_add_grants(BatchPaths *paths, const Texts *writable) {
    (void)paths;
    VECTOR_FOR_EACH (path, writable) fuzz_touch_text(*path);
}

int batch_paths_open(const BatchPaths *paths, const char *path, BatchUse use, Error *error) {
    (void)paths;
    if (*path && *path != '/') return use == BATCH_DIRECTORY ? open(".", O_PATH) : memfd_create("stream", 0);
    error_set(error, "%s cannot be opened", path);
    return -1;
}

RoeJob *roe_launch(const RoeClient *client, const RoeLaunch *launch, RoeError *error) {
    (void)client;
    CHECK(launch->arguments[0]);
    for (const char *const *word = launch->arguments; *word; word++) fuzz_touch_text(*word);
    for (const char *const *variable = launch->environment; *variable; variable++) CHECK(strchr(*variable, '='));
    *error = (RoeError){.message = "there is no zygote"};
    return NULL;
}

static int lowest_free_descriptor(void) {
    AUTO_CLOSE int descriptor = memfd_create("probe", 0);
    return descriptor;
}

static void check_report(const BatchPlace *place, const char *message) {
    AUTO_CLOSE int file = memfd_create("report", 0);
    SCOPED_BUFFER(text);
    CHECK(run_report_write(place, &(RunResult){.exit_code = EXIT_ROE_FAILED}, message, file));
    CHECK(lseek(file, 0, SEEK_SET) == 0 && file_read_descriptor(file, &text));
    CHECK(memchr(text.items, '\n', text.count) == text.items + text.count - 1);
    json_auto_t *report = json_loads(buffer_text(&text), 0, NULL);
    CHECK(json_equal(json_object_get(report, "id"), place->id ? place->id : json_null()));
}

static void launch_line(const BatchLines *lines, Bytes line) {
    AUTO_CLOSE int directory = open(".", O_PATH);
    BatchContext context = {
        .environment = texts_over((char *[]){"A=b", NULL}), .directory = directory, .input = lines->descriptor};
    BatchPlace place = {.line_number = lines->number};
    Error error = {0};
    int free_descriptor = lowest_free_descriptor();
    CHECK(!batch_job_launch(&context, line, &place.id, &error) && *error.message);
    CHECK(lowest_free_descriptor() == free_descriptor);
    check_report(&place, error.message);
    json_decref(place.id);
}

/* Returns a hash of the lines and their numbers. */
static uint64_t read_lines(Bytes input, size_t piece_bytes, bool launches) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    AUTO_CLOSE int source = ends[0], sink = ends[1];
    BatchLines lines = {.descriptor = source};
    uint64_t hash = 0;
    for (Reader rest = reader_over(input); !lines.has_ended;) {
        size_t size_bytes = MIN(piece_bytes, reader_remaining(&rest));
        CHECK(file_write_all(sink, reader_take(&rest, size_bytes), size_bytes));
        if (!size_bytes) file_close(&sink);
        CHECK(batch_lines_read(&lines));
        for (Bytes line; batch_lines_take(&lines, &line) == LINE_TAKEN;) {
            CHECK(line.size && !memchr(line.bytes, '\n', line.size));
            hash = (hash + lines.number) * UINT32_MAX + hash_bytes(line.bytes, line.size);
            if (launches) launch_line(&lines, line);
        }
    }
    buffer_free(&lines.pending);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Bytes input = {bytes, size_bytes};
    CHECK(read_lines(input, PIPE_BUF, true) == read_lines(input, SMALL_PIECE_BYTES, false));
    return 0;
}
