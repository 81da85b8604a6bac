/* Recording which methods run, and profiles as bytes. Numbers are LEB128.
 *
 *   file:    the version, then classes and methods. The methods come in the order in which they first ran
 *   class:   0, a length, its descriptor with a terminator. Classes are numbered from 1, and 0 is one with no name
 *   method:  its class's number, its place there, its name's hash, its size in units, a length, and a body that long
 *   body:    nothing, or samples; for each failed instruction its pc plus 1 and a byte for each Failure; 0; and if it
 *            has cells, entries, back edges and each instruction's cells. A row of classes is a count and a number */
#include "base/memory.h"
#include "dex/instruction.h"
#include "runtime/code/control.h"
#include "runtime/code/record.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"
#include "runtime/profile_file.h"

#include <sys/mman.h>

enum { FORMAT_VERSION = 1, COUNT_LIMIT = 1 << 24 };

_Static_assert(sizeof(Method) >= BYTES_PER_RAN_BIT, "no two methods share a bit");

void (*profile_on_idle)(void);

/* Recording */

static bool wants_recording;
static _Atomic bool has_lesson, has_met_unresolved;
static VECTOR(MetadataId) ran; /* under the runtime lock */

void profile_start_recording(void) {
    wants_recording = true;
}

static void begin_recording(void) {
    RUNTIME_LOCK_SCOPE();
    if (profiles.ran_bits) return;
    void *bits = mmap(NULL, METADATA_RESERVED_BYTES / BYTES_PER_RAN_BIT / 8, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bits != MAP_FAILED) profiles.ran_bits = bits;
}

void profile_note_real_work(void) {
    if (wants_recording && !profiles.ran_bits) begin_recording();
}

static bool can_be_named(const Class *class) {
    return !class->is_hidden && !class->group->is_unloadable && class->loader->is_built_in;
}

static void add_to_ran(const Method *method) {
    size_t bit = profile_ran_bit(method);
    if (!profiles.ran_bits || profiles.ran_bits[bit / 8] >> bit % 8 & 1) return;
    profiles.ran_bits[bit / 8] |= 1U << bit % 8;
    if (can_be_named(method->class)) VECTOR_PUSH(&ran, metadata_id(method));
}

void profile_note_first_run(const Method *method) {
    RUNTIME_LOCK_SCOPE();
    add_to_ran(method);
}

/* An initialiser runs once. */
static bool could_be_compiled(const Method *method) {
    return !method->ahead_of_time_code && !(method->access_flags & ACC_CONSTRUCTOR && method_is_static(method));
}

uint32_t profile_count_uncompiled(void) {
    uint32_t count = 0;
    VECTOR_FOR_EACH (id, &ran) count += could_be_compiled(metadata_at(*id));
    return count;
}

uint32_t profile_novelty(void) {
    if (!profiles.table) return 0;
    RUNTIME_LOCK_SCOPE();
    uint32_t count = 0;
    PROFILES_FOR_EACH (profile) count += profile->is_novel && can_be_named(profile->method->class);
    /* A method that has merely run counts for little. */
    return count + profile_count_uncompiled() / 32;
}

void profile_note_lesson(const Code *code, const Method *method, Failure failure) {
    const Method *root = code_method(code);
    bool is_boot_code = code_is_in_boot_layer(code->entry_offset);
    profile_of(root)->is_novel = true;
    if (!can_be_named(method->class) || (is_boot_code && !can_be_named(root->class))) return;
    /* Boot code is replaced only if its own method has a failure, so it gets one that means nothing else. */
    if (is_boot_code) profile_note_failure(root, 0, FAILURE_NONE);
    *(failure == FAILURE_UNRESOLVED && !is_boot_code ? &has_met_unresolved : &has_lesson) = true;
}

bool profile_has_lesson(bool links_more) {
    return has_lesson || (has_met_unresolved && links_more);
}

/* Takes the runtime lock. */
static void lock_complete_list(void) {
    begin_recording();
    runtime_lock();
    PROFILES_FOR_EACH (profile) add_to_ran(profile->method);
}

typedef struct {
    Method *method;
    uint32_t sample_count, place;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
    const Ranked *one = left, *other = right;
    if (one->sample_count != other->sample_count) return one->sample_count > other->sample_count ? -1 : 1;
    return one->place < other->place ? -1 : 1;
}

ProfiledMethods profile_list_methods(Arena *arena) {
    lock_complete_list();
    uint32_t count = (uint32_t)ran.count;
    Ranked *ranks = ARENA_ARRAY(arena, Ranked, count);
    for (uint32_t i = 0; i < count; i++) {
        Method *method = metadata_at(ran.items[i]);
        const Profile *profile = profile_find(method);
        ranks[i] = (Ranked){method, profile ? profile->sample_count : 0, i};
    }
    runtime_unlock();
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    ProfiledMethods list = {ARENA_ARRAY(arena, Method *, count), count};
    for (uint32_t i = 0; i < count; i++) list.methods[i] = ranks[i].method;
    return list;
}

/* Writing */

typedef struct {
    const Class *class;
    uint32_t number;
} NumberedClass;

typedef struct {
    Arena arena;
    HashTable numbers;
    Buffer *bytes; /* takes the descriptors at once, so that they come before the method that first names them */
    Buffer body;
} Writer;

static bool is_of_class(const void *entry, const void *class) {
    return ((const NumberedClass *)entry)->class == class;
}

static uint32_t number_class(Writer *writer, const Class *class) {
    if (!can_be_named(class)) return 0;
    uint32_t hash = hash_word((uintptr_t) class);
    NumberedClass *entry = hash_table_find(&writer->numbers, hash, is_of_class, class);
    if (entry) return entry->number;
    entry = ARENA_NEW(&writer->arena, NumberedClass);
    *entry = (NumberedClass){class, writer->numbers.count + 1};
    hash_table_add(&writer->numbers, &writer->arena, hash, entry);
    size_t size_bytes = strlen(class->descriptor) + 1;
    buffer_append_leb128(writer->bytes, 0);
    buffer_append_leb128(writer->bytes, (uint32_t)size_bytes);
    buffer_append(writer->bytes, class->descriptor, size_bytes);
    return entry->number;
}

static void write_types(Writer *writer, TypeCells cells) {
    for (size_t row = 0; row < PROFILED_CLASS_LIMIT; row++) {
        uint32_t count = cells.classes[row] ? cells.counts[row] : 0;
        buffer_append_leb128(&writer->body, count);
        if (count) buffer_append_leb128(&writer->body, number_class(writer, metadata_at(cells.classes[row])));
    }
    buffer_append_leb128(&writer->body, cells.other_count);
    buffer_append_leb128(&writer->body, cells.null_count);
}

static void write_body(Writer *writer, const Profile *profile) {
    Buffer *body = &writer->body;
    buffer_append_leb128(body, profile->sample_count);
    for (const FailedInstruction *failed = profile->failures; failed; failed = failed->next) {
        buffer_append_leb128(body, failed->pc_units + 1);
        buffer_append(body, failed->counts, sizeof failed->counts);
    }
    buffer_append_leb128(body, 0);
    if (!profile->table) return;
    buffer_append_leb128(body, profile->entry_count);
    buffer_append_leb128(body, profile->back_edge_count);
    PROFILE_FOR_EACH_INSTRUCTION (at, profile) {
        const uint32_t *cells = profile_cells(profile, at);
        if (instruction_cells_kind(at) == CELLS_OF_TYPES) {
            write_types(writer, *(const TypeCells *)cells);
        } else {
            for (uint32_t i = 0, end = instruction_cell_count(at); i < end; i++) buffer_append_leb128(body, cells[i]);
        }
    }
}

static void write_method(Writer *writer, const Method *method) {
    const Profile *profile = profile_find(method);
    writer->body.count = 0;
    if (profile) write_body(writer, profile);
    buffer_append_leb128(writer->bytes, number_class(writer, method->class));
    buffer_append_leb128(writer->bytes, (uint32_t)(method - method->class->methods));
    buffer_append_u32(writer->bytes, method->name_hash);
    buffer_append_leb128(writer->bytes, method_code(method)->insns_size);
    buffer_append_leb128(writer->bytes, (uint32_t)writer->body.count);
    buffer_append(writer->bytes, writer->body.items, writer->body.count);
}

void profile_write(Buffer *bytes) {
    Writer writer = {.bytes = bytes};
    buffer_append_leb128(bytes, FORMAT_VERSION);
    lock_complete_list();
    VECTOR_FOR_EACH (method, &ran) write_method(&writer, metadata_at(*method));
    runtime_unlock();
    buffer_free(&writer.body);
    arena_free(&writer.arena);
}

/* Reading */

typedef VECTOR(Class *) Classes; /* by number less 1; NULL for one that is not loaded */

static Class *read_descriptor(Reader *reader, const Loader *loader) {
    uint32_t size_bytes = reader_leb128(reader);
    const char *descriptor = (const char *)reader_take(reader, size_bytes);
    if (!descriptor || !size_bytes || descriptor[size_bytes - 1]) return NULL;
    const Loader *loaders[] = {loader, VM->platform_loader, VM->boot_loader};
    Class *class = NULL;
    for (size_t i = 0; i < COUNT_OF(loaders) && !class; i++) {
        if (loaders[i]) class = loader_find_class(loaders[i], descriptor);
    }
    return class;
}

static Class *class_by_number(const Classes *classes, uint32_t number) {
    return number && number <= classes->count ? classes->items[number - 1] : NULL;
}

static void add_count(uint32_t *cell, uint32_t count) {
    *cell = (uint32_t)MIN((uint64_t)*cell + count, COUNT_LIMIT);
}

static void read_types(Reader *body, const Classes *classes, Profile *profile, TypeCells *cells) {
    for (size_t row = 0; row < PROFILED_CLASS_LIMIT; row++) {
        uint32_t count = reader_leb128(body);
        if (!count) continue;
        const Class *class = class_by_number(classes, reader_leb128(body));
        if (class && (class_is_array(class) || !(class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE)))) {
            profile_count_class(profile, cells, metadata_id(class), MIN(count, COUNT_LIMIT));
        } else {
            add_count(&cells->other_count, count);
        }
    }
    add_count(&cells->other_count, reader_leb128(body));
    add_count(&cells->null_count, reader_leb128(body));
}

static void read_cells(Reader *body, const Classes *classes, Profile *profile) {
    add_count(&profile->entry_count, reader_leb128(body));
    add_count(&profile->back_edge_count, reader_leb128(body));
    PROFILE_FOR_EACH_INSTRUCTION (at, profile) {
        uint32_t *cells = profile_cells(profile, at);
        if (instruction_cells_kind(at) == CELLS_OF_TYPES) {
            read_types(body, classes, profile, (TypeCells *)cells);
        } else {
            for (uint32_t i = 0, end = instruction_cell_count(at); i < end; i++)
                add_count(&cells[i], reader_leb128(body));
        }
    }
}

static void read_body(Reader *body, const Classes *classes, const Method *method) {
    Profile *profile = profile_of(method);
    add_count(&profile->sample_count, reader_leb128(body));
    for (uint32_t pc_plus_1; (pc_plus_1 = reader_leb128(body)) != 0;) {
        for (int failure = 0; failure < FAILURE_COUNT; failure++) {
            profile_add_failures(profile, pc_plus_1 - 1, (Failure)failure, reader_u8(body));
        }
    }
    if (reader_remaining(body)) read_cells(body, classes, profile_with_cells(method));
}

/* Returns false if the method is damaged, or cost more to read than bytes of its length could honestly ask. */
static bool read_method(Reader *reader, const Classes *classes, const Class *class, uint64_t *work_units) {
    uint32_t place = reader_leb128(reader), name_hash = reader_u32(reader), size_units = reader_leb128(reader);
    uint32_t size_bytes = reader_leb128(reader);
    Reader body = reader_over((Bytes){reader_take(reader, size_bytes), size_bytes});
    if (reader->failed) return false;
    const Method *method = class && place < class->method_count ? &class->methods[place] : NULL;
    if (!method || !method->instructions || method->name_hash != name_hash ||
        method_code(method)->insns_size != size_units) {
        return true;
    }
    profile_note_first_run(method);
    if (!size_bytes) return true;
    if (__builtin_sub_overflow(*work_units, size_units, work_units)) return false;
    read_body(&body, classes, method);
    return !body.failed;
}

bool profile_read(Thread *self, Loader *loader, Bytes bytes) {
    CHECK(self->status & THREAD_RUNNABLE);
    begin_recording();
    Reader reader = reader_over(bytes);
    Classes classes = {0};
    uint64_t work_units = 16 * MIB + 64 * (uint64_t)bytes.size;
    bool is_sound = reader_leb128(&reader) == FORMAT_VERSION;
    while (is_sound && !reader.failed && reader_remaining(&reader)) {
        uint32_t number = reader_leb128(&reader);
        if (number) {
            is_sound = read_method(&reader, &classes, class_by_number(&classes, number), &work_units);
        } else {
            VECTOR_PUSH(&classes, read_descriptor(&reader, loader));
        }
    }
    VECTOR_FREE(&classes);
    return is_sound && !reader.failed;
}
