#include "cache/boot_odex.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/texts.h"
#include "classfile/jimage.h"
#include "classfile/translate.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

typedef struct {
    const char *name; /* internal */
    Bytes contents;
    bool is_patch;
} BootClass;

typedef struct {
    const char *name;
    VECTOR(BootClass) classes;
    size_t size_bytes;
    DexBuffers files;
    bool has_failed;
    Error error;
} BootModule;

typedef struct {
    Arena arena;
    VECTOR(BootModule) modules;
} Build;

bool boot_odex_key(const char *java_home, uint8_t key[ODEX_KEY_BYTES], Error *error) {
    AUTO_FREE char *path = memory_format("%s/lib/modules", java_home);
    struct stat status;
    if (stat(path, &status) != 0) return error_set_errno(error, "%s", path);
    /* Only what survives being copied into a package or a container's image. */
    int64_t facts[ODEX_KEY_BYTES / sizeof(int64_t)] = {status.st_size, status.st_mtim.tv_sec};
    memcpy(key, facts, ODEX_KEY_BYTES);
    return true;
}

/* Listing. */

static void add_class(Build *build, const char *module_name, BootClass class) {
    if (text_equals(class.name, "module-info")) return;
    size_t i = 0;
    while (i < build->modules.count && !text_equals(build->modules.items[i].name, module_name)) i++;
    if (i == build->modules.count) VECTOR_PUSH_IN(&build->arena, &build->modules, (BootModule){.name = module_name});
    BootModule *module = &build->modules.items[i];
    VECTOR_PUSH_IN(&build->arena, &module->classes, class);
    module->size_bytes += class.contents.size;
}

static bool list_image(Build *build, Bytes bytes, Error *error) {
    Jimage image;
    if (!jimage_open(bytes, &image, error)) return false;
    for (uint32_t i = 0; i < image.resource_count; i++) {
        JimageResource resource;
        if (!jimage_resource(&image, i, &resource)) return error_set(error, "entry %u is damaged", i);
        /* The image describes its own folders under these two names. */
        bool is_listing = text_equals(resource.module, "modules") || text_equals(resource.module, "packages");
        if (is_listing || !text_equals(resource.extension, "class")) continue;
        if (resource.is_compressed)
            return error_set(error, "its classes are compressed; use a JDK made without jlink --compress");
        const char *name =
            arena_format(&build->arena, "%s%s%s", resource.folder, *resource.folder ? "/" : "", resource.base);
        add_class(build, resource.module, (BootClass){name, resource.contents, false});
    }
    return true;
}

static bool add_patch_file(Build *build, const char *module_name, const char *path, Error *error) {
    SCOPED_BUFFER(contents);
    Bytes name;
    if (!file_read(path, &contents, error)) return false;
    if (!translate_peek_name(buffer_bytes(&contents), &name, error)) return error_prefix(error, "%s", path);
    add_class(build, module_name,
              (BootClass){arena_copy_text(&build->arena, (const char *)name.bytes, name.size),
                          {arena_copy(&build->arena, contents.items, contents.count), contents.count},
                          true});
    return true;
}

static bool list_patch(Build *build, const ModulePatch *patch, Error *error) {
    FTS *walk = fts_open((char *[]){(char *)patch->folder, NULL}, FTS_LOGICAL, NULL);
    if (!walk) return error_set_errno(error, "%s", patch->folder);
    bool is_sound = true;
    for (const FTSENT *entry; is_sound && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            is_sound = error_set_errno(error, "%s", entry->fts_path);
        } else if (entry->fts_info == FTS_F && text_ends_with(entry->fts_name, ".class")) {
            is_sound = add_patch_file(build, patch->module, entry->fts_path, error);
        }
    }
    fts_close(walk);
    return is_sound;
}

/* Translating. */

static int compare_classes(const void *left_pointer, const void *right_pointer) {
    const BootClass *left = left_pointer;
    const BootClass *right = right_pointer;
    int order = strcmp(left->name, right->name);
    return order ? order : right->is_patch - left->is_patch;
}

static bool translate_module(BootModule *module, Multidex *multidex) {
    qsort(module->classes.items, module->classes.count, sizeof(BootClass), compare_classes);
    VECTOR_FOR_EACH (class, &module->classes) {
        if (class > module->classes.items && !class->is_patch && text_equals(class->name, class[-1].name)) continue;
        TranslateOptions options = {.expected_name = class->name, .enable_preview = true, .refuse_bad_code = true};
        if (!multidex_add_class(multidex, class->contents, &options, &module->error)) {
            return error_prefix(&module->error, "%s/%s", module->name, class->name);
        }
    }
    multidex_finish(multidex, &module->files);
    return true;
}

static void translate_module_at(void *modules, size_t index) {
    BootModule *module = (BootModule *)modules + index;
    Multidex *multidex = multidex_new();
    module->has_failed = !translate_module(module, multidex);
    multidex_free(multidex);
}

/* After java.base the largest come first, so that the threads finish together. */
static int compare_modules(const void *left_pointer, const void *right_pointer) {
    const BootModule *left = left_pointer;
    const BootModule *right = right_pointer;
    int order = text_equals(right->name, "java.base") - text_equals(left->name, "java.base");
    if (!order && left->size_bytes != right->size_bytes) order = left->size_bytes > right->size_bytes ? -1 : 1;
    return order ? order : strcmp(left->name, right->name);
}

static bool write_odex(Build *build, const uint8_t key[ODEX_KEY_BYTES], Buffer *odex, Error *error) {
    VECTOR(OdexInput) inputs = {0};
    VECTOR_FOR_EACH (module, &build->modules) {
        if (module->has_failed) {
            *error = module->error;
            return false;
        }
        VECTOR_FOR_EACH (file, &module->files) {
            VECTOR_PUSH_IN(&build->arena, &inputs, (OdexInput){.dex = buffer_bytes(file), .origin = module->name});
        }
    }
    return odex_write(inputs.items, inputs.count, key, (Bytes){0}, odex, error);
}

static void build_free(Build *build) {
    VECTOR_FOR_EACH (module, &build->modules) dex_buffers_free(&module->files);
    arena_free(&build->arena);
}

bool boot_odex_build(const char *java_home, const ModulePatch *patches, size_t patch_count, Buffer *odex,
                     Error *error) {
    CLEANUP(file_unmap) Bytes image = {0};
    CLEANUP(build_free) Build build = {0};
    uint8_t key[ODEX_KEY_BYTES];
    const char *path = arena_format(&build.arena, "%s/lib/modules", java_home);
    if (!boot_odex_key(java_home, key, error) || !file_map(path, &image, error)) return false;
    if (!list_image(&build, image, error)) return error_prefix(error, "%s", path);
    if (!build.modules.count) return error_set(error, "%s: it has no classes", path);
    for (size_t i = 0; i < patch_count; i++) {
        if (!list_patch(&build, &patches[i], error)) return false;
    }
    qsort(build.modules.items, build.modules.count, sizeof(BootModule), compare_modules);
    parallel_for(build.modules.count, translate_module_at, build.modules.items);
    return write_odex(&build, key, odex, error);
}
