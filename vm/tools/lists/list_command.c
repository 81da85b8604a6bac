#include "tools/lists/list_command.h"

#include "base/file.h"
#include "base/help.h"
#include "base/java_options.h"
#include "base/paths.h"
#include "libcore/boot/boot_files.h"
#include "libcore/preload/preload.h"
#include "libcore/preload/preload_user_list.h"
#include "tools/lists/class_uses.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHOWN_STRANGER_COUNT = 3 };

typedef struct {
    const char *output; /* NULL for standard output */
    uint64_t minimum_runs;
    Texts records;
} ListOptions;

static bool parse_options(Texts words, Arena *arena, ListOptions *options, Error *error) {
    *options = (ListOptions){.minimum_runs = 1};
    for (ArgumentCursor cursor = {.words = words}; cursor.next < words.count;) {
        const char *word = words.items[cursor.next++];
        if (option_is(word, "--output")) {
            if (!(options->output = argument_cursor_value(&cursor, word, error))) return false;
        } else if (option_is(word, "--min-runs")) {
            const char *value = argument_cursor_value(&cursor, word, error);
            if (!value) return false;
            if (!option_parse_size(value, &options->minimum_runs) || !options->minimum_runs)
                return error_set(error, "--min-runs takes a number from 1, not %s", value);
        } else if (*word == '-') {
            return error_set(error, "unknown option %s", word);
        } else {
            VECTOR_PUSH_IN(arena, &options->records, word);
        }
    }
    if (!options->records.count) {
        help_refuse_usage("preloaded-classes", error);
        return false;
    }
    return options->minimum_runs <= options->records.count ||
           error_set(error, "--min-runs asks for more runs than the %zu given", options->records.count);
}

static Thread *boot(Preloader *preloader, bool omits_built_in, Error *error) {
    Arena *arena = &preloader->arena;
    Texts environment = texts_over(environ);
    TrainingFolders *folders = &preloader->folders;
    BootFiles files;
    if (!(folders->inputs = paths_private_folder(arena, error)) ||
        !(folders->java_home = paths_find_jdk(&environment, arena, error)) ||
        !boot_files_find(folders->java_home, NULL, arena, &files, error)) {
        return NULL;
    }
    image_close(&files.image);
    return preload_begin(preloader, files.odex_path, omits_built_in, error);
}

static PreloadList choose_classes(ClassUses *uses, uint64_t minimum_runs) {
    PreloadList list = {.replaces_built_in = uses->replaces_built_in};
    VECTOR_FOR_EACH (use, &uses->initialized) {
        if ((*use)->initialized.count >= minimum_runs) VECTOR_PUSH_IN(&uses->arena, &list.initialized, (*use)->name);
    }
    VECTOR_FOR_EACH (use, &uses->used) {
        if ((*use)->used.count >= minimum_runs && (*use)->initialized.count < minimum_runs)
            VECTOR_PUSH_IN(&uses->arena, &list.loaded, (*use)->name);
    }
    return list;
}

/* Writing */

typedef struct {
    Buffer initialized, loaded;
    size_t initialized_count, loaded_count, unsafe_count;
} Sections;

static void add_line(Sections *sections, const Candidate *candidate, Arena *arena) {
    const char *name = preload_list_name(arena, candidate->descriptor);
    if (!candidate->fault) {
        buffer_format(candidate->initializes ? &sections->initialized : &sections->loaded, "%s\n", name);
        ++*(candidate->initializes ? &sections->initialized_count : &sections->loaded_count);
    } else if (candidate->initializes && !text_after(candidate->fault, LOADING_FAULT)) {
        report("%s is unsafe to initialise: %s", name, candidate->fault);
        buffer_format(&sections->loaded, "%s  # unsafe to initialise: %s\n", name, candidate->fault);
        sections->unsafe_count++;
    } else {
        report("%s is left out: %s", name, candidate->fault);
        buffer_format(&sections->loaded, "# %s is left out: %s\n", name, candidate->fault);
    }
}

static void format_list(const ListVerdict *verdict, const PreloadList *list, const ListOptions *options, Buffer *text) {
    SCOPED_ARENA(arena);
    Sections sections = {0};
    VECTOR_FOR_EACH (descriptor, &verdict->reviewed) add_line(&sections, &(Candidate){*descriptor, true, NULL}, &arena);
    VECTOR_FOR_EACH (candidate, &verdict->candidates) add_line(&sections, candidate, &arena);
    buffer_format(
        text,
        "# For `roe zygote start --preloaded-classes`: the JDK's classes that were used in at least %lu of %zu"
        " runs.\n%s\n[initialize]\n%s\n[load]\n%s",
        options->minimum_runs, options->records.count, list->replaces_built_in ? "[replace]\n" : "",
        buffer_text(&sections.initialized), buffer_text(&sections.loaded));
    report("classes to initialise: %zu; only to load: %zu, of which %zu are unsafe to initialise",
           sections.initialized_count, sections.loaded_count + sections.unsafe_count, sections.unsafe_count);
    buffer_free(&sections.initialized);
    buffer_free(&sections.loaded);
}

/* Those that the JDK generates as it runs are nobody's to preload. */
static void report_strangers(const Texts *unknown) {
    static const char *generated[] = {"Ljdk/proxy", "Lcom/sun/proxy/", "Ljdk/internal/reflect/Generated",
                                      "Ljava/lang/invoke/"};
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(names);
    size_t count = 0;
    VECTOR_FOR_EACH (pattern, unknown) {
        if (preload_list_has(&(Texts){.items = generated, .count = COUNT_OF(generated)}, *pattern)) continue;
        if (count++ < SHOWN_STRANGER_COUNT)
            buffer_format(&names, "%s%s", count > 1 ? ", " : "", preload_list_name(&arena, *pattern));
    }
    if (count > SHOWN_STRANGER_COUNT) buffer_format(&names, " and %zu more", count - SHOWN_STRANGER_COUNT);
    text_replace_all(buffer_text(&names), '\n', ' ');
    if (count)
        report("left out, as not of the JDK: %s; `roe install --preload` preloads an app's own classes",
               buffer_text(&names));
}

/* Whoever leaves out the name after --output must not lose the record that comes next. */
static bool check_replaceable(const char *path, Error *error) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return true;
    SCOPED_ARENA(arena);
    return preload_list_read(path, &arena, &(PreloadList){0}, error) ||
           error_prefix(error, "--output replaces only a list of classes");
}

/* A regular file is replaced whole, since it may be one of the records. */
static bool write_list(const char *path, int standard_output, const Buffer *text, Error *error) {
    struct stat status;
    if (path && (lstat(path, &status) != 0 || S_ISREG(status.st_mode)))
        return file_replace(path, buffer_bytes(text), error);
    dup2(standard_output, STDOUT_FILENO);
    AUTO_CLOSE int opened =
        path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE) : dup(STDOUT_FILENO);
    return (opened >= 0 && file_write_all(opened, text->items, text->count)) ||
           error_set_errno(error, "cannot write %s", path ?: "the list");
}

bool list_command(Texts arguments, Error *error) {
    static Preloader preloader; /* these two last as long as the process */
    static ClassUses uses;
    ListOptions options;
    if (!parse_options(arguments, &uses.arena, &options, error)) return false;
    VECTOR_FOR_EACH (record, &options.records) {
        if (!class_uses_add_record(&uses, *record, error)) return false;
    }
    if (!check_replaceable(options.output, error)) return false;
    PreloadList list = choose_classes(&uses, options.minimum_runs);
    AUTO_CLOSE int standard_output = dup(STDOUT_FILENO);
    Thread *self = boot(&preloader, list.replaces_built_in, error);
    ListVerdict verdict;
    if (!self || !preload_user_list_judge(self, &list, &preloader.built_in, &uses.arena, &verdict, error)) return false;
    SCOPED_BUFFER(text);
    format_list(&verdict, &list, &options, &text);
    report_strangers(&verdict.unknown);
    return write_list(options.output, standard_output, &text, error);
}
