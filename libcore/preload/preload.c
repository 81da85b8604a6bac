#include "libcore/preload/preload.h"

#include "gc/slots.h"
#include "jni/references.h"
#include "libcore/boot/boot.h"
#include "libcore/boot/boot_code.h"
#include "libcore/boot/image_record.h"
#include "libcore/boot/kept_statics.h"
#include "libcore/boot/late_properties.h"
#include "libcore/class_path/class_path_packages.h"
#include "libcore/launch_trace.h"
#include "libcore/preload/preload_audit.h"
#include "libcore/preload/preload_loading.h"
#include "libcore/preload/preload_reset.h"
#include "libcore/preload/preload_user_list.h"
#include "libcore/repair_steps.h"
#include "libcore/repairs.h"
#include "libcore/system/by_name.h"
#include "libcore/system/platform_string.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/string.h"

#include <fcntl.h>
#include <unistd.h>

typedef VECTOR(Class *) Classes;

static void add_class(Class *class, void *classes) {
    VECTOR_PUSH((Classes *)classes, class);
}

/* The boot loader's come last. */
static Classes jdk_classes(void) {
    Classes classes = {0};
    loader_for_each_class(VM->app_loader, add_class, &classes);
    loader_for_each_class(VM->platform_loader, add_class, &classes);
    size_t count = 0;
    VECTOR_FOR_EACH (class, &classes) {
        if ((*class)->loader != VM->boot_loader) classes.items[count++] = *class;
    }
    classes.count = count;
    loader_for_each_class(VM->boot_loader, add_class, &classes);
    return classes;
}

/* Running Java */

/* With a terminal for output, the class library would set up the standard streams for one. */
static bool boot_without_terminal(Thread *self, const char *java_home, Error *error) {
    int messages = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (messages < 0 || nowhere < 0) return error_set_errno(error, "cannot set standard error aside");
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
    bool is_booted = boot_from_nothing(self, java_home, NULL, error);
    dup2(messages, STDERR_FILENO);
    close(messages);
    return is_booted;
}

static bool call_static(Thread *self, const char *class_descriptor, const char *name) {
    Method *method = boot_method_named(self, class_descriptor, name, "()V");
    if (method) invoke_method(self, method);
    return !exception_is_pending(self);
}

/* The warm-up has a loader of its own, which no app can reach. Reading its jar is part of the exercise. */
static Object *open_warm_up(Thread *self, const char *inputs) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Method *make =
        boot_method_named(self, "Ljava/net/URLClassLoader;", "<init>", "([Ljava/net/URL;Ljava/lang/ClassLoader;)V");
    Handle urls = handle_new(self, make ? array_new_of(self, known_class(CLASS_URL), 1) : NULL);
    Object *path = handle_get(urls) ? string_from_utf8(self, arena_format(&arena, "%s/warm-up.jar", inputs)) : NULL;
    Object *url = path ? value_as_object(invoke(self, METHOD_URL_CLASS_PATH_TO_FILE_URL, path)) : NULL;
    if (exception_is_pending(self)) return NULL;
    array_set_object(handle_get(urls), 0, url);
    return invoke_constructor(self, make, handle_get(urls), NULL);
}

static bool warm_up(Thread *self, const char *inputs) {
    Object *loader = open_warm_up(self, inputs);
    if (!loader) return false;
    group_publish(VM->boot_loader->group, &VM->image->warm_up, loader);
    const Class *class = class_load(self, loader_of_object(loader), "LWarmUp;");
    if (class) invoke_method(self, class_find_method(class, "run", "()V"));
    return !exception_is_pending(self);
}

/* Looking one up drops the entries of those that have died, which would otherwise fall to each app's first lookup. */
static bool expunge_method_types(Thread *self) {
    Method *find = boot_method_named(self, "Ljava/lang/invoke/MethodType;", "methodType",
                                     "(Ljava/lang/Class;)Ljava/lang/invoke/MethodType;");
    if (find) invoke_method(self, find, class_mirror(known_class(CLASS_OBJECT)));
    return !exception_is_pending(self);
}

/* Frees the main thread's native buffers, and does what the reference handler would have done by now. */
static bool tidy_up(Thread *self) {
    if (!call_static(self, "Ljdk/internal/misc/TerminatingThreadLocal;", "threadTerminated")) return false;
    Field *locals = class_find_field(known_class(CLASS_THREAD), "threadLocals", NULL);
    field_set(locals, ref_decode(self->peer), NO_VALUE);
    for (collect_garbage(self); VM->pending_references; collect_garbage(self)) {
        if (!call_static(self, "Ljava/lang/ref/Reference;", "processPendingReferences") || !expunge_method_types(self))
            return false;
    }
    return true;
}

static bool follow_built_in_list(Thread *self, const PreloadList *list, const TrainingFolders *folders) {
    return kept_statics_take(self, folders->java_home) && preload_list_load(self, &list->initialized, true) &&
           warm_up(self, folders->inputs) && preload_list_load(self, &list->loaded, false);
}

static bool finish_java(Thread *self, Preloader *preloader, bool trains, ProfiledMethods *ran, Error *error) {
    preload_reset(&preloader->built_in.reset); /* the training should find them as an app does */
    if (!(trains ? boot_training_run(self, &preloader->folders, &preloader->arena, ran, error)
                 : boot_training_rehearse(self, preloader->folders.java_home, error))) {
        return false;
    }
    boot_code_link(self, *ran);
    return tidy_up(self) || exception_to_error(self, error);
}

/* What the repairs and the template need to know */

static void record_assertion_switch(const Class *class) {
    Field *is_disabled = class_find_declared_field(class, "$assertionsDisabled", "Z");
    if (!is_disabled) return;
    is_disabled->is_set_at_launch = true;
    SCOPED_ARENA(arena);
    int length = (int)strcspn(class->descriptor, "$;");
    const Class *outermost = loader_find_class(class->loader, arena_format(&arena, "%.*s;", length, class->descriptor));
    struct ImageRecord *record = VM->image;
    VECTOR_PUSH_IN(&record->arena, &record->assertion_switches,
                   (AssertionSwitch){is_disabled, outermost ? outermost : class});
    if (class->loader != VM->boot_loader) record->first_boot_switch = record->assertion_switches.count;
}

static void record_class(const Class *class) {
    /* File channels cannot be initialised ahead, but their library is one of the image's. */
    bool is_bound_ahead = class_is_initialized(class) || text_after(class->descriptor, "Lsun/nio/");
    if (class_is_initialized(class)) record_assertion_switch(class);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (method->kind == METHOD_IS_JNI && is_bound_ahead)
            VECTOR_PUSH_IN(&VM->image->arena, &VM->image->jni_methods, method);
    }
}

/* DateTimeFormatter's constants hold the default locale. The heap is frozen, so their addresses stay. */
static void record_default_locales(void) {
    const Class *class = loader_find_class(VM->boot_loader, "Ljava/time/format/DateTimeFormatter;");
    if (!class || !class_is_initialized(class)) return;
    const Field *locale = class_find_field(class, "locale", NULL);
    for (const Field *field = class->fields; field_is_static(field); field++) {
        if (!text_equals(field->descriptor, class->descriptor)) continue;
        Ref *slot = object_address(value_as_object(field_get(field, NULL)), locale->offset_bytes);
        VECTOR_PUSH_IN(&VM->image->arena, &VM->image->default_locales, slot);
    }
}

/* The objects that every launch writes, and then those that it reads */

typedef struct {
    VECTOR(Ref) refs;
    size_t size_bytes;
    int depth_left;
} HotSet;

static bool add_once(HotSet *hot, const Object *object) {
    VECTOR_FOR_EACH (ref, &hot->refs) {
        if (*ref == ref_encode(object)) return false;
    }
    VECTOR_PUSH(&hot->refs, ref_encode(object));
    hot->size_bytes += object_size_bytes(object);
    return true;
}

/* Little is read of a large table, and it would keep the small objects apart. */
static void add_read(Object *object, void *hot) {
    if (object_size_bytes(object) <= PAGE_BYTES) add_once(hot, object);
}

static void add_hot(Ref *slot, void *context) {
    HotSet *hot = context;
    Object *object = ref_decode(*slot);
    /* Strings do not change, and the buffers of streams are written only at their start. */
    if (!object || object_class(object) == known_class(CLASS_STRING) || object_size_bytes(object) > PAGE_BYTES) return;
    if (!add_once(hot, object) || hot->depth_left == 0) return;
    hot->depth_left--;
    slots_visit_strong(object, EVERY_SLOT, add_hot, hot);
    hot->depth_left++;
}

static void add_hot_tree(HotSet *hot, const Object *root, int depth) {
    hot->depth_left = depth;
    add_hot(&(Ref){ref_encode(root)}, hot);
}

static HotSet find_hot_objects(Thread *self) {
    HotSet hot = {0};
    const Object *system = known_statics(CLASS_SYSTEM), *vm = known_statics(CLASS_LIBRARY_VM);
    add_hot_tree(&hot, object_get_object(system, FIELD_SYSTEM_OUT), 3);
    add_hot_tree(&hot, object_get_object(system, FIELD_SYSTEM_ERR), 3);
    add_hot_tree(&hot, object_get_object(system, FIELD_SYSTEM_IN), 2);
    add_hot_tree(&hot, object_get_object(system, FIELD_SYSTEM_PROPERTIES), 5);
    add_hot_tree(&hot, object_get_object(vm, FIELD_LIBRARY_VM_SAVED_PROPERTIES), 4);
    add_hot_tree(&hot, loader_object(VM->app_loader), 1);
    add_hot_tree(&hot, ref_decode(VM->main_thread), 1);
    add_hot_tree(&hot, object_get_object(known_statics(CLASS_IO_FILE), FIELD_IO_FILE_SYSTEM), 0);
    add_hot_tree(&hot, value_as_object(invoke(self, METHOD_NIO_DEFAULTS_FILE_SYSTEM)), 0);
    static const KnownClass written[] = {CLASS_SYSTEM,  CLASS_LIBRARY_VM, CLASS_STATIC_PROPERTY,
                                         CLASS_CHARSET, CLASS_NIO_UTIL,   CLASS_LOCALE};
    for (size_t i = 0; i < COUNT_OF(written); i++) add_hot_tree(&hot, known_statics(written[i]), 0);
    return hot;
}

static Bytes freeze(Thread *self, const char *java_home, const Texts *reset) {
    preload_reset(reset);
    kept_statics_offer();
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        if (VM->boot_units[number]) resolve_loaded_entries(VM->boot_units[number]);
    }
    Classes classes = jdk_classes();
    VECTOR_FOR_EACH (class, &classes) record_class(*class);
    VECTOR_FREE(&classes);
    /* As after a boot, these two are worked out when they are first wanted. */
    object_set_object(known_statics(CLASS_LOCALE), FIELD_LOCALE_FORMAT_DEFAULT, NULL);
    object_set_object(known_statics(CLASS_LOCALE), FIELD_LOCALE_DISPLAY_DEFAULT, NULL);
    collect_garbage(self);
    HotSet hot = find_hot_objects(self);
    VM->image->hot_heap_bytes = align_up(hot.size_bytes, PAGE_BYTES);
    launch_trace(self, java_home, add_read, &hot);
    jni_globals_clear();
    Bytes heap = vm_freeze(self, hot.refs.items, hot.refs.count);
    VECTOR_FREE(&hot.refs);
    record_default_locales();
    return heap;
}

Thread *preload_begin(Preloader *preloader, const char *odex_path, bool omits_built_in, Error *error) {
    const char *java_home = preloader->folders.java_home, *inputs = preloader->folders.inputs;
    PreloadList *list = &preloader->built_in;
    const char *path = arena_format(&preloader->arena, "%s/preloaded-classes", inputs);
    if (!preload_list_read(path, &preloader->arena, list, error) || !vm_reserve(odex_path, error)) return NULL;
    /* Nothing of the builder's surroundings should reach the image. In this locale the class library can name its
     * inputs, whatever letters their paths have. */
    static char *environment[] = {"LC_ALL=C.UTF-8", NULL};
    environ = environment;
    Thread *self = thread_attach(error);
    if (!self) return NULL;
    preload_audit_begin(java_home, inputs, &list->reset);
    if (!boot_without_terminal(self, java_home, error)) return NULL;
    if (omits_built_in || follow_built_in_list(self, list, &preloader->folders)) {
        invoke(self, METHOD_NIO_DEFAULTS_FILE_SYSTEM); /* freezing asks for it, when the audit is over */
    }
    if (!exception_is_pending(self)) return self;
    exception_to_error(self, error);
    error_prefix(error, "preloading failed");
    return NULL;
}

bool preload_finish(Thread *self, Preloader *preloader, const PreloadList *users, ImageContents *contents,
                    Error *error) {
    if (!preload_user_list(self, users, &preloader->built_in, error)) return false;
    ProfiledMethods ran = {0};
    if (!finish_java(self, preloader, !users->replaces_built_in, &ran, error))
        return error_prefix(error, "preloading failed");
    if (!preload_audit_end(error) || !late_properties_watch(self, error) || !packages_watch(self, error)) return false;
    VM->image->charset = string_to_utf8(&VM->image->arena, saved_property(self, "file.encoding"));
    contents->heap = freeze(self, preloader->folders.java_home, &preloader->built_in.reset);
    return boot_code_compile(self, ran, &contents->code, &contents->code_shape, error);
}
