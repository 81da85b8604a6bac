/* Two breadth-first walks from the classes' static fields, with the world stopped. The first follows only the JDK's own
 * fields, and no collection, so the generators that it finds are the JDK's. The second follows everything, from the
 * app's classes first, and remembers how it came to each object. */
#include "libcore/app_zygote/audit.h"

#include "libcore/system/by_name.h"
#include "libcore/system/handles.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <sys/mman.h>

#define HOLDER_TABLE_BYTES ((HEAP_RESERVED_BYTES >> REF_SHIFT) * sizeof(Ref))

enum { MAXIMUM_FINDINGS = 4 };

typedef VECTOR(Object *) Objects;

typedef struct Audit Audit;
typedef bool Follows(const Object *object);

struct Audit {
    Thread *self;
    Arena arena;
    OpenFiles *files;
    const Class *generator, *secure_generator, *drbg, *stateless_generator;
    Objects app_mirrors, jdk_mirrors, suspects;
    Texts findings;
    Handles own_generators;

    Ref *holders; /* by Ref: the object from which the walk came to it, or itself for a root */
    Objects queue;
    Follows *follows;
};

static bool is_of_app(const Class *class) {
    return !class->is_from_jdk && !class_is_array(class) && class->loader != VM->boot_loader &&
           class->loader != VM->platform_loader;
}

static bool is_mirror(const Object *object) {
    return object_layout(object)->kind == LAYOUT_MIRROR;
}

static bool has_random_state(const Audit *audit, const Object *object) {
    return object_is_instance(object, audit->generator) && object_class(object) != audit->stateless_generator;
}

static OpenFile *file_of(const Audit *audit, const Object *object) {
    if (!object_is_instance(object, known_class(CLASS_FILE_DESCRIPTOR))) return NULL;
    return open_files_find(audit->files, OBJECT_FIELD(int32_t, object, FIELD_FILE_DESCRIPTOR_NUMBER));
}

static bool is_running_thread(const Audit *audit, const Object *object) {
    return object_is_instance(object, known_class(CLASS_THREAD)) && thread_of_peer(object) &&
           thread_of_peer(object) != audit->self;
}

static void sort_object(Object *object, void *context) {
    Audit *audit = context;
    OpenFile *file = file_of(audit, object);
    if (file && file->kind == OPEN_PLACEHOLDER) file->kind = OPEN_REFUSED; /* libnio's is in no object */
    if (is_mirror(object)) {
        const Class *class = class_of_mirror(object);
        if (class) VECTOR_PUSH_IN(&audit->arena, is_of_app(class) ? &audit->app_mirrors : &audit->jdk_mirrors, object);
    } else if (has_random_state(audit, object) || is_running_thread(audit, object) ||
               (file && file->kind == OPEN_REFUSED)) {
        VECTOR_PUSH_IN(&audit->arena, &audit->suspects, object);
    }
}

/* Walking */

static void reach(Audit *audit, const Object *holder, Ref ref) {
    Object *object = ref_decode_nonnull(ref);
    if (!ref || audit->holders[ref] || is_mirror(object) || !audit->follows(object)) return;
    audit->holders[ref] = ref_encode(holder);
    VECTOR_PUSH_IN(&audit->arena, &audit->queue, object);
}

static void reach_from(Audit *audit, const Object *object) {
    const ObjectLayout *layout = object_layout(object);
    for (uint32_t i = 0; i < layout->reference_count; i++) {
        reach(audit, object, *(const Ref *)object_address(object, layout->reference_offsets[i]));
    }
    if (layout->kind == LAYOUT_SOFT_REFERENCE) reach(audit, object, ((const ReferenceObject *)object)->referent);
    for (int32_t i = 0; layout->kind == LAYOUT_REFERENCE_ARRAY && i < array_length(object); i++) {
        reach(audit, object, ARRAY_ELEMENTS(Ref, object)[i]);
    }
    const Class *class = is_mirror(object) ? class_of_mirror(object) : NULL;
    for (uint32_t i = 0; class && i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (field_is_static(field) && type_is_reference(*field->descriptor))
            reach(audit, object, field_get(field, NULL).as_ref);
    }
}

/* Leaves all that it has newly reached in the queue. */
static void walk(Audit *audit, const Objects *roots, Follows *follows) {
    audit->follows = follows;
    audit->queue.count = 0;
    VECTOR_FOR_EACH (root, roots) {
        audit->holders[ref_encode(*root)] = ref_encode(*root);
        VECTOR_PUSH_IN(&audit->arena, &audit->queue, *root);
    }
    for (size_t i = 0; i < audit->queue.count; i++) reach_from(audit, audit->queue.items[i]);
}

/* Through the others, the app could have given the JDK a generator to keep. */
static bool is_jdks_own(const Object *object) {
    const Class *class = object_class(object);
    return !is_of_app(class) && !class_is_array(class) && !text_after(class->descriptor, "Ljava/lang/") &&
           (!text_after(class->descriptor, "Ljava/util/") || text_equals(class->descriptor, "Ljava/util/Random;"));
}

/* These lead to everything, so the field that holds one is not to blame for what they do. */
static bool is_not_a_registry(const Object *object) {
    return !object_is_instance(object, known_class(CLASS_CLASS_LOADER)) &&
           !object_is_instance(object, known_class(CLASS_THREAD_GROUP));
}

static bool is_anything(const Object *object) {
    return object != NULL;
}

static void find_own_generators(Audit *audit) {
    walk(audit, &audit->jdk_mirrors, is_jdks_own);
    VECTOR_FOR_EACH (object, &audit->queue) {
        if (has_random_state(audit, *object) || object_is_instance(*object, audit->secure_generator) ||
            object_is_instance(*object, audit->drbg)) {
            handles_add(audit->self, &audit->arena, &audit->own_generators, *object);
        }
    }
    size_t kept = 0;
    VECTOR_FOR_EACH (suspect, &audit->suspects) {
        if (!(has_random_state(audit, *suspect) && audit->holders[ref_encode(*suspect)]))
            audit->suspects.items[kept++] = *suspect;
    }
    audit->suspects.count = kept;
    madvise(audit->holders, HOLDER_TABLE_BYTES, MADV_DONTNEED);
}

/* Naming */

static const Field *field_that_holds(const Object *holder, const Object *held) {
    bool is_static = is_mirror(holder);
    const Class *class = is_static ? class_of_mirror(holder) : object_class(holder);
    for (; class; class = is_static ? NULL : class->super) {
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
            if (field_is_static(field) == is_static && type_is_reference(*field->descriptor) &&
                field_get(field, holder).as_ref == ref_encode(held)) {
                return field;
            }
        }
    }
    return NULL;
}

static const char *field_name(Audit *audit, const Field *field) {
    return arena_format(&audit->arena, "%s.%s", class_name(&audit->arena, field->class), field->name);
}

/* The app's field that is nearest to the object, and the static one from which that is reached. */
static const char *describe_holder(Audit *audit, const Object *object) {
    const Field *nearest = NULL, *root = NULL;
    for (const Object *holder; (holder = ref_decode(audit->holders[ref_encode(object)])) && holder != object;) {
        root = field_that_holds(holder, object);
        if (!nearest && root && is_of_app(root->class)) nearest = root;
        object = holder;
    }
    bool is_local = root && root->class == known_class(CLASS_THREAD) && !field_is_static(root);
    const char *start = is_local ? "a ThreadLocal" : root ? field_name(audit, root) : NULL;
    if (!nearest || nearest == root) return start;
    return arena_format(&audit->arena, "%s, reached from %s,", field_name(audit, nearest), start ? start : "a class");
}

static const char *describe_file(Audit *audit, const OpenFile *file) {
    if (*file->path == '/') return arena_format(&audit->arena, "the open file %s", file->path);
    return text_after(file->path, "socket:") ? "an open socket"
           : text_after(file->path, "pipe:") ? "an open pipe"
                                             : arena_format(&audit->arena, "an open descriptor (%s)", file->path);
}

static const char *describe_suspect(Audit *audit, const Object *object) {
    Arena *arena = &audit->arena;
    CHECK(object);
    if (file_of(audit, object)) return describe_file(audit, file_of(audit, object));
    if (!is_running_thread(audit, object))
        return arena_format(arena, "a random generator (%s)", class_name(arena, object_class(object)));
    return arena_format(arena, "the running thread \"%s\"",
                        string_to_utf8(arena, object_get_object(object, FIELD_THREAD_NAME)));
}

static void add_finding(Audit *audit, const char *holder, const char *subject) {
    const char *finding = arena_format(&audit->arena, "%s holds %s", holder ? holder : "its process", subject);
    VECTOR_FOR_EACH (known, &audit->findings) {
        if (text_equals(*known, finding)) return;
    }
    if (audit->findings.count < MAXIMUM_FINDINGS) VECTOR_PUSH_IN(&audit->arena, &audit->findings, finding);
}

static void name_suspects(Audit *audit) {
    Object *main_thread = ref_decode_nonnull(audit->self->peer);
    audit->holders[audit->self->peer] = audit->self->peer;
    walk(audit, &audit->app_mirrors, is_not_a_registry);
    walk(audit, &(Objects){.items = &main_thread, .count = 1}, is_not_a_registry);
    /* The JDK lists every thread and open file somewhere, which would tell the reader nothing. */
    VECTOR_FOR_EACH (suspect, &audit->suspects) {
        if (!has_random_state(audit, *suspect))
            add_finding(audit, describe_holder(audit, *suspect), describe_suspect(audit, *suspect));
    }
    walk(audit, &audit->jdk_mirrors, is_anything);
    VECTOR_FOR_EACH (suspect, &audit->suspects) {
        if (has_random_state(audit, *suspect))
            add_finding(audit, describe_holder(audit, *suspect), describe_suspect(audit, *suspect));
    }
}

static void examine(Audit *audit) {
    heap_visit_objects(sort_object, audit);
    find_own_generators(audit);
    if (audit->suspects.count) name_suspects(audit);
    if (audit->findings.count) return;
    VECTOR_FOR_EACH (file, &audit->files->all) {
        if (file->kind == OPEN_REFUSED) add_finding(audit, NULL, describe_file(audit, file));
    }
}

static bool find_classes(Audit *audit) {
    Thread *self = audit->self;
    const struct {
        const Class **class;
        const char *descriptor;
    } rows[] = {
        {&audit->generator, "Ljava/util/random/RandomGenerator;"},
        {&audit->secure_generator, "Ljava/security/SecureRandomSpi;"},
        {&audit->drbg, "Lsun/security/provider/AbstractDrbg;"},
        {&audit->stateless_generator, "Ljava/util/concurrent/ThreadLocalRandom;"},
    };
    for (size_t i = 0; i < COUNT_OF(rows) && !exception_is_pending(self); i++)
        *rows[i].class = boot_class_named(self, rows[i].descriptor);
    return !exception_is_pending(self);
}

static bool conclude(Audit *audit, Handle generators, Error *error) {
    if (audit->findings.count) {
        SCOPED_BUFFER(text);
        VECTOR_FOR_EACH (finding, &audit->findings) buffer_format(&text, "%s%s", text.count ? "; " : "", *finding);
        return error_set(error, "%s, which launches cannot share", buffer_text(&text));
    }
    handle_set(generators, handles_to_array(audit->self, known_class(CLASS_OBJECT), &audit->own_generators));
    return handle_get(generators) || exception_to_error(audit->self, error);
}

bool audit_heap(Thread *self, OpenFiles *files, Handle generators, Error *error) {
    Audit audit = {.self = self, .files = files};
    if (!find_classes(&audit)) return exception_to_error(self, error);
    audit.holders =
        mmap(NULL, HOLDER_TABLE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (audit.holders == MAP_FAILED) return error_set_errno(error, "cannot examine the heap");
    collect_garbage(self);
    world_stop(self);
    for (Thread *thread = world_threads(); thread; thread = thread->next) heap_retire_buffer(&thread->allocation);
    examine(&audit);
    world_resume(self);
    munmap(audit.holders, HOLDER_TABLE_BYTES);
    bool is_clean = conclude(&audit, generators, error);
    arena_free(&audit.arena);
    return is_clean;
}
