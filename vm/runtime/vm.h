/* The root of the VM's metadata: all the state that an image keeps, apart from what hangs off classes. Like all
 * metadata, it holds no pointer to malloc memory or to a C function. What belongs to one process is in C statics. */
#pragma once

#include "base/hash_table.h"
#include "base/metadata_space.h"
#include "dex/odex.h"
#include "runtime/known.h"

enum { PREALLOCATED_ERROR_COUNT = 5 };

typedef struct {
    Class *known_classes[KNOWN_CLASS_COUNT];
    MetadataId known_methods[KNOWN_METHOD_COUNT];
    uint16_t known_field_offsets[KNOWN_FIELD_COUNT]; /* a static field's is into its class's mirror */
    Class *primitive_classes['Z' - 'A' + 1];         /* by descriptor; void too */

    Loader *boot_loader, *platform_loader, *app_loader; /* the last two are NULL early in the boot */
    Module *java_base;
    bool is_bootstrapped; /* the known names are resolved, and classes have mirrors */
    Odex boot_odex;
    DexUnit **boot_units;                       /* by DEX number; made when first needed */
    HashTable native_classes;                   /* see natives.c */
    HashTable image_strings, app_image_strings; /* the interned strings in the images */

    Ref main_thread, main_thread_group;
    Ref out_of_memory_errors[PREALLOCATED_ERROR_COUNT]; /* each used once, but for the last */

    /* Records that other parts keep in the image, made with vm_allocate_persistent. */
    struct JniRecord *jni;
    struct LibcoreRecord *libcore;
    struct ImageRecord *image;

    /* Written as a program runs. */
    Ref held_back_threads; /* an Object[], or 0 */
    Ref pending_references;
    uint32_t out_of_memory_errors_used;
    uint32_t module_count;
    uint32_t jni_method_count;
    uint64_t loaded_class_count, unloaded_class_count;
} Vm;

_Static_assert(sizeof(Vm) <= METADATA_ROOT_BYTES, "the root record fits its place");
#define VM ((Vm *)METADATA_ROOT)

static inline Class *known_class(KnownClass which) {
    return VM->known_classes[which];
}

static inline Method *known_method(KnownMethod which) {
    return metadata_at(VM->known_methods[which]);
}

/* `type` is one of "ZBCSIJFDV". */
static inline Class *primitive_class(char type) {
    return VM->primitive_classes[type - 'A'];
}

/* Zeroed metadata that lasts as long as the VM, and is part of an image. */
void *vm_allocate_persistent(size_t count, size_t size_bytes);

/* What a program can ask of the runtime. These belong to one process. */
typedef struct {
    bool verbose_class;
    bool enable_preview;
    bool interprets_only;
    bool exit_on_out_of_memory;
    bool runs_no_java; /* so whatever is thrown is a ready-made OutOfMemoryError, which linking never remembers */
    /* Each may be NULL. The second is told how many started threads of the app's own there are, with the new one. */
    void (*on_out_of_memory)(void);
    void (*on_app_thread)(uint32_t started_count);
    void (*dump_full_heap)(Thread *self); /* NULL unless one is wanted before an OutOfMemoryError. May collect. */
} RuntimeOptions;

extern RuntimeOptions runtime_options;

/* Reserves the address space and maps the boot odex. Then either vm_bootstrap is called, or an image is mapped. */
MUST_CHECK bool vm_reserve(const char *boot_odex_path, Error *error);
/* Makes the boot loader and the known classes, running no Java. `self` has just been attached. */
MUST_CHECK bool vm_bootstrap(Thread *self, Error *error);
/* Makes everything alive part of the image space, and all metadata fit to be written out with it. `self` is the only
 * thread, and holds no lock and no Java frame. Returns the heap's bytes; see heap_freeze_image for `hot`. */
Bytes vm_freeze(Thread *self, const Ref *hot, size_t hot_count);
/* For a template, on the same conditions, before its first fork. */
void vm_pack_zygote_space(Thread *self);
/* Drops every object and all metadata, so that vm_bootstrap can be called. `self` is the only thread, and holds no
 * lock, no handle and no Java frame. It stays attached, with no peer. */
void vm_discard(Thread *self);
