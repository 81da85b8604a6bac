#include "libcore/odex/check.h"

#include "cache/app_progress.h"
#include "cache/class_path_table.h"
#include "classfile/jar.h"
#include "classfile/translate.h"
#include "dex/descriptor.h"
#include "libcore/class_path/source_program.h"
#include "libcore/odex/optimization.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"

enum { TRANSLATING_PERCENT = 40, OPTIMIZING_PERCENT = 45, READING_PERCENT = 15 };

typedef struct {
    Thread *self;
    const AppInput *inputs;
    size_t count, entry_count, class_file_count;
    Odex odex;
    Arena arena;
    const char *manifest_main; /* of the first input */
    Error *error;
} Check;

static const char *file_name(const AppInput *input) {
    return basename(input->path);
}

static bool is_archive(const AppInput *input) {
    return (input->mark == PLACE_GIVEN_FILE || input->mark == PLACE_LINKED_FILE) &&
           !dex_file_has_magic(input->contents) && !text_ends_with(input->path, ".dex");
}

/* The class library reads an entry of any size. */
static bool is_beyond_us(const JarEntry *entry) {
    return entry && entry->size_bytes > JAR_ENTRY_LIMIT_BYTES;
}

static bool survey_archive(Check *check, const AppInput *input) {
    SCOPED_JAR(jar);
    if (!jar_open(input->contents, &jar, check->error) && !is_beyond_us(jar_find(&jar, "META-INF/MANIFEST.MF")))
        return error_prefix(check->error, "%s", file_name(input));
    if (!jar_check_unpacked_size(&jar, check->error)) return error_prefix(check->error, "%s", file_name(input));
    check->entry_count += jar.entries.count;
    VECTOR_FOR_EACH (entry, &jar.entries) check->class_file_count += text_ends_with((*entry)->name, ".class");
    if (input == check->inputs && jar.manifest.main_class)
        check->manifest_main = arena_format(&check->arena, "%s", jar.manifest.main_class);
    return true;
}

static bool is_translated(Check *check, const char *entry_name) {
    int length = (int)(strlen(entry_name) - strlen(".class"));
    OdexClass found;
    return odex_find_class(&check->odex, arena_format(&check->arena, "L%.*s;", length, entry_name), &found) &&
           !(found.flags & ODEX_CLASS_EXCLUDED);
}

/* Reading checks the entry's CRC. A class file for a later Java may well be one that is never loaded. */
static bool check_entry(Check *check, Jar *jar, const JarEntry *entry) {
    SCOPED_BUFFER(contents);
    SCOPED_BUFFER(dex);
    const char *name = basename(entry->name);
    if (is_beyond_us(entry)) return true;
    if (!jar_read(jar, entry, &contents, check->error)) return false;
    if (!text_ends_with(name, ".class") || text_equals(name, "module-info.class") || text_after(name, "._") ||
        is_translated(check, entry->name) ||
        translate_class(buffer_bytes(&contents), &(TranslateOptions){0}, &dex, check->error)) {
        return true;
    }
    return check->error->kind != ERROR_FORMAT || error_prefix(check->error, "%s is damaged", entry->name);
}

static bool check_archive(Check *check, const AppInput *input) {
    SCOPED_JAR(jar);
    if (!jar_open(input->contents, &jar, check->error)) return true; /* survey_archive has judged that */
    VECTOR_FOR_EACH (entry, &jar.entries) {
        app_progress_step();
        if (!check_entry(check, &jar, *entry)) return error_prefix(check->error, "%s", file_name(input));
    }
    return true;
}

static bool check_places(const Check *check) {
    const ClassPathTable *table = class_path_table(&check->odex);
    for (const Place *place = table->places; place < table->places + table->count; place++) {
        if (place->kind != PLACE_BROKEN) continue;
        return error_set(check->error, "%s: %s", basename(class_path_text(table, place->path)),
                         class_path_text(table, place->problem));
    }
    return true;
}

static Class *link_class(Check *check, const char *descriptor) {
    Class *class = class_find_without_loader(check->self, VM->app_loader, descriptor);
    return class && class_link(check->self, class) ? class : NULL;
}

static bool check_class(Check *check, const char *descriptor) {
    if (link_class(check, descriptor) || !exception_is_pending(check->self)) return true;
    exception_to_error(check->self, check->error);
    const char *message = check->error->message;
    if (!text_after(message, "java.lang.VerifyError") && !text_after(message, "java.lang.ClassFormatError"))
        return true;
    return error_prefix(check->error, "%s fails verification", descriptor_to_class_name(&check->arena, descriptor));
}

static bool check_classes(Check *check) {
    for (uint32_t i = 0; i < check->odex.dex_count; i++) {
        OdexDex dex;
        odex_dex(&check->odex, i, &dex);
        for (uint32_t j = 0; j < dex.file.class_def_count; j++) {
            if (dex.class_flags[j] & ODEX_CLASS_VERIFIED) continue;
            if (!check_class(check, dex_class_descriptor(&dex.file, &dex.file.class_defs[j]))) return false;
        }
    }
    return true;
}

static bool leaves_classes_to_library(const Check *check) {
    const ClassPathTable *table = class_path_table(&check->odex);
    bool leaves_some = table->has_signed_jar;
    for (uint32_t i = 0; i < table->count; i++) leaves_some |= table->places[i].kind != PLACE_CLASSES;
    return leaves_some;
}

static bool check_main(Check *check, const char *name) {
    const ClassPathTable *table = class_path_table(&check->odex);
    if (text_equals(name, CHECK_NO_MAIN) || leaves_classes_to_library(check)) return true;
    if (text_equals(name, CHECK_OWN_MAIN)) {
        name = check->manifest_main ? check->manifest_main : class_path_text(table, table->places[0].main_class);
        if (!name && table->places[0].has_activity)
            return error_set(check->error, "%s " NEEDS_ANDROID_UI, file_name(check->inputs));
        if (!name)
            return error_set(check->error, "%s names no main class: give -cp PATH MAIN", file_name(check->inputs));
    }
    const char *descriptor = descriptor_from_class_name(&check->arena, name);
    if (descriptor[0] != 'L' || !descriptor_is_field_type(descriptor))
        return error_set(check->error, "%s is not the name of a class", name);
    OdexClass found;
    bool is_its_own = odex_find_class(&check->odex, descriptor, &found);
    if (is_its_own && found.flags & ODEX_CLASS_EXCLUDED)
        return error_set(check->error, "its main class %s is misplaced, or compiled for a Java later than 17", name);
    Class *class = link_class(check, descriptor);
    if (!class && !is_its_own) return error_set(check->error, "its main class %s is not on its class path", name);
    if (!class) {
        exception_to_error(check->self, check->error);
        return error_prefix(check->error, "its main class %s cannot be loaded", name);
    }
    const Method *main = class_find_method(class, "main", "([Ljava/lang/String;)V");
    return (main && method_is_static(main) && main->access_flags & ACC_PUBLIC) ||
           error_set(check->error, "%s has no method public static void main(String[])", name);
}

static bool make(Check *check, const char *main, Buffer *output) {
    const AppInput *end = check->inputs + check->count;
    for (const AppInput *input = check->inputs; input < end; input++) {
        if (is_archive(input) && !survey_archive(check, input)) return false;
        if (input->mark == PLACE_SOURCE_FILE && !source_program_check(input->contents, check->error)) return false;
    }
    app_progress_begin(TRANSLATING_PERCENT, check->class_file_count);
    if (!app_odex_translate(check->inputs, check->count, TRANSLATE_ALL, output, check->error) ||
        !odex_open(buffer_bytes(output), &check->odex, check->error) || !check_places(check)) {
        return false;
    }
    app_progress_begin(READING_PERCENT, check->entry_count);
    for (const AppInput *input = check->inputs; input < end; input++) {
        if (is_archive(input) && !check_archive(check, input)) return false;
    }
    size_t class_count = 0;
    for (uint32_t i = 0; i < check->odex.dex_count; i++) {
        OdexDex dex;
        odex_dex(&check->odex, i, &dex);
        class_count += dex.file.class_def_count;
    }
    app_progress_begin(OPTIMIZING_PERCENT, class_count);
    app_odex_optimize(check->self, &check->odex);
    if (!check_classes(check) || !check_main(check, main)) return false;
    odex_seal(&check->odex);
    return true;
}

bool app_odex_make_checked(Thread *self, const AppInput *inputs, size_t count, const char *main, Buffer *output,
                           Error *error) {
    Check check = {.self = self, .inputs = inputs, .count = count, .error = error};
    bool is_made = make(&check, main, output);
    arena_free(&check.arena);
    return is_made;
}
