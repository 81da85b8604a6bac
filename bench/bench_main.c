/* roe-bench, the program behind `roe bench`: it compares the ways of starting one app. */
#include "base/help.h"
#include "base/paths.h"
#include "bench/experiment.h"
#include "bench/outputs.h"
#include "bench/processes.h"
#include "bench/wording.h"
#include "zygote/temporary.h"

#include <locale.h>
#include <signal.h>
#include <unistd.h>

enum { SHOWN_ERROR_LINE_COUNT = 5 };

static const char *resolve(const char *path, Arena *arena) {
    return paths_resolve(path, arena) ?: path;
}

static bool describe_user(ZygoteSetup *user, Arena *arena, Error *error) {
    Texts environment = texts_over(environ);
    UserFolders named;
    *user = (ZygoteSetup){.private_folder = paths_private_folder(arena, error)};
    if (!user->private_folder || !paths_user_folders(&environment, arena, &named, error)) return false;
    user->folders =
        (UserFolders){resolve(named.cache, arena), resolve(named.runtime, arena), resolve(named.data, arena)};
    user->jdk = paths_find_jdk(&environment, arena, error);
    return user->jdk;
}

static bool check_input(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) return error_set_errno(error, "--input %s", path);
    return S_ISREG(status.st_mode) || S_ISCHR(status.st_mode) ||
           error_set(error, "--input %s is not a file, which each run could read anew", path);
}

static void report_failure(const Series *series, const Series *earlier, Arena *arena) {
    report("%s failed: %s", wording_visible(series->way->name, arena), wording_visible(series->failure, arena));
    if (earlier && text_equals(earlier->error_output, series->error_output)) return;
    Texts lines = {0};
    texts_split(&lines, arena, series->error_output, '\n');
    for (size_t i = 0; i < MIN(lines.count, SHOWN_ERROR_LINE_COUNT); i++) {
        const char *line = lines.items[i];
        if (*line) report("  | %s", wording_visible(line + strspn(line, "\t"), arena));
    }
}

/* Returns whether every way ran well. */
static bool report_remarks(const Results *results) {
    const Series *failed = NULL;
    if (results->baseline) {
        VECTOR_FOR_EACH (note, &results->notes) report("%s", wording_visible(*note, results->arena));
    }
    VECTOR_FOR_EACH (series, &results->series) {
        if (!series->failure) continue;
        report_failure(series, failed, results->arena);
        failed = series;
    }
    return !failed;
}

static bool measure(Results *results, const ZygoteSetup *user, Error *error) {
    Laboratory laboratory;
    bool is_done = laboratory_open(&laboratory, user, results->options->run.allow_all, results->arena, error) &&
                   experiment_run(results, &laboratory, error);
    laboratory_close(&laboratory);
    if (is_done) results_sum_up(results);
    return is_done;
}

/* Returns the exit status, and sets `error` to any failure that it has not reported. */
static int bench(Texts arguments, Arena *arena, Error *error) {
    BenchOptions options;
    ZygoteSetup user;
    Ways ways = {0};
    Results results = {.options = &options, .arena = arena};
    if (!bench_options_parse(arguments, arena, &options, error)) {
        if (!options.run.wants_help) return EXIT_ROE_FAILED;
        *error = (Error){0};
        return help_print("roe-bench", stdout);
    }
    if (!check_input(options.input_path, error) || !describe_user(&user, arena, error) ||
        !ways_choose(&options, &user, arena, &ways, &results.notes, error)) {
        return EXIT_ROE_FAILED;
    }
    results.jdk = user.jdk;
    VECTOR_FOR_EACH (way, &ways) VECTOR_PUSH_IN(arena, &results.series, (Series){.way = way});

    processes_take_charge();
    Outputs outputs;
    bool is_done = outputs_open(&outputs, &options, arena, error) && measure(&results, &user, error) &&
                   outputs_write(&outputs, &results, error);
    outputs_close(&outputs);
    if (!is_done) return EXIT_ROE_FAILED;
    return report_remarks(&results) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments) {
    if (count == 3 && text_equals(arguments[1], REMOVE_OPTION)) return !temporary_folder_remove(arguments[2]);
    setlocale(LC_CTYPE, ""); /* which characters of a name can be shown */
    SCOPED_ARENA(arena);
    Error error = {0};
    int status = bench(texts_over(arguments + MIN(count, 2)), &arena, &error);
    if (processes_interruption()) {
        /* A shell leaves its loop only if the command died of the signal. */
        signal(processes_interruption(), SIG_DFL);
        raise(processes_interruption());
    }
    if (status == EXIT_ROE_FAILED && *error.message) report("%s", wording_visible(error.message, &arena));
    return status;
}
