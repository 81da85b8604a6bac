#include "libcore/class_path/class_path.h"

#include "base/file.h"
#include "base/memory.h"
#include "cache/class_path_table.h"
#include "dex/descriptor.h"
#include "dex/mutf8.h"
#include "libcore/android/android_classes.h"
#include "libcore/app_image/app_image.h"
#include "libcore/app_image/app_recording.h"
#include "libcore/boot/boot_layer.h"
#include "libcore/class_path/class_path_jars.h"
#include "libcore/class_path/class_path_links.h"
#include "libcore/class_path/class_path_packages.h"
#include "libcore/class_path/odex_classes.h"
#include "libcore/system/platform_string.h"
#include "libcore/system/process.h"
#include "runtime/class_loading.h"
#include "runtime/class_trace.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/loader_constraints.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/sites/standard_site.h"
#include "runtime/string.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of class files from folders. With less, listing those for each launch would take about as long as it saves. */
#define FEWEST_TOLD_BYTES (64 * KIB)
#define MOST_TOLD_BYTES (8 * MIB)

/* One place to search. A folder that was given is in no odex unless it was copied, so that one odex serves whatever
 * folders go with it. */
typedef struct {
    const char *origin;      /* of its classes: its path as it was given */
    const Place *place;      /* NULL for such a folder */
    const Jar *jar;          /* if its classes are in no odex yet */
    bool is_left_to_library; /* that jar's classes */
    PackageSource packages;
} Source;

static Arena arena;
static Odex odex;
static const ClassPathTable *table;
static VECTOR(Source) sources;
static bool has_opaque_place; /* among those listed so far */

static bool is_folder(const Source *source) {
    return !source->place || source->place->kind == PLACE_FOLDER;
}

static bool is_given(const Source *source) {
    return !source->place || source->place->is_given;
}

/* A package's classes must all have the same signers, and those that the VM loads have none. */
static bool check_signers(Thread *self, const char *descriptor) {
    if (!table || !table->has_signed_jar) return true;
    SCOPED_ARENA(scratch);
    Object *name = string_from_utf8(self, descriptor_to_class_name(&scratch, descriptor));
    if (name) invoke(self, METHOD_CLASS_LOADER_CHECK_CERTS, loader_object(VM->app_loader), name, (Object *)NULL);
    return !exception_is_pending(self);
}

static Class *load_from_odex(Thread *self, Source *source, const OdexClass *found, const char *descriptor) {
    if (found->flags & ODEX_CLASS_EXCLUDED) return NULL;
    Class *class = app_image_find_class(descriptor);
    if (class && trace_is_on()) class_trace_first_request(self, class);
    if (class) return loader_record_checked(self, VM->app_loader, class);
    if (text_after(descriptor, "Ljava/")) {
        SCOPED_ARENA(scratch);
        throw_new(self, CLASS_SECURITY_EXCEPTION, "Prohibited package name: %.*s", (int)package_name_length(descriptor),
                  descriptor_to_class_name(&scratch, descriptor));
        return NULL;
    }
    if (!packages_note_class(self, &source->packages, descriptor) || !check_signers(self, descriptor)) return NULL;
    return odex_classes_define(self, found, source->origin, source->place->is_dex);
}

static Class *define(Thread *self, Source *source, Bytes class_file, const char *descriptor) {
    SCOPED_ARENA(scratch);
    if (!packages_note_class(self, &source->packages, descriptor) || !check_signers(self, descriptor)) return NULL;
    return class_define_from_bytes(self, VM->app_loader, descriptor_to_internal_name(&scratch, descriptor), class_file,
                                   &(ClassDefinition){.origin = source->origin});
}

/* Tells each time that the total passes a power of two. */
static void count_folder_load(size_t size_bytes) {
    static size_t total_bytes;
    size_t before = __atomic_fetch_add(&total_bytes, size_bytes, __ATOMIC_RELAXED), after = before + size_bytes;
    bool has_doubled = (before ^ after) > before;
    if (has_doubled && after >= FEWEST_TOLD_BYTES && before < MOST_TOLD_BYTES && process_request()->on_folder_loads)
        process_request()->on_folder_loads((uint32_t)MIN(after, MOST_TOLD_BYTES));
}

static bool was_copied_from(const Source *folder, const OdexClass *found) {
    return found && folder->place && !(found->flags & ODEX_CLASS_EXCLUDED) &&
           class_path_place_of(table, found->dex_number) == folder->place;
}

/* The launch has found the folder unchanged, but another process may have written to it since. */
static bool is_as_copied(const Place *place, const char *descriptor, Bytes class_file) {
    Bytes name = {(const uint8_t *)descriptor + 1, strlen(descriptor) - strlen("L;")};
    uint64_t checksum = class_file_checksum(name, class_file);
    return bsearch(&checksum, class_path_text(table, place->checksums), place->checksum_count, sizeof checksum,
                   class_file_checksums_compare);
}

/* `copy` is NULL unless the odex has the class from this folder. */
static Class *load_from_file(Thread *self, Source *source, int file, const char *descriptor, const OdexClass *copy) {
    SCOPED_BUFFER(contents);
    struct stat status;
    bool is_read = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && file_read_descriptor(file, &contents);
    if (is_read && copy && is_as_copied(source->place, descriptor, buffer_bytes(&contents)))
        return load_from_odex(self, source, copy, descriptor);
    /* Before the file is parsed, since it may be half written: java would not look at it for a class that is in use. */
    if (app_image_find_class(descriptor)) odex_classes_note_definition(descriptor);
    Class *in_use = loader_find_class(VM->app_loader, descriptor);
    if (in_use || !is_read) return in_use;
    if (is_given(source)) count_folder_load(contents.count);
    return define(self, source, buffer_bytes(&contents), descriptor);
}

/* What an odex would leave to the class library is left to it here too, so that the error is the same. */
static Class *load_from_jar(Thread *self, Source *source, const JarEntry *entry, const char *descriptor) {
    SCOPED_BUFFER(contents);
    if (source->is_left_to_library || !class_path_jars_read(source->jar, entry, descriptor, &contents)) return NULL;
    Class *class = define(self, source, buffer_bytes(&contents), descriptor);
    if (!class && !class_path_jars_can_translate(buffer_bytes(&contents))) exception_take(self);
    return class;
}

/* `found` is NULL unless the odex has the class. */
static Class *search_sources(Thread *self, const char *descriptor, const OdexClass *found) {
    SCOPED_ARENA(scratch);
    const char *file_name = NULL;
    VECTOR_FOR_EACH (source, &sources) {
        if (source->jar && !file_name) file_name = class_path_jars_name_entry(&scratch, descriptor);
        const JarEntry *entry = source->jar ? jar_find_newest(source->jar, file_name) : NULL;
        if (entry) return load_from_jar(self, source, entry, descriptor);
        if (!is_folder(source)) {
            if (found && found->dex_number < source->place->dex_end)
                return load_from_odex(self, source, found, descriptor);
            /* After an opaque place the odex has only DEX, which the class library would not find. */
            if (source->place->kind == PLACE_OPAQUE && !found) return NULL;
            continue;
        }
        AUTO_FREE char *path =
            memory_format("%s/%.*s.class", source->packages.path, (int)strlen(descriptor) - 2, descriptor + 1);
        AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        /* How the file system spells other names depends on the locale. */
        bool is_sure = mutf8_is_ascii(descriptor, strlen(descriptor));
        const OdexClass *copy = was_copied_from(source, found) ? found : NULL;
        if (file >= 0) return is_sure ? load_from_file(self, source, file, descriptor, copy) : NULL;
        /* The app may be using the image's class already. Of any other, a later place may have an edition. */
        if (copy) return app_image_find_class(descriptor) ? load_from_odex(self, source, copy, descriptor) : NULL;
        if (!found && (errno != ENOENT || !is_sure)) return NULL;
    }
    return NULL;
}

static Class *find_class(Thread *self, const char *descriptor) {
    OdexClass found;
    if (table && odex_find_class(&odex, descriptor, &found)) return search_sources(self, descriptor, &found);
    Class *class = search_sources(self, descriptor, NULL);
    return class || exception_is_pending(self) ? class : android_classes_find(self, table, descriptor);
}

/* Whether an app can supply a class itself depends on when the jar's is loaded, which an app image would change. */
static void note_definition(const char *descriptor, const char *origin) {
    odex_classes_note_definition(descriptor);
    if (!class_path_jars_include(origin) && class_path_jars_have_class(descriptor))
        app_recording_note_contested(descriptor);
}

static void add_source(const char *path, const Place *place) {
    Source source = {.origin = path, .place = place};
    const char *pinned = is_given(&source) ? class_path_links_find(path) : path;
    if (!pinned && !place) return; /* java never takes it for a folder */
    source.packages.path = pinned ? pinned : path;
    source.packages.is_folder = is_folder(&source);
    source.jar = place && !place->is_dex ? class_path_jars_take((size_t)(place - table->places), path) : NULL;
    has_opaque_place |= place && place->kind == PLACE_OPAQUE;
    source.is_left_to_library = has_opaque_place || (place && place->is_signed);
    if (place && place->manifest) {
        source.packages.manifest_text =
            (Bytes){(const uint8_t *)class_path_text(table, place->manifest), place->manifest_bytes};
    }
    VECTOR_PUSH_IN(&arena, &sources, source);
}

/* Merges the folders that were given with the odex's places. */
static void list_sources(const Texts *class_path) {
    const Place *next = table ? table->places : NULL;
    const Place *end = table ? table->places + table->count : NULL;
    VECTOR_FOR_EACH (path, class_path) {
        if (next == end || !text_equals(*path, class_path_text(table, next->path))) {
            add_source(*path, NULL);
            continue;
        }
        do {
            add_source(class_path_text(table, next->path), next);
        } while (++next != end && !next->is_given);
    }
}

static bool check_places(Error *error) {
    for (const Place *place = table->places; place < table->places + table->count; place++) {
        if (place->problem) {
            return error_set(error, "%s: %s", class_path_text(table, place->path),
                             class_path_text(table, place->problem));
        }
    }
    return true;
}

static bool has_folder_that_hides_classes(void) {
    uint32_t dex_start = 0, dex_end = table->count ? table->places[table->count - 1].dex_end : 0;
    VECTOR_FOR_EACH (source, &sources) {
        if (source->place) dex_start = source->place->dex_end;
        if (is_folder(source) && dex_start < dex_end && odex_classes_are_hidden_by(source->packages.path, dex_start))
            return true;
        if (is_folder(source) && class_path_has_dex(table) && android_classes_may_be_hidden_by(source->packages.path))
            return true;
    }
    return false;
}

/* The odex was linked against the JDK's default modules, and no others. */
static bool has_other_modules(const JavaOptions *options) {
    return options->module_path.count || options->boot_places.count || options->app_kind == JAVA_APP_MODULE ||
           java_options_find_property(options, "jdk.module.limitmods");
}

static bool changes_how_jars_are_read(const JavaOptions *options) {
    VECTOR_FOR_EACH (property, &options->properties) {
        if (text_after(property->name, "jdk.util.jar.") || text_after(property->name, "jdk.net.URLClassPath."))
            return true;
    }
    return false;
}

/* The class library takes a relative path to start at user.dir, and the VM at the working directory. */
static bool moves_relative_paths(const JavaOptions *options) {
    const char *directory = java_options_find_property(options, "user.dir");
    struct stat real;
    if (!directory || (stat(".", &real) == 0 && file_is_at(directory, &real))) {
        return false;
    }
    VECTOR_FOR_EACH (path, &options->class_path) {
        if (**path != '/') return true;
    }
    return false;
}

/* The app image */

static bool says_what_to_compile(const JavaOptions *options) {
    return options->interpret_only || options->compile_all || options->jit_eager || options->skipped_passes ||
           options->dumped_passes;
}

static bool allows_app_image(const JavaOptions *options) {
    return VM->image && !options->shuns_app_image && !says_what_to_compile(options) && !options->verbose_class &&
           !standard_site_refuses_lambdas && !has_other_modules(options) && !boot_layer_has_changed() &&
           !changes_how_jars_are_read(options);
}

/* Which of the two a run loads from first would decide what describes the package. */
static bool has_folder_that_shares_a_package(const AppImage *image) {
    SCOPED_ARENA(scratch);
    VECTOR_FOR_EACH (source, &sources) {
        if (!is_folder(source)) continue;
        VECTOR_FOR_EACH (package, &image->packages) {
            if (package->place->manifest &&
                access(arena_format(&scratch, "%s/%s", source->packages.path, package->name), F_OK) == 0)
                return true;
        }
    }
    return false;
}

static void note_image_packages(const AppImage *image) {
    VECTOR_FOR_EACH (package, &image->packages) {
        Source *source = sources.items;
        while (source->place != package->place) source++;
        packages_note_image(&source->packages, package->name);
    }
}

/* Returns why it is not used, or NULL. A run that could not use the next image either is not recorded. */
static const char *use_app_image(int descriptor, const AppImageHeader *header) {
    const Odex *own = table ? &odex : NULL;
    const AppImage *image = header->record ? app_image_map(descriptor, header, own) : NULL;
    if (!image) {
        app_recording_start(own, header->record ? 0 : header->generation);
        return header->record ? "it is outdated" : "there is none";
    }
    const char *obstacle =
        has_folder_that_shares_a_package(image) ? "a folder shares a package with a manifest" : app_image_adopt(header);
    if (obstacle) {
        if (interned_strings_overlap(&image->strings)) {
            app_recording_start(own, header->generation);
            app_recording_ask_for_image();
        }
        return obstacle;
    }
    if (table) odex_classes_attach(&odex, image->units);
    note_image_packages(image);
    app_recording_start(own, header->generation);
    return NULL;
}

static void describe_app_image(const AppImageHeader *header, const char *obstacle) {
    if (obstacle) {
        dprintf(STDERR_FILENO, "[app image] not used: %s\n", obstacle);
        return;
    }
    dprintf(STDERR_FILENO, "[app image] %s, generation %u: %lu classes, %u compiled methods\n",
            compile_filter_name(header->filter), header->generation, header->record->class_count,
            header->record->compiled_count);
}

bool class_path_attach(const AppRequest *request, Error *error) {
    const JavaOptions *options = request->options;
    AUTO_CLOSE int descriptor = request->odex_descriptor;
    AUTO_CLOSE int image = request->has_app_image ? request->app_image_descriptor : -1;
    if (options->app_kind != JAVA_APP_DEX && moves_relative_paths(options)) return true;
    bool may_use_image = allows_app_image(options);
    AppImageHeader header;
    app_image_file_read_header(may_use_image ? image : -1, &header);
    bool may_read_jars = !changes_how_jars_are_read(options);
    bool is_cached = may_read_jars && odex_classes_map(descriptor, header.record, &odex);
    bool is_direct = may_read_jars && !is_cached && class_path_jars_open(&request->places, &odex);
    if (is_cached || is_direct || class_path_jars_index_dex(&options->class_path, &odex))
        table = class_path_table(&odex);
    list_sources(&options->class_path);
    app_classes = (AppClasses){find_class, table ? note_definition : NULL,
                               table && class_path_has_dex(table) ? android_classes_explain_absence : NULL};
    if (table) {
        odex_classes_attach(&odex, NULL);
        bool is_trusted = !has_other_modules(options) && !has_folder_that_hides_classes();
        if (!is_trusted) odex_classes_distrust();
        may_use_image &= (is_cached || is_direct) && is_trusted && !table->has_signed_jar;
    }
    const char *obstacle = may_use_image ? use_app_image(image, &header) : "the options or the class path rule it out";
    if (options->verbose_compiler) describe_app_image(&header, obstacle);
    return !table || check_places(error);
}

Object *class_path_url(Thread *self, const char *origin) {
    const Source *source = sources.items;
    while (source->origin != origin) source++;
    Object *path = platform_string_new(self, source->packages.path);
    return path ? value_as_object(invoke(self, METHOD_CLASS_PATH_URLS_LOCATE, path, is_folder(source))) : NULL;
}

const char *class_path_main_class(void) {
    return table ? class_path_text(table, table->places[0].main_class) : NULL;
}

bool class_path_has_manifest(void) {
    return table && table->places[0].has_manifest;
}

bool class_path_has_activity(void) {
    return table && table->places[0].has_activity;
}

Bytes class_path_compiled_source(void) {
    if (!table) return (Bytes){0};
    return (Bytes){(const uint8_t *)class_path_text(table, table->compiled_source), table->compiled_source_bytes};
}

bool class_path_may_have_services(void) {
    SCOPED_ARENA(scratch);
    VECTOR_FOR_EACH (source, &sources) {
        const Place *place = source->place;
        if (!is_folder(source)) {
            if (place->kind != PLACE_CLASSES || place->has_services) return true;
        } else if (access(arena_format(&scratch, "%s/META-INF/services", source->packages.path), F_OK) == 0 ||
                   errno != ENOENT) {
            return true;
        }
    }
    return !sources.count || has_other_modules(process_options());
}
