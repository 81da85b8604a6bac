#include "libcore/repairs.h"

#include "base/memory.h"
#include "libcore/boot/boot_layer.h"
#include "libcore/boot/image_record.h"
#include "libcore/repair_steps.h"
#include "libcore/system/platform_string.h"
#include "libcore/system/properties.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <unistd.h>

/* Where a property's value comes from. */
enum {
    FROM_PLATFORM = 1, /* libjava, once for each process */
    FROM_LAUNCH = 2,   /* each launch */
    FROM_OPTION = 4,   /* a -D option can be repaired too */
    IS_FAMILY = 8,     /* the row also covers longer names */
    IS_HIDDEN = 16,    /* only the library's saved copy of the properties has it */
};

typedef struct {
    const char *property;
    unsigned flags;
    RepairStep *step;    /* after the property has changed; or NULL */
    KnownField copy;     /* StaticProperty's; or 0 */
    const char *readers; /* the classes whose reading the step makes good, each between spaces */
} Repair;

/* The last two have a private parser of digits, whose locale nothing can see. */
#define LOCALE_READERS " java/util/Locale java/time/format/DateTimeFormatter java/time/Year java/time/YearMonth "
#define LOCALE_ROWS(name)                                                                   \
    {name, FROM_PLATFORM | FROM_OPTION, repair_locale, 0, LOCALE_READERS},                  \
        {name ".display", FROM_PLATFORM | FROM_OPTION, repair_locale, 0, LOCALE_READERS}, { \
        name ".format", FROM_PLATFORM | FROM_OPTION, repair_locale, 0, LOCALE_READERS       \
    }

#define MODULE_READERS " jdk/internal/loader/ClassLoaders jdk/internal/module/ModuleBootstrap "

/* Steps run in this order. A property with no row needs no repair, unless the image's builder saw it being read. */
static const Repair repairs[] = {
    {"sun.jnu.encoding", FROM_PLATFORM, repair_file_name_charset, 0, " sun/nio/fs/Util "},
    {"native.encoding", FROM_PLATFORM, NULL, FIELD_STATIC_PROPERTY_NATIVE_ENCODING, ""},
    {"file.encoding", FROM_PLATFORM | FROM_OPTION, repair_charsets, 0, " java/nio/charset/Charset "},
    {"sun.stdout.encoding", FROM_LAUNCH | FROM_OPTION, repair_charsets, 0, " java/lang/System "},
    {"sun.stderr.encoding", FROM_LAUNCH | FROM_OPTION, repair_charsets, 0, " java/lang/System "},
    {"os.version", FROM_PLATFORM, NULL, 0, ""},
    {"user.name", FROM_PLATFORM | FROM_OPTION, NULL, FIELD_STATIC_PROPERTY_USER_NAME, ""},
    {"user.home", FROM_PLATFORM | FROM_OPTION, NULL, FIELD_STATIC_PROPERTY_USER_HOME, ""},
    LOCALE_ROWS("user.language"),
    LOCALE_ROWS("user.script"),
    LOCALE_ROWS("user.country"),
    LOCALE_ROWS("user.variant"),
    {"user.region", FROM_OPTION, repair_locale, 0, LOCALE_READERS},
    {"user.extensions", FROM_OPTION | IS_FAMILY, repair_locale, 0, LOCALE_READERS},
    {"user.dir", FROM_LAUNCH, repair_directory, FIELD_STATIC_PROPERTY_USER_DIR,
     " java/io/UnixFileSystem sun/nio/fs/UnixFileSystemProvider "},
    {"java.io.tmpdir", FROM_LAUNCH | FROM_OPTION, NULL, FIELD_STATIC_PROPERTY_TMPDIR, ""},
    {"java.library.path", FROM_LAUNCH | FROM_OPTION, NULL, FIELD_STATIC_PROPERTY_LIBRARY_PATH, ""},
    {"java.class.path", FROM_LAUNCH | FROM_OPTION, repair_class_path, 0, " jdk/internal/loader/ClassLoaders "},
    {"sun.java.command", FROM_LAUNCH | FROM_OPTION, NULL, 0, ""},
    {"jdk.serialFilter", FROM_OPTION, NULL, FIELD_STATIC_PROPERTY_SERIAL_FILTER, ""},
    {"jdk.serialFilterFactory", FROM_OPTION, NULL, FIELD_STATIC_PROPERTY_SERIAL_FILTER_FACTORY, ""},
    {"sun.nio.MaxDirectMemorySize", FROM_OPTION | IS_HIDDEN, NULL, 0, ""},
    {"jdk.module.main", FROM_OPTION, boot_layer_fit, 0, MODULE_READERS},
    {"jdk.module.path", FROM_OPTION, boot_layer_fit, 0, MODULE_READERS},
    {"jdk.module.addmods.", FROM_OPTION | IS_FAMILY, boot_layer_fit, 0, ""},
    {"jdk.module.addreads.", FROM_OPTION | IS_FAMILY, repair_module_graph, 0, ""},
    {"jdk.module.addexports.", FROM_OPTION | IS_FAMILY, repair_module_graph, 0, ""},
    {"jdk.module.addopens.", FROM_OPTION | IS_FAMILY, repair_module_graph, 0, ""},
    /* The boot reads these in ways that the builder cannot see. */
    {"jdk.module.", IS_FAMILY, NULL, 0, ""},
    {"jdk.boot.class.path.append", 0, NULL, 0, ""},
    {"sun.nio.PageAlignDirectMemory", 0, NULL, 0, ""},
    {"sun.java.launcher.diag", 0, NULL, 0, ""},
};

/* A bit for each row whose property has changed. */
typedef uint64_t RowSet;
_Static_assert(COUNT_OF(repairs) <= 64, "a row is a bit");

static const Repair *find_repair(const char *property) {
    for (const Repair *row = repairs; row < repairs + COUNT_OF(repairs); row++) {
        size_t length = strlen(row->property);
        if (strncmp(property, row->property, length) == 0 && (!property[length] || row->flags & IS_FAMILY)) return row;
    }
    return NULL;
}

ReadVerdict repairs_judge_read(const char *property, const char *reader) {
    const Repair *row = find_repair(property);
    if (!row) return READ_CONSUMES;
    AUTO_FREE char *word = memory_format(" %s ", reader);
    if (strstr(row->readers, word) || (row->copy && text_equals(reader, "jdk/internal/util/StaticProperty"))) {
        return READ_IS_REPAIRED;
    }
    return row->flags & (FROM_PLATFORM | FROM_LAUNCH) ? READ_IS_REFUSED : READ_CONSUMES;
}

/* Properties */

static Object *saved_properties(void) {
    return object_get_object(known_statics(CLASS_LIBRARY_VM), FIELD_LIBRARY_VM_SAVED_PROPERTIES);
}

static Object *system_properties(void) {
    return object_get_object(known_statics(CLASS_SYSTEM), FIELD_SYSTEM_PROPERTIES);
}

static bool is_same_string(const Object *first, const Object *second) {
    if (!first || !second) return first == second;
    SCOPED_ARENA(arena);
    return text_equals(string_to_utf8(&arena, first), string_to_utf8(&arena, second));
}

/* A null value removes the property. */
static bool change_property(Thread *self, const char *name, const Object *string, RowSet *changed) {
    HANDLE_SCOPE(self);
    Handle value = handle_new(self, string);
    const Repair *row = find_repair(name);
    Handle key = handle_new(self, row ? string_share_utf8(self, name) : platform_string_new(self, name));
    if (!handle_get(key)) return false;
    Value old = invoke(self, METHOD_HASH_MAP_GET, saved_properties(), handle_get(key));
    if (exception_is_pending(self)) return false;
    if (is_same_string(value_as_object(old), handle_get(value))) return true;

    invoke(self, string ? METHOD_HASH_MAP_PUT : METHOD_HASH_MAP_REMOVE, saved_properties(), handle_get(key),
           handle_get(value));
    if (!exception_is_pending(self) && !(row && row->flags & IS_HIDDEN)) {
        invoke(self, string ? METHOD_PROPERTIES_PUT : METHOD_PROPERTIES_REMOVE, system_properties(), handle_get(key),
               handle_get(value));
    }
    if (row && row->copy) object_set_object(known_statics(CLASS_STATIC_PROPERTY), row->copy, handle_get(value));
    if (row) *changed |= (RowSet)1 << (row - repairs);
    return !exception_is_pending(self);
}

static bool change_to_text(Thread *self, const char *name, const char *text, RowSet *changed) {
    const Object *string = text ? platform_string_new(self, text) : NULL;
    return !exception_is_pending(self) && change_property(self, name, string, changed);
}

static bool run_steps(Thread *self, RowSet changed) {
    RepairStep *last = NULL; /* rows that share a step are together */
    for (; changed; changed &= changed - 1) {
        RepairStep *step = repairs[__builtin_ctzll(changed)].step;
        if (!step || step == last) continue;
        if (!step(self)) return false;
        last = step;
    }
    return true;
}

bool repairs_fit_platform(Thread *self, const char *java_home) {
    SCOPED_ARENA(arena);
    HANDLE_SCOPE(self);
    properties_set_for_boot(properties_compute(&arena, java_home, NULL));
    Handle fresh = handle_new(self, value_as_object(invoke(self, METHOD_SYSTEM_PROPS_READ)));
    RowSet changed = 0;
    for (const Repair *row = repairs; row < repairs + COUNT_OF(repairs) && !exception_is_pending(self); row++) {
        Object *key = row->flags & FROM_PLATFORM ? string_share_utf8(self, row->property) : NULL;
        if (!key) continue;
        Object *value = value_as_object(invoke(self, METHOD_HASH_MAP_GET, handle_get(fresh), key));
        if (exception_is_pending(self) || !change_property(self, row->property, value, &changed)) return false;
    }
    return !exception_is_pending(self) && run_steps(self, changed);
}

/* The app */

/* Scripts and build tools often spell out what a boot would have found, or done, without the option. */
static bool restates_default(Thread *self, const JavaProperty *option, const Repair *row) {
    if (text_equals(option->name, "java.security.manager")) return text_equals(option->value, "allow");
    if (text_equals(option->name, "user.dir")) {
        AUTO_FREE char *directory = getcwd(NULL, 0);
        return directory && text_equals(option->value, directory);
    }
    if (row && row->flags & FROM_OPTION) return false;
    SCOPED_ARENA(arena);
    const char *usual = string_to_utf8(&arena, saved_property(self, option->name));
    return usual && platform_text_is_ascii(usual) && text_equals(option->value, usual);
}

static bool can_repair_option(Thread *self, const JavaProperty *option) {
    const Repair *row = find_repair(option->name);
    if (restates_default(self, option, row)) return true;
    if (exception_is_pending(self) || image_consumed_property(VM->image, option->name)) return false;
    if (row && !(row->flags & FROM_OPTION)) return false;
    /* The boot may overrule an option that names one of its own properties, and a part of the locale that is given
     * hides the platform's variations of that part. */
    SCOPED_ARENA(arena);
    const char *rival = !row                         ? option->name
                        : row->step == repair_locale ? arena_format(&arena, "%s.format", option->name)
                                                     : NULL;
    return !rival || (!saved_property(self, rival) && !exception_is_pending(self));
}

static bool is_given(const AppRequest *request, const char *name) {
    return java_options_find_property(request->options, name) != NULL;
}

/* libjava gives a terminal the platform's charset, whatever the default is. */
static bool change_stream_charset(Thread *self, const AppRequest *request, const char *name, int descriptor,
                                  RowSet *changed) {
    if (is_given(request, name)) return true;
    const Object *charset =
        object_get_object(known_statics(CLASS_STATIC_PROPERTY), FIELD_STATIC_PROPERTY_NATIVE_ENCODING);
    return change_property(self, name, isatty(descriptor) ? charset : NULL, changed);
}

static bool change_launch_properties(Thread *self, const char *java_home, const AppRequest *request, RowSet *changed) {
    SCOPED_ARENA(arena);
    AUTO_FREE char *directory = getcwd(NULL, 0);
    if (!directory || !change_to_text(self, "user.dir", directory, changed)) return false;
    if (request->temporary_folder && !is_given(request, "java.io.tmpdir") &&
        !change_to_text(self, "java.io.tmpdir", request->temporary_folder, changed)) {
        return false;
    }
    PropertyList list = properties_compute(&arena, java_home, request->options);
    VECTOR_FOR_EACH (property, &list) {
        bool is_constant = !find_repair(property->name) && !property->is_given;
        if (!is_constant && !change_to_text(self, property->name, property->value, changed)) return false;
    }
    return change_stream_charset(self, request, "sun.stdout.encoding", STDOUT_FILENO, changed) &&
           change_stream_charset(self, request, "sun.stderr.encoding", STDERR_FILENO, changed);
}

static bool fit_process(Thread *self, const char *java_home, const AppRequest *request, RowSet changed) {
    repair_standard_descriptors();
    return change_launch_properties(self, java_home, request, &changed) && run_steps(self, changed) &&
           repair_direct_memory(request->options);
}

bool repairs_fit_launch(Thread *self, const char *java_home, const AppRequest *request) {
    return fit_process(self, java_home, request, 0);
}

bool repairs_fit_app(Thread *self, const char *java_home, const AppRequest *request) {
    const JavaOptions *options = request->options;
    VECTOR_FOR_EACH (option, &options->properties) {
        if (!can_repair_option(self, option)) return false;
    }
    /* Even a class path that reads the same may be relative to another directory. */
    RowSet changed = (RowSet)1 << (find_repair("java.class.path") - repairs);
    return repair_assertions(self, options) && fit_process(self, java_home, request, changed);
}
