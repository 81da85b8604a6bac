/* The root of an app image's metadata: what its maker tells the launches that map it. */
#pragma once

#include "cache/class_path_table.h"
#include "cache/image_patches.h"
#include "runtime/loader.h"
#include "runtime/vm.h"

enum { BUILT_IN_LOADER_COUNT = 3 };

/* A named package of the app's classes in the image, which all come from one place if a manifest could tell. */
typedef struct {
    const char *name;
    const Place *place;
} ImagePackage;

typedef struct AppImage {
    HashTable jdk_classes[BUILT_IN_LOADER_COUNT]; /* by built_in_loader's number */
    HashTable app_classes;                        /* a launch's loader records one when it is asked for it by name */
    HashTable strings;
    DexUnit **units; /* the shared ones of the app's odex, by DEX number */
    VECTOR(ImagePackage) packages;
    ImagePatches patches;
    uint32_t first_jni_method; /* the number of its first */
    uint32_t compiled_count;
    uint64_t class_count;
} AppImage;

static inline Loader *built_in_loader(size_t number) {
    return (Loader *[BUILT_IN_LOADER_COUNT]){VM->boot_loader, VM->platform_loader, VM->app_loader}[number];
}
