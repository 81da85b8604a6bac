#include "libcore/boot/boot_places.h"

#include "base/memory.h"
#include "dex/descriptor.h"
#include "libcore/class_path/class_place.h"
#include "runtime/class_loading.h"
#include "runtime/loader.h"
#include "runtime/module.h"

#include <pthread.h>

typedef struct {
    const char *module;
    ClassPlace files;
    VECTOR(const Package *) packages;
} BootPlace;

static VECTOR(BootPlace) places;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* never held across a safepoint */

static BootPlace *read_class(const Module *module, const char *descriptor, Buffer *class_file) {
    BootPlace *found = NULL;
    pthread_mutex_lock(&lock);
    VECTOR_FOR_EACH (place, &places) {
        bool applies = module ? place->module && text_equals(place->module, module->name) : !place->module;
        if (!found && applies && class_place_read(&place->files, descriptor, class_file)) found = place;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static void note_package(BootPlace *place, const Package *package) {
    if (boot_places_locate(package)) return;
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&place->packages, package);
    pthread_mutex_unlock(&lock);
}

static bool supply_class(Thread *self, const Module *module, const char *descriptor, Class **class) {
    *class = loader_find_class(module ? module->loader : VM->boot_loader, descriptor);
    if (*class) return true;
    SCOPED_BUFFER(class_file);
    BootPlace *place = read_class(module, descriptor, &class_file);
    if (!place || (module && module->loader != VM->boot_loader)) return place;
    SCOPED_ARENA(arena);
    ClassDefinition definition = {.origin = place->files.path, .is_from_jdk = module};
    *class = class_define_from_bytes(self, VM->boot_loader, descriptor_to_internal_name(&arena, descriptor),
                                     buffer_bytes(&class_file), &definition);
    if (*class && !module) note_package(place, (*class)->package);
    return true;
}

void boot_places_attach(const JavaOptions *options) {
    VECTOR_FOR_EACH (given, &options->boot_places) {
        VECTOR_PUSH(&places, (BootPlace){.module = given->module, .files.path = given->path});
        boot_class_source = supply_class;
    }
}

const char *boot_places_locate(const Package *package) {
    const char *path = NULL;
    pthread_mutex_lock(&lock);
    VECTOR_FOR_EACH (place, &places) {
        VECTOR_FOR_EACH (known, &place->packages) {
            if (*known == package) path = place->files.path;
        }
    }
    pthread_mutex_unlock(&lock);
    return path;
}
