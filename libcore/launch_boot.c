/* How a process gets the VM for its app: it maps the boot image and repairs it, or else boots from nothing. */
#include "arch/x86_64/features.h"
#include "jni/binding.h"
#include "libcore/app_image/app_image.h"
#include "libcore/boot/boot.h"
#include "libcore/boot/boot_files.h"
#include "libcore/boot/boot_places.h"
#include "libcore/boot/image_record.h"
#include "libcore/class_path/odex_classes.h"
#include "libcore/native_libraries.h"
#include "libcore/preload/list_images.h"
#include "libcore/rehearsal.h"
#include "libcore/repairs.h"
#include "libcore/specialize.h"
#include "libcore/system/process.h"
#include "libcore/system/processors.h"
#include "runtime/exception.h"

#include <time.h>
#include <unistd.h>

static const char *java_home;
static uint32_t locale_at_boot;
static bool fits_platform;

/* libjava reads the locale once in a process. This sums up the variables that it went by, in any order. */
static uint32_t hash_locale_variables(void) {
    uint32_t sum = 0;
    for (char **variable = environ; variable && *variable; variable++) {
        if (text_after(*variable, "LANG=") || text_after(*variable, "LC_")) sum += hash_text(*variable);
    }
    return sum;
}

static Thread *map_image(const BootRequest *request, Error *error) {
    SCOPED_ARENA(arena);
    BootFiles files;
    if (!boot_files_find(java_home, request->cache_folder, &arena, &files, error)) return NULL;
    if (request->stored_list && !list_images_choose(request, &files, error))
        report("%s; using the built-in list of classes", error->message);
    bool is_mapped = vm_reserve(files.odex_path, error) && image_map(&files.image, error);
    image_close(&files.image);
    Thread *self = is_mapped ? thread_attach(error) : NULL;
    if (!self) return NULL;
    thread_after_fork(self); /* or its identity hashes would repeat those of the image's objects */
    thread_bind_peer(self, ref_decode(VM->main_thread));
    return native_libraries_start(self, java_home, error) ? self : NULL;
}

static bool prepare_template(Thread *self) {
    processors_available();
    cpu_features();
    if (!native_libraries_open_all(self)) return false;
    VECTOR_FOR_EACH (method, &VM->image->jni_methods) {
        jni_bind_if_present(self, *method);
        if (exception_is_pending(self)) return false;
    }
    vm_pack_zygote_space(self);
    return true;
}

Thread *launch_boot(const BootRequest *request, Error *error) {
    java_home = request->java_home;
    locale_at_boot = hash_locale_variables();
    Thread *self = map_image(request, error);
    if (!self || request->is_left_untouched) return self;
    fits_platform = repairs_fit_platform(self, java_home);
    exception_take(self);
    if (!fits_platform || !request->is_template || prepare_template(self)) return self;
    exception_to_error(self, error);
    return NULL;
}

const char *launch_java_home(void) {
    return java_home;
}

void launch_boot_in_place(Thread *self, const char *home) {
    java_home = home;
    locale_at_boot = hash_locale_variables();
    thread_hold_back_starts(false);
    fits_platform = repairs_fit_platform(self, java_home);
}

void launch_prepare_child(Thread *self, bool rehearses) {
    thread_after_fork(self);
    if (fits_platform && rehearses) fits_platform = rehearse_launch(self, java_home);
}

void launch_rehearse_repairs(Thread *self) {
    fits_platform = fits_platform && rehearse_repairs(self, java_home);
}

void launch_map_ahead(int odex, int app_image) {
    AppImageHeader header;
    Odex mapped;
    app_image_file_read_header(app_image, &header);
    bool has_odex = odex_classes_map(odex, true, &mapped);
    if (header.record) app_image_map(app_image, &header, has_odex ? &mapped : NULL);
}

static void boot_again(Thread *self, const AppRequest *request) {
    SCOPED_ARENA(arena);
    JavaOptions options = *request->options;
    if (request->temporary_folder) {
        options.properties = (__typeof__(options.properties)){0};
        VECTOR_PUSH_IN(&arena, &options.properties, (JavaProperty){"java.io.tmpdir", request->temporary_folder});
        VECTOR_FOR_EACH (given, &request->options->properties) VECTOR_PUSH_IN(&arena, &options.properties, *given);
    }
    native_libraries_stop();
    vm_discard(self);
    boot_places_attach(request->options);
    Error error;
    if (!boot_from_nothing(self, java_home, &options, &error)) {
        report("%s", error.message);
        process_exit(EXIT_ROE_FAILED);
    }
    thread_hold_back_starts(false);
}

Thread *launch_specialize(Thread *self, const AppRequest *request) {
    if (!fits_platform || request->options->boot_places.count || hash_locale_variables() != locale_at_boot ||
        !repairs_fit_app(self, java_home, request)) {
        boot_again(self, request);
    }
    if (getenv("TZ")) tzset(); /* libjava's localtime_r would keep the template's zone */
    return self;
}
