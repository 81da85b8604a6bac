#include "libcore/repair_steps.h"

#include "base/memory.h"
#include "libcore/boot/image_record.h"
#include "libcore/class_path/class_path_links.h"
#include "libcore/system/platform_string.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <fcntl.h>
#include <unistd.h>

Object *saved_property(Thread *self, const char *name) {
    Object *key = platform_string_new(self, name);
    Object *saved = object_get_object(known_statics(CLASS_LIBRARY_VM), FIELD_LIBRARY_VM_SAVED_PROPERTIES);
    return key ? value_as_object(invoke(self, METHOD_HASH_MAP_GET, saved, key)) : NULL;
}

/* Stores what a call returned, unless it threw. */
static bool set_static(Thread *self, KnownClass class, KnownField field, Value value) {
    if (exception_is_pending(self)) return false;
    object_set_object(known_statics(class), field, value_as_object(value));
    return true;
}

/* Charsets and standard streams */

bool repair_file_name_charset(Thread *self) {
    Object *name = saved_property(self, "sun.jnu.encoding");
    return name &&
           set_static(self, CLASS_NIO_UTIL, FIELD_NIO_UTIL_CHARSET, invoke(self, METHOD_CHARSET_FOR_NAME, name));
}

typedef struct {
    const char *property;
    KnownField descriptor, stream;
    char *charset; /* that the stream was last made with; NULL for the image's */
} OutputStream;

static OutputStream output_streams[] = {
    {"sun.stdout.encoding", FIELD_FILE_DESCRIPTOR_OUT, FIELD_SYSTEM_OUT, NULL},
    {"sun.stderr.encoding", FIELD_FILE_DESCRIPTOR_ERR, FIELD_SYSTEM_ERR, NULL},
};

static bool repair_stream(Thread *self, OutputStream *output) {
    SCOPED_ARENA(arena);
    Object *own_charset = saved_property(self, output->property);
    /* A stream that uses the default charset settles it, before the app can change the property. */
    if (!own_charset && !exception_is_pending(self)) invoke(self, METHOD_CHARSET_GET_DEFAULT);
    if (exception_is_pending(self)) return false;
    Object *name = own_charset ? own_charset : saved_property(self, "file.encoding");
    if (!name) return false;
    const char *charset = string_to_utf8(&arena, name);
    const char *known = output->charset || !VM->image ? output->charset : VM->image->charset;
    if (known && text_equals(charset, known)) return true;
    free(output->charset);
    output->charset = memory_format("%s", charset);

    Object *descriptor = object_get_object(known_statics(CLASS_FILE_DESCRIPTOR), output->descriptor);
    Object *file = object_get_object(descriptor, FIELD_FILE_DESCRIPTOR_OWNER);
    return set_static(self, CLASS_SYSTEM, output->stream,
                      invoke(self, METHOD_SYSTEM_NEW_PRINT_STREAM, file, own_charset));
}

bool repair_charsets(Thread *self) {
    object_set_object(known_statics(CLASS_CHARSET), FIELD_CHARSET_DEFAULT, NULL);
    if (!repair_stream(self, &output_streams[0]) || !repair_stream(self, &output_streams[1])) return false;
    Object *system = known_statics(CLASS_SYSTEM);
    object_set_object(system, FIELD_SYSTEM_INITIAL_ERR, object_get_object(system, FIELD_SYSTEM_ERR));
    return true;
}

void repair_standard_descriptors(void) {
    static const KnownField fields[] = {FIELD_FILE_DESCRIPTOR_IN, FIELD_FILE_DESCRIPTOR_OUT, FIELD_FILE_DESCRIPTOR_ERR};
    for (int number = 0; number < (int)COUNT_OF(fields); number++) {
        int flags = fcntl(number, F_GETFL);
        Object *descriptor = object_get_object(known_statics(CLASS_FILE_DESCRIPTOR), fields[number]);
        OBJECT_FIELD(bool, descriptor, FIELD_FILE_DESCRIPTOR_APPENDS) = flags >= 0 && flags & O_APPEND;
    }
}

/* The locale */

bool repair_locale(Thread *self) {
    if (!set_static(self, CLASS_LOCALE, FIELD_LOCALE_DEFAULT, invoke(self, METHOD_LOCALE_READ_DEFAULT))) return false;
    object_set_object(known_statics(CLASS_LOCALE), FIELD_LOCALE_FORMAT_DEFAULT, NULL);
    Value for_formats = invoke(self, METHOD_LOCALE_GET_FORMAT_DEFAULT);
    if (exception_is_pending(self)) return false;
    VECTOR_FOR_EACH (slot, &VM->image->default_locales) barrier_store(*slot, for_formats.as_ref);
    /* As after a boot, these two are worked out when they are first wanted. */
    object_set_object(known_statics(CLASS_LOCALE), FIELD_LOCALE_FORMAT_DEFAULT, NULL);
    object_set_object(known_statics(CLASS_LOCALE), FIELD_LOCALE_DISPLAY_DEFAULT, NULL);
    return true;
}

/* Directory and class path */

/* A name that the charset cannot hold does not survive being decoded and encoded. */
static bool is_working_directory(const Object *bytes) {
    AUTO_FREE char *directory = getcwd(NULL, 0);
    return directory && strlen(directory) == (size_t)array_length(bytes) &&
           memcmp(directory, ARRAY_ELEMENTS(char, bytes), strlen(directory)) == 0;
}

bool repair_directory(Thread *self) {
    HANDLE_SCOPE(self);
    Object *directory = object_get_object(known_statics(CLASS_STATIC_PROPERTY), FIELD_STATIC_PROPERTY_USER_DIR);
    object_set_object(object_get_object(known_statics(CLASS_IO_FILE), FIELD_IO_FILE_SYSTEM),
                      FIELD_IO_FILE_SYSTEM_DIRECTORY, directory);
    Handle bytes = handle_new(self, value_as_object(invoke(self, METHOD_NIO_UTIL_TO_BYTES, directory)));
    if (exception_is_pending(self)) return false;
    Object *file_system = value_as_object(invoke(self, METHOD_NIO_DEFAULTS_FILE_SYSTEM));
    if (exception_is_pending(self)) return false;
    object_set_object(file_system, FIELD_NIO_FILE_SYSTEM_DIRECTORY, handle_get(bytes));
    OBJECT_FIELD(bool, file_system, FIELD_NIO_FILE_SYSTEM_RESOLVES_PATHS) = !is_working_directory(handle_get(bytes));
    return true;
}

/* The class library judges what is missing, and how the charset spells other names. */
static Object *make_search_path(Thread *self, Object *text) {
    SCOPED_ARENA(arena);
    const char *elements = string_to_utf8(&arena, text);
    Texts paths = elements && platform_text_is_ascii(elements) ? class_path_links_follow(elements, &arena) : (Texts){0};
    if (!paths.count) return invoke_constructor(self, known_method(METHOD_URL_CLASS_PATH_PARSE), text, false);
    Object *array = platform_string_array_new(self, paths.items, paths.count);
    return array ? value_as_object(invoke(self, METHOD_CLASS_PATH_URLS_GATHER, array)) : NULL;
}

bool repair_class_path(Thread *self) {
    Object *text = saved_property(self, "java.class.path");
    if (!text) return false;
    /* An empty class path is the working directory, unless the app is a module. */
    if (!string_length(text))
        text = saved_property(self, "jdk.module.main") ? NULL : saved_property(self, "java.class.path");
    if (exception_is_pending(self)) return false;
    Object *path = make_search_path(self, text);
    if (path) object_set_object(loader_object(VM->app_loader), FIELD_APP_CLASS_LOADER_CLASS_PATH, path);
    return path != NULL;
}

/* Modules */

static bool update_boot_layer(Thread *self, KnownMethod method) {
    invoke(self, method, object_get_object(known_statics(CLASS_SYSTEM), FIELD_SYSTEM_BOOT_LAYER));
    return !exception_is_pending(self);
}

bool repair_module_graph(Thread *self) {
    return update_boot_layer(self, METHOD_MODULE_BOOTSTRAP_ADD_READS) &&
           update_boot_layer(self, METHOD_MODULE_BOOTSTRAP_ADD_EXPORTS);
}

/* Options that are no properties */

bool repair_assertions(Thread *self, const JavaOptions *options) {
    const struct ImageRecord *record = VM->image;
    size_t count = options->assertions ? record->first_boot_switch : 0;
    if (options->system_assertions || options->assertion_rules.count) count = record->assertion_switches.count;
    for (size_t i = 0; i < count; i++) {
        const AssertionSwitch *entry = &record->assertion_switches.items[i];
        bool is_wanted = invoke(self, METHOD_CLASS_WANTS_ASSERTIONS, class_mirror(entry->outermost)).as_int;
        if (exception_is_pending(self)) return false;
        if (is_wanted) field_set(entry->is_disabled, NULL, value_int(false));
    }
    return true;
}

bool repair_direct_memory(const JavaOptions *options) {
    const char *given = java_options_find_property(options, "sun.nio.MaxDirectMemorySize");
    uint64_t limit_bytes = heap_statistics().maximum_bytes;
    if (given && (given[strspn(given, "0123456789")] || !option_parse_size(given, &limit_bytes))) return false;
    OBJECT_FIELD(int64_t, known_statics(CLASS_LIBRARY_VM), FIELD_LIBRARY_VM_DIRECT_MEMORY) = (int64_t)limit_bytes;
    return true;
}
