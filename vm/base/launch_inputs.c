#include "base/launch_inputs.h"

#include "base/file.h"

bool launch_inputs_have(const JavaOptions *options, const struct stat *file) {
    if (!S_ISREG(file->st_mode)) return false;
    bool app_is_file = options->app_kind != JAVA_APP_MAIN_CLASS && options->app_kind != JAVA_APP_MODULE;
    bool is_input = app_is_file && file_is_at(options->app, file);
    VECTOR_FOR_EACH (path, &options->argument_files) is_input |= file_is_at(*path, file);
    /* A parse that has failed leaves only the text. */
    SCOPED_ARENA(arena);
    Texts class_path = options->class_path;
    if (!class_path.count && options->class_path_text) texts_split(&class_path, &arena, options->class_path_text, ':');
    VECTOR_FOR_EACH (path, &class_path) is_input |= file_is_at(*path, file);
    VECTOR_FOR_EACH (path, &options->module_path) is_input |= file_is_at(*path, file);
    VECTOR_FOR_EACH (place, &options->boot_places) is_input |= file_is_at(place->path, file);
    return is_input;
}

bool launch_inputs_spare(const JavaOptions *options, const char *what, const char *path, Error *error) {
    struct stat file;
    return !path || stat(path, &file) != 0 || !launch_inputs_have(options, &file) ||
           error_set(error, NAMED_TWICE_FORMAT, what, path);
}
