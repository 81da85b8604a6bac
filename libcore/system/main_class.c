/* sun.launcher.LauncherHelper knows every mode and every message, but takes milliseconds. So a named class that is in
 * order is found here, and anything else is left to it. */
#include "libcore/system/main_class.h"

#include "base/file.h"
#include "cache/class_path_table.h"
#include "classfile/jar.h"
#include "dex/descriptor.h"
#include "libcore/class_path/class_path.h"
#include "libcore/class_path/source_program.h"
#include "libcore/system/by_name.h"
#include "libcore/system/platform_string.h"
#include "libcore/system/process.h"
#include "libcore/system/properties.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { HELPER_CLASS = 1, HELPER_JAR, HELPER_MODULE, HELPER_SOURCE } HelperMode;

static Method *find_main(const Class *class) {
    Method *method = class_find_method(class, "main", "([Ljava/lang/String;)V");
    return method && method_is_static(method) && method->access_flags & ACC_PUBLIC ? method : NULL;
}

static Method *find_with_helper(Thread *self, HelperMode mode, const char *what) {
    Method *check = boot_method_named(self, "Lsun/launcher/LauncherHelper;", "checkAndLoadMain",
                                      "(ZILjava/lang/String;)Ljava/lang/Class;");
    Object *name = check ? platform_string_new(self, what) : NULL;
    Object *mirror = name ? value_as_object(invoke_method(self, check, true, mode, name)) : NULL;
    if (!mirror) return NULL;
    Method *method = find_main(class_of_mirror(mirror));
    if (!method) throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "main");
    return method;
}

static Method *find_quickly(Thread *self, const char *name) {
    SCOPED_ARENA(arena);
    const char *descriptor = descriptor_from_class_name(&arena, name);
    if (platform_text_is_ascii(name) && descriptor[0] == 'L' && descriptor_is_field_type(descriptor)) {
        Object *loader =
            object_get_object(class_mirror(known_class(CLASS_CLASS_LOADER)), FIELD_CLASS_LOADER_SYSTEM_LOADER);
        Class *class = class_load(self, loader_of_object(loader), descriptor);
        Method *method = class && class_link(self, class) ? find_main(class) : NULL;
        if (method) return method;
        exception_take(self);
    }
    return NULL;
}

static Method *find_in_class(Thread *self, const char *name) {
    Method *method = find_quickly(self, name);
    return method ? method : find_with_helper(self, HELPER_CLASS, name);
}

static NO_RETURN void refuse_jar(const char *reason, const char *path) {
    fprintf(stderr, "Error: %s jarfile %s\n", reason, path);
    process_exit(EXIT_FAILURE);
}

static void check_jar(const char *path) {
    if (access(path, R_OK) != 0) refuse_jar("Unable to access", path);
    SCOPED_BUFFER(contents);
    SCOPED_JAR(jar);
    Error error;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !file_read(path, &contents, &error)) {
        refuse_jar("Invalid or corrupt", path);
    }
    /* An archive that we cannot read may yet be one that the class library can. */
    Bytes bytes = buffer_bytes(&contents);
    if (jar_open(bytes, &jar, &error) ? !jar.manifest_text.bytes : !zip_has_end_record(bytes)) {
        refuse_jar("Invalid or corrupt", path);
    }
}

static Method *find_in_jar(Thread *self, const char *path) {
    Method *method = class_path_main_class() ? find_quickly(self, class_path_main_class()) : NULL;
    if (method) return method;
    if (!class_path_has_manifest()) check_jar(path);
    return find_with_helper(self, HELPER_JAR, path);
}

static Method *find_in_source(Thread *self, const char *path) {
    Method *method = source_program_load(self, path, class_path_compiled_source());
    return method ? method : find_with_helper(self, HELPER_SOURCE, SOURCE_LAUNCHER);
}

Method *main_method_find(Thread *self, const JavaOptions *options) {
    SCOPED_ARENA(arena);
    const char *file = basename(options->app);
    switch (options->app_kind) {
    case JAVA_APP_MAIN_CLASS: return find_in_class(self, options->app);
    case JAVA_APP_CLASS_FILE:
        return find_in_class(self, arena_copy_text(&arena, file, strlen(file) - strlen(".class")));
    case JAVA_APP_JAR: return find_in_jar(self, options->app);
    case JAVA_APP_MODULE: return find_with_helper(self, HELPER_MODULE, options->app);
    case JAVA_APP_SOURCE: return find_in_source(self, options->app);
    case JAVA_APP_DEX:
        if (class_path_main_class()) return find_in_class(self, class_path_main_class());
        if (!class_path_has_activity()) break;
        report("%s " NEEDS_ANDROID_UI, options->app);
        process_exit(EXIT_FAILURE);
    case JAVA_APP_NONE: break;
    }
    report("%s has no main class, or more than one: run it as -cp %s MAIN", options->app, options->app);
    process_exit(EXIT_FAILURE);
}
