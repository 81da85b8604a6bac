#include "libcore/app_image/app_image.h"

#include "gc/heap.h"
#include "runtime/class.h"
#include "runtime/string.h"

#include <sys/mman.h>

static bool is_mapped;
static AppImage *in_use;

static bool map_parts(int descriptor, const AppImageHeader *header) {
    Error error;
    return mmap((void *)APP_METADATA_BASE, header->parts[PART_METADATA].size_bytes, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_FIXED, descriptor, (off_t)header->parts[PART_METADATA].offset_bytes) != MAP_FAILED &&
           heap_map_app_image(descriptor, header->parts[PART_HEAP].offset_bytes, header->object_bytes) &&
           code_layer_map(CODE_LAYER_APP, header->code, descriptor, header->parts[PART_CODE].offset_bytes, &error);
}

const AppImage *app_image_map(int descriptor, const AppImageHeader *header, const Odex *odex) {
    AppImageBasis basis = app_image_basis(odex);
    size_t size_bytes = header->parts[PART_METADATA].size_bytes;
    if (memcmp(&basis, &header->basis, sizeof basis) != 0 || size_bytes > APP_METADATA_RESERVED_BYTES ||
        (odex && odex->bytes.bytes != (const uint8_t *)APP_ODEX_BASE)) {
        return NULL;
    }
    if (!is_mapped && map_parts(descriptor, header)) {
        is_mapped = true;
        image_patches_prepare(&header->record->patches);
    }
    return is_mapped ? header->record : NULL;
}

/* Fitting the VM to its locale or its options may have loaded a class, or interned a string, that the image has too. */
static const char *find_duplicate(const AppImage *image) {
    for (size_t number = 0; number < BUILT_IN_LOADER_COUNT; number++) {
        HASH_TABLE_FOR_EACH (bucket, &built_in_loader(number)->classes) {
            if (class_table_find(&image->jdk_classes[number], ((const Class *)bucket->entry)->descriptor))
                return "one of its classes is loaded already";
        }
    }
    if (VM->jni_method_count != image->first_jni_method) return "other native methods are loaded already";
    return interned_strings_overlap(&image->strings) ? "one of its strings is interned already" : NULL;
}

const char *app_image_adopt(const AppImageHeader *header) {
    AppImage *image = header->record;
    const char *duplicate = find_duplicate(image);
    if (duplicate) return duplicate;
    if (!image_patches_apply(&image->patches)) return "the boot image's classes have changed";
    for (size_t number = 0; number < BUILT_IN_LOADER_COUNT; number++) {
        if (image->jdk_classes[number].count) built_in_loader(number)->app_image_classes = image->jdk_classes[number];
    }
    VM->app_loader->early_classes = &image->app_classes;
    VM->app_image_strings = image->strings;
    VM->loaded_class_count += image->class_count;
    heap_adopt_app_image(header->object_bytes);
    code_layer_adopt(CODE_LAYER_APP, header->code);
    in_use = image;
    return NULL;
}

Class *app_image_find_class(const char *descriptor) {
    if (!in_use) return NULL;
    RUNTIME_LOCK_SCOPE();
    return class_table_find(&in_use->app_classes, descriptor);
}

AppImage *app_image_in_use(void) {
    return in_use;
}
