/* `roe dex`. Everything is made in memory first, so a fault in the input leaves the output as it was. */
#include "base/argument_file.h"
#include "base/byte_order_mark.h"
#include "base/file.h"
#include "base/help.h"
#include "dex/dex_file.h"
#include "tools/dex/archive.h"
#include "tools/dex/commands.h"
#include "tools/dex/statistics.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

typedef enum { OUTPUT_DEX, OUTPUT_ARCHIVE, OUTPUT_FOLDER } OutputKind;

typedef struct {
    Arena arena;
    const char *output;
    OutputKind kind;
    Texts inputs, main_classes;
    TranslateOptions translation;
    long api_level; /* 0 for any */
    bool wants_statistics, is_multidex, is_quiet;
} Request;

static void request_free(Request *request) {
    arena_free(&request->arena);
}

/* The command line. */

/* Appends the lines that are not blank, each less `suffix` if it ends so. */
static bool read_list(const char *path, const char *suffix, Arena *arena, Texts *lines, Error *error) {
    SCOPED_BUFFER(contents);
    if (!file_read_at_most(path, ARGUMENT_FILE_LIMIT_BYTES, &contents, error)) return false;
    char *rest = (char *)byte_order_mark_skip(buffer_text(&contents));
    for (const char *line; (line = strsep(&rest, "\r\n"));) {
        if (!line[strspn(line, " \t")]) continue;
        size_t length = strlen(line) - (text_ends_with(line, suffix) ? strlen(suffix) : 0);
        VECTOR_PUSH_IN(arena, lines, arena_copy_text(arena, line, length));
    }
    return true;
}

static bool take_option(Request *request, int code, char **arguments, Error *error) {
    char *end = NULL;
    switch (code) {
    case 'o': request->output = optarg; break;
    case 's': request->wants_statistics = true; break;
    case 'm': request->is_multidex = true; break;
    case 'q': request->is_quiet = true; break;
    case 'l': request->translation.keeps_locals = false; break;
    case 'n': request->translation.favours_size = false; break;
    case 'j': request->translation.uses_jumbo_strings = true; break;
    case 'i': return read_list(optarg, "", &request->arena, &request->inputs, error);
    case 'f': return read_list(optarg, ".class", &request->arena, &request->main_classes, error);
    case 'p':
        request->translation.drops_lines = text_equals(optarg, "none");
        return request->translation.drops_lines || text_equals(optarg, "lines") || text_equals(optarg, "important") ||
               error_set(error, "--positions takes none, important or lines, not %s", optarg);
    case 'a':
        request->api_level = strtol(optarg, &end, 10);
        return (request->api_level > 0 && !*end) || error_set(error, "%s is not an API level", optarg);
    case 0: break;
    case 1: VECTOR_PUSH_IN(&request->arena, &request->inputs, optarg); break;
    default: return command_refuse_option(code, arguments, error);
    }
    return true;
}

static bool choose_kind(Request *request, Error *error) {
    const char *dot = strrchr(basename(request->output), '.');
    const char *extension = dot ? dot : "";
    struct stat status;
    bool exists = stat(request->output, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        request->kind = OUTPUT_FOLDER;
    } else if (exists && !S_ISREG(status.st_mode)) {
        return error_set(error, "%s is neither a file nor a folder", request->output);
    } else if (!strcasecmp(extension, ".dex")) {
        request->kind = OUTPUT_DEX;
    } else if (!strcasecmp(extension, ".jar") || !strcasecmp(extension, ".apk") || !strcasecmp(extension, ".zip")) {
        request->kind = OUTPUT_ARCHIVE;
    } else {
        request->kind = OUTPUT_FOLDER;
        return text_ends_with(request->output, "/") || (request->is_multidex && !dot) ||
               error_set(error, "the output %s must end with .dex, .jar, .apk, .zip or /", request->output);
    }
    return true;
}

static bool parse(Request *request, int count, char **arguments, Error *error) {
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'},
        {"stats", no_argument, NULL, 's'},
        {"statistics", no_argument, NULL, 's'},
        {"multi-dex", no_argument, NULL, 'm'},
        {"no-warning", no_argument, NULL, 'q'},
        {"no-locals", no_argument, NULL, 'l'},
        {"force-jumbo", no_argument, NULL, 'j'},
        {"input-list", required_argument, NULL, 'i'},
        {"main-dex-list", required_argument, NULL, 'f'},
        {"positions", required_argument, NULL, 'p'},
        {"min-sdk-version", required_argument, NULL, 'a'},
        {"dex", no_argument, NULL, 0},
        {"core-library", no_argument, NULL, 0},
        {"no-strict", no_argument, NULL, 0},
        {"no-optimize", no_argument, NULL, 'n'},
        {"num-threads", required_argument, NULL, 0},
        {0},
    };
    for (int code; (code = getopt_long(count, arguments, "-:o:", options, NULL)) >= 0;) {
        if (!take_option(request, code, arguments, error)) return false;
    }
    while (optind < count) VECTOR_PUSH_IN(&request->arena, &request->inputs, arguments[optind++]);
    if (!request->output || !*request->output || !request->inputs.count) {
        return help_refuse_usage("dex", error);
    }
    return choose_kind(request, error);
}

/* The work. */

static bool check_api_level(const Request *request, const DexBuffers *files, Error *error) {
    static const struct {
        uint32_t version;
        long api_level;
        const char *cause;
    } needs[] = {
        {37, 24, "static or default methods of interfaces"},
        {38, 26, "invokedynamic or method handles"},
        {39, 28, "method handles or method types as constants"},
        {40, 30, "spaces in names"},
    };
    uint32_t version = 0;
    VECTOR_FOR_EACH (file, files) {
        DexFile dex;
        dex_file_open_trusted(file->items, &dex);
        version = MAX(version, dex.version);
    }
    for (size_t i = 0; request->api_level && i < COUNT_OF(needs); i++) {
        if (needs[i].version != version || request->api_level >= needs[i].api_level) continue;
        return error_set(error, "the classes use %s, and so need --min-sdk-version=%ld", needs[i].cause,
                         needs[i].api_level);
    }
    return true;
}

static bool translate(const Request *request, const Inputs *inputs, DexBuffers *files, Error *error) {
    TranslateOptions options = request->translation;
    if (!inputs->classes.count) return error_set(error, "there are no class files in the input");
    if (!inputs_translate(inputs, &request->main_classes, options, files, error)) return false;
    if (request->kind == OUTPUT_DEX && files->count > 1 && !options.uses_jumbo_strings) {
        /* Perhaps only the strings were too many. */
        options.uses_jumbo_strings = true;
        dex_buffers_free(files);
        if (!inputs_translate(inputs, &request->main_classes, options, files, error)) return false;
    }
    if (request->kind == OUTPUT_DEX && files->count > 1) {
        return error_set(error, "the classes name more than the 65,535 methods, fields or types that one DEX file can: "
                                "for multidex, make the output a .jar, an .apk or a folder");
    }
    return check_api_level(request, files, error);
}

static bool write_folder(const char *folder, const DexBuffers *files, Error *error) {
    SCOPED_ARENA(arena);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) return error_set_errno(error, "cannot make %s", folder);
    /* Those of an earlier, larger output would be loaded with these. */
    for (size_t i = 0;; i++) {
        const char *path = arena_format(&arena, "%s/%s", folder, multidex_entry_name(i, &arena));
        if (i < files->count) {
            if (!file_replace(path, buffer_bytes(&files->items[i]), error)) return false;
        } else if (unlink(path) != 0) {
            return errno == ENOENT || error_set_errno(error, "cannot remove %s", path);
        }
    }
}

static bool write_output(const Request *request, const Inputs *inputs, const DexBuffers *files, Error *error) {
    if (request->kind == OUTPUT_FOLDER) return write_folder(request->output, files, error);
    if (request->kind == OUTPUT_DEX) return file_replace(request->output, buffer_bytes(&files->items[0]), error);
    SCOPED_BUFFER(archive);
    return archive_build(inputs, files, &archive, error) &&
           file_replace(request->output, buffer_bytes(&archive), error);
}

static bool spares_inputs(const Request *request, const struct stat *output, Error *error) {
    VECTOR_FOR_EACH (path, &request->inputs) {
        if (file_is_at(*path, output)) return error_set(error, "the output would replace the input %s", *path);
    }
    return true;
}

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool run(const Request *request, Error *error) {
    CHECK(request->output);
    double start = now_seconds();
    struct stat output;
    bool replaces_file = request->kind != OUTPUT_FOLDER && stat(request->output, &output) == 0;
    CLEANUP(inputs_free)
    Inputs inputs = {.is_quiet = request->is_quiet,
                     .keeps_resources = request->kind == OUTPUT_ARCHIVE,
                     .output = replaces_file ? &output : NULL};
    CLEANUP(dex_buffers_free) DexBuffers files = {0};
    if ((replaces_file && !spares_inputs(request, &output, error)) || !inputs_read(&inputs, &request->inputs, error) ||
        !translate(request, &inputs, &files, error) || !write_output(request, &inputs, &files, error)) {
        return false;
    }
    if (request->wants_statistics) statistics_print(&inputs, &files, now_seconds() - start);
    return true;
}

int dex_command(int count, char **arguments, Error *error) {
    CLEANUP(request_free)
    Request request = {.translation = {.refuse_bad_code = true, .keeps_locals = true, .favours_size = true}};
    if (!parse(&request, count, arguments, error)) return EXIT_ROE_FAILED;
    return run(&request, error) ? EXIT_SUCCESS : EXIT_FAILURE;
}
