#include "libcore/app_image/app_image_maker.h"

#include "base/file.h"
#include "cache/store_images.h"
#include "libcore/app_image/app_image_code.h"
#include "libcore/class_path/odex_classes.h"
#include "runtime/dex_unit.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/profile_file.h"
#include "runtime/string.h"

typedef struct {
    Thread *self;
    Odex odex;
    bool has_odex;
    AppImage *image;
    Arena arena; /* in the image */
    MetadataCopy before;
    /* A launch will have moved these on from where the boot image left them. */
    ClassGroup groups[BUILT_IN_LOADER_COUNT];
    uint64_t class_count;
} Maker;

static void refuse_initializer(Thread *self, Class *class, bool has_ended) {
    (void)self, (void)has_ended;
    fatal("making an app image would initialise %s", class->descriptor);
}

static void begin(Maker *maker) {
    runtime_options.runs_no_java = true;
    class_initialization_observer = refuse_initializer;
    maker->before = metadata_copy_take();
    maker->self->allocation = heap_begin_app_image();
    metadata_space_begin_app_image();
    for (size_t number = 0; number < BUILT_IN_LOADER_COUNT; number++) {
        ClassGroup *group = built_in_loader(number)->group;
        maker->groups[number] = *group;
        group->records = group->slots = (Arena){.is_metadata = true};
    }
    maker->class_count = VM->loaded_class_count;
    maker->arena.is_metadata = true;
    maker->image = ARENA_NEW(&maker->arena, AppImage);
    maker->image->first_jni_method = VM->jni_method_count;
    if (!maker->has_odex) return;
    maker->image->units = ARENA_ARRAY(&maker->arena, DexUnit *, maker->odex.dex_count);
    odex_classes_attach(&maker->odex, maker->image->units);
}

static void list_package(Maker *maker, const Class *class) {
    AppImage *image = maker->image;
    VECTOR_FOR_EACH (package, &image->packages) {
        if (package->name == class->package->name) return;
    }
    OdexClass found;
    CHECK(odex_find_class(&maker->odex, class->descriptor, &found));
    ImagePackage package = {class->package->name,
                            class_path_place_of(class_path_table(&maker->odex), found.dex_number)};
    if (*package.name) VECTOR_PUSH_IN(&maker->arena, &image->packages, package);
}

static void take_classes(Maker *maker, size_t number) {
    Loader *loader = built_in_loader(number);
    HashTable *jdk = &maker->image->jdk_classes[number], *app = &maker->image->app_classes;
    if (loader->classes.count) hash_table_reserve(jdk, &maker->arena, loader->classes.count);
    if (loader == VM->app_loader) hash_table_reserve(app, &maker->arena, loader->classes.count);
    HASH_TABLE_FOR_EACH (bucket, &loader->classes) {
        Class *class = bucket->entry;
        hash_table_add(class->is_from_jdk ? jdk : app, &maker->arena, bucket->hash, class);
        if (!class->is_from_jdk) list_package(maker, class);
    }
    loader->classes = (HashTable){0};
}

static void mark_slots(MetadataCopy *copy, const DexUnit *unit) {
    const DexFile *dex = &unit->dex;
#define MARK(table, count) metadata_copy_mark_slots(copy, unit->table, dex->count * sizeof(__typeof__(*unit->table)))
    MARK(instance_fields, field_count);
    MARK(static_fields, field_count);
    MARK(fields, field_count);
    MARK(vtable_indexes, method_count);
    MARK(methods, method_count);
    MARK(types, type_count);
    MARK(strings, string_count);
    MARK(call_sites, call_site_count);
#undef MARK
}

static void finish(Maker *maker) {
    AppImage *image = maker->image;
    interned_strings_freeze(&image->strings);
    for (size_t number = 0; number < BUILT_IN_LOADER_COUNT; number++) {
        take_classes(maker, number);
        *built_in_loader(number)->group = maker->groups[number];
    }
    image->class_count = VM->loaded_class_count - maker->class_count;
    VM->loaded_class_count = maker->class_count;
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        if (VM->boot_units[number]) mark_slots(&maker->before, VM->boot_units[number]);
    }
    image->patches = image_patches_find(&maker->before, &maker->arena);
}

static void write_profile(const AppProfile *profile, Buffer *output) {
    VECTOR_FOR_EACH (entry, &profile->entries) {
        if ((*entry)->kind != ENTRY_METHODS && output->count + (*entry)->body.size < PROFILE_LIMIT_BYTES)
            app_profile_write_bytes(output, (*entry)->kind, (*entry)->body);
    }
    SCOPED_BUFFER(methods);
    profile_write(&methods);
    app_profile_write_bytes(output, ENTRY_METHODS, (Bytes){methods.items, MIN(methods.count, PROFILE_LIMIT_BYTES)});
}

bool app_image_make(Thread *self, const AppImageOrder *order, Error *error) {
    Maker maker = {.self = self, .has_odex = order->odex >= 0};
    if (maker.has_odex && !odex_classes_map(order->odex, true, &maker.odex)) return error_set(error, "a damaged odex");
    const Odex *odex = maker.has_odex ? &maker.odex : NULL;
    AppImageHeader header = {.generation = order->generation, .filter = order->filter, .basis = app_image_basis(odex)};
    begin(&maker);
    LinkedClasses classes = app_image_link(self, odex, order->profile, order->filter == FILTER_SPEED);
    app_image_read_methods(self, order->profile);
    if (!code_layer_begin(CODE_LAYER_APP, error)) return false;
    if (order->filter != FILTER_VERIFY && !order->omits_code)
        maker.image->compiled_count = app_image_compile(self, &classes, order->filter);
    SCOPED_BUFFER(profile);
    write_profile(order->profile, &profile);
    finish(&maker);

    header.record = maker.image;
    Bytes parts[PART_COUNT] = {
        [PART_METADATA] = {(const uint8_t *)APP_METADATA_BASE, align_up(metadata_space_app_image_bytes(), PAGE_BYTES)},
        [PART_HEAP] = heap_freeze_app_image(&self->allocation, &header.object_bytes),
        [PART_CODE] = code_layer_finish(CODE_LAYER_APP, &header.code),
        [PART_PROFILE] = buffer_bytes(&profile),
    };
    return app_image_file_write(order->output, &header, parts) || error_set_errno(error, "cannot write an app image");
}
