/* The records of a heap dump. An object's id is its reference, and a class's is its mirror's. Readers take ids of four
 * bytes to mean references of four and headers of eight, as roe's are.
 *
 * A class's or field's name has the offset of that record in the metadata as its id, so no table of strings is kept.
 * Those offsets are multiples of 8, which leaves the other numbers for other strings. */
#include "libcore/heap_dump/heap_dump.h"

#include "base/texts.h"
#include "libcore/heap_dump/heap_dump_stream.h"
#include "libcore/system/stack_trace.h"
#include "runtime/loader.h"
#include "runtime/monitor.h"
#include "runtime/object.h"
#include "runtime/stack.h"
#include "runtime/upcalls.h"

enum { RECORD_STRING = 0x01, RECORD_CLASS = 0x02, RECORD_FRAME = 0x04, RECORD_TRACE = 0x05 };

enum {
    ROOT_JNI_GLOBAL = 0x01,
    ROOT_JNI_LOCAL = 0x02,
    ROOT_JAVA_FRAME = 0x03,
    ROOT_STICKY_CLASS = 0x05,
    ROOT_MONITOR = 0x07,
    ROOT_THREAD = 0x08,
    ROOT_UNKNOWN = 0xff,
    ENTRY_CLASS = 0x20,
    ENTRY_INSTANCE = 0x21,
    ENTRY_OBJECT_ARRAY = 0x22,
    ENTRY_PRIMITIVE_ARRAY = 0x23,
};

enum { ID = HPROF_ID_BYTES, EMPTY_TRACE = 1, NATIVE_LINE = -3, NO_FRAME = -1, BRACKETED_NAME = 2 };

static const struct {
    uint8_t code, size_bytes;
} types['[' + 1] = {['L'] = {2, ID}, ['['] = {2, ID}, ['Z'] = {4, 1}, ['C'] = {5, 2},  ['F'] = {6, 4},
                    ['D'] = {7, 8},  ['B'] = {8, 1},  ['S'] = {9, 2}, ['I'] = {10, 4}, ['J'] = {11, 8}};

typedef struct {
    HprofStream stream;
    VECTOR(const Class *) classes;
    uint32_t string_count, frame_count;
    /* The roots that are being visited */
    uint8_t root_tag;
    uint32_t thread_serial;
    int32_t frame_number;
} Dump;

static uint32_t serial_of(const void *metadata) {
    return (uint32_t)((uintptr_t)metadata - METADATA_BASE);
}

static Ref id_of(const Class *class) {
    return class ? class->layout.mirror : 0;
}

static uint8_t type_of(const Field *field) {
    return (uint8_t)field->descriptor[0];
}

/* The format has no class for a primitive type, so its mirror is a plain instance. */
static const Class *class_described_by(const Object *object) {
    if (object_layout(object)->kind != LAYOUT_MIRROR || !((const Mirror *)object)->described) return NULL;
    const Class *class = class_of_mirror(object);
    return class_is_primitive(class) ? NULL : class;
}

/* Names */

static uint32_t write_string(Dump *dump, uint32_t id, const char *text, size_t length) {
    hprof_begin_record(&dump->stream, RECORD_STRING, ID + length);
    hprof_u32(&dump->stream, id);
    hprof_write_numbers(&dump->stream, text, 1, length);
    return id;
}

static uint32_t write_other_string(Dump *dump, const char *text) {
    return write_string(dump, 2 * dump->string_count++ + 1, text, strlen(text));
}

static void write_names(Object *object, void *context) {
    Dump *dump = context;
    const Class *class = class_described_by(object);
    if (!class) return;
    VECTOR_PUSH(&dump->classes, class);
    size_t trimmed = !class_is_array(class);
    write_string(dump, serial_of(class), class->descriptor + trimmed, strlen(class->descriptor) - 2 * trimmed);
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        write_string(dump, serial_of(field), field->name, strlen(field->name));
        if (class != object_class(object)) continue;
        SCOPED_ARENA(arena);
        const char *bracketed = arena_format(&arena, "<%s>", field->name);
        write_string(dump, serial_of(field) + BRACKETED_NAME, bracketed, strlen(bracketed));
    }
    uint32_t body[] = {serial_of(class), id_of(class), EMPTY_TRACE, serial_of(class)};
    hprof_begin_record(&dump->stream, RECORD_CLASS, sizeof body);
    hprof_write_numbers(&dump->stream, body, sizeof *body, COUNT_OF(body));
}

/* Stacks. A thread's serial number is its lock_id, which is never 0. */

static uint32_t trace_serial(const Thread *thread) {
    return EMPTY_TRACE + thread->lock_id;
}

static void write_frame(Dump *dump, const StackWalk *walk) {
    SCOPED_ARENA(arena);
    const Method *method = walk->method;
    const char *source = class_source_file(method->class);
    int32_t line = method->access_flags & ACC_NATIVE ? NATIVE_LINE : method_line_number(method, walk->pc_units);
    uint32_t body[] = {++dump->frame_count,
                       write_other_string(dump, method->name),
                       write_other_string(dump, method_descriptor(&arena, method)),
                       write_other_string(dump, source ? source : "Unknown Source"),
                       serial_of(method->class),
                       (uint32_t)line};
    hprof_begin_record(&dump->stream, RECORD_FRAME, sizeof body);
    hprof_write_numbers(&dump->stream, body, sizeof *body, COUNT_OF(body));
}

/* Its frames are those written since there were `frames_before`. */
static void write_trace(Dump *dump, uint32_t serial, uint32_t thread_serial, uint32_t frames_before) {
    uint32_t depth = dump->frame_count - frames_before, head[] = {serial, thread_serial, depth};
    hprof_begin_record(&dump->stream, RECORD_TRACE, sizeof head + (size_t)depth * ID);
    hprof_write_numbers(&dump->stream, head, sizeof *head, COUNT_OF(head));
    for (uint32_t i = 1; i <= depth; i++) hprof_u32(&dump->stream, frames_before + i);
}

static void write_stacks(Dump *dump) {
    write_trace(dump, EMPTY_TRACE, 0, 0);
    for (const Thread *thread = world_threads(); thread; thread = thread->next) {
        if (!thread->peer) continue;
        uint32_t frames_before = dump->frame_count;
        for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk);) write_frame(dump, &walk);
        write_trace(dump, trace_serial(thread), thread->lock_id, frames_before);
    }
}

/* Classes */

/* A class has no instance entry, so what its mirror refers to is shown among its statics, as "<name>". */
static bool is_shown_with_statics(const Field *mirror_field, const Object *mirror) {
    return !field_is_static(mirror_field) && type_is_reference((char)type_of(mirror_field)) &&
           *(const Ref *)object_address(mirror, mirror_field->offset_bytes);
}

static size_t value_bytes(const Class *class) {
    size_t size_bytes = 0;
    for (; class; class = class->super) {
        for (uint32_t i = class->field_count; i > 0 && !field_is_static(&class->fields[i - 1]); i--) {
            size_bytes += types[type_of(&class->fields[i - 1])].size_bytes;
        }
    }
    return size_bytes;
}

static void write_value(HprofStream *stream, const Field *field, const Object *holder) {
    hprof_write_numbers(stream, object_address(holder, field->offset_bytes), types[type_of(field)].size_bytes, 1);
}

static void write_declaration(HprofStream *stream, const Field *field, uint32_t name) {
    hprof_u32(stream, name);
    hprof_u8(stream, types[type_of(field)].code);
}

static void write_class(HprofStream *stream, const Class *class) {
    const Object *mirror = class_mirror(class);
    const Class *meta = object_class(mirror);
    uint32_t static_count = 0, shown_count = 0;
    size_t values_bytes = 0;
    for (; static_count < class->field_count && field_is_static(&class->fields[static_count]); static_count++) {
        values_bytes += types[type_of(&class->fields[static_count])].size_bytes;
    }
    for (uint32_t i = 0; i < meta->field_count && static_count + shown_count < UINT16_MAX; i++) {
        shown_count += is_shown_with_statics(&meta->fields[i], mirror);
    }
    /* The zeros are its signers, its protection domain, and two reserved ids. */
    uint32_t head[] = {id_of(class),
                       EMPTY_TRACE,
                       id_of(class->super),
                       class->loader->object,
                       0,
                       0,
                       0,
                       0,
                       (uint32_t)value_bytes(class)};
    hprof_begin_entry(stream, ENTRY_CLASS,
                      sizeof head + 3 * sizeof(uint16_t) + (size_t)(class->field_count + shown_count) * (ID + 1) +
                          values_bytes + (size_t)shown_count * ID);
    hprof_write_numbers(stream, head, sizeof *head, COUNT_OF(head));
    hprof_u16(stream, 0); /* constants */
    hprof_u16(stream, (uint16_t)(static_count + shown_count));
    for (uint32_t i = 0; i < static_count; i++) {
        write_declaration(stream, &class->fields[i], serial_of(&class->fields[i]));
        write_value(stream, &class->fields[i], mirror);
    }
    for (const Field *field = meta->fields; shown_count; field++) {
        if (!is_shown_with_statics(field, mirror)) continue;
        write_declaration(stream, field, serial_of(field) + BRACKETED_NAME);
        write_value(stream, field, mirror);
        shown_count--;
    }
    hprof_u16(stream, (uint16_t)(class->field_count - static_count));
    for (uint32_t i = static_count; i < class->field_count; i++) {
        write_declaration(stream, &class->fields[i], serial_of(&class->fields[i]));
    }
}

/* Objects */

static void write_instance(HprofStream *stream, const Object *object) {
    const Class *class = object_class(object);
    size_t size_bytes = value_bytes(class);
    uint32_t head[] = {ref_encode(object), EMPTY_TRACE, id_of(class), (uint32_t)size_bytes};
    hprof_begin_entry(stream, ENTRY_INSTANCE, sizeof head + size_bytes);
    hprof_write_numbers(stream, head, sizeof *head, COUNT_OF(head));
    for (; class; class = class->super) {
        uint32_t first = class->field_count;
        while (first > 0 && !field_is_static(&class->fields[first - 1])) first--;
        for (uint32_t i = first; i < class->field_count; i++) write_value(stream, &class->fields[i], object);
    }
}

/* A record holds less than 4 GiB, so a longer array is cut short, as on HotSpot. */
static void write_array(HprofStream *stream, const Object *array) {
    const Class *class = object_class(array);
    uint8_t type = (uint8_t) class->descriptor[1];
    bool holds_objects = type_is_reference((char)type);
    size_t head_bytes = 3 * sizeof(uint32_t) + (holds_objects ? ID : 1), element_bytes = types[type].size_bytes;
    size_t length = MIN((size_t)array_length(array), (UINT32_MAX - 1 - head_bytes) / element_bytes);
    hprof_begin_entry(stream, holds_objects ? ENTRY_OBJECT_ARRAY : ENTRY_PRIMITIVE_ARRAY,
                      head_bytes + length * element_bytes);
    hprof_u32(stream, ref_encode(array));
    hprof_u32(stream, EMPTY_TRACE);
    hprof_u32(stream, (uint32_t)length);
    if (holds_objects) {
        hprof_u32(stream, id_of(class));
    } else {
        hprof_u8(stream, types[type].code);
    }
    hprof_write_numbers(stream, ARRAY_ELEMENTS(uint8_t, array), element_bytes, length);
}

static void write_object(Object *object, void *context) {
    HprofStream *stream = context;
    if (stream->failure || class_described_by(object)) return;
    if (layout_is_array(object_layout(object))) {
        write_array(stream, object);
    } else {
        write_instance(stream, object);
    }
}

/* Roots */

static void write_root(Dump *dump, uint8_t tag, Ref object) {
    if (!object) return;
    uint32_t body[] = {object, dump->thread_serial, (uint32_t)dump->frame_number};
    size_t count = tag == ROOT_JNI_LOCAL || tag == ROOT_JAVA_FRAME ? 3 : 1;
    if (tag == ROOT_JNI_GLOBAL) body[count++] = object; /* as the id of the global reference itself */
    if (tag == ROOT_THREAD) body[2] = EMPTY_TRACE + dump->thread_serial, count = 3;
    hprof_begin_entry(&dump->stream, tag, count * sizeof *body);
    hprof_write_numbers(&dump->stream, body, sizeof *body, count);
}

static void visit_root(Ref *slot, void *context) {
    Dump *dump = context;
    write_root(dump, dump->root_tag, *slot);
}

static void write_thread_roots(Dump *dump, Thread *thread) {
    dump->thread_serial = thread->lock_id;
    write_root(dump, ROOT_THREAD, thread->peer);
    dump->root_tag = thread->peer ? ROOT_JAVA_FRAME : ROOT_UNKNOWN;
    dump->frame_number = 0;
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk); dump->frame_number++) {
        stack_visit_frame_roots(&walk, visit_root, dump);
    }
    dump->root_tag = thread->peer ? ROOT_JNI_LOCAL : ROOT_UNKNOWN;
    dump->frame_number = thread->top_frame ? 0 : NO_FRAME;
    visit_root(&thread->exception, dump);
    handle_stack_visit(&thread->handles, visit_root, dump);
}

static void write_roots(Dump *dump) {
    for (Thread *thread = world_threads(); thread; thread = thread->next) write_thread_roots(dump, thread);
    VECTOR_FOR_EACH (class, &dump->classes) {
        if (!(*class)->layout.is_unloadable) write_root(dump, ROOT_STICKY_CLASS, id_of(*class));
    }
    dump->root_tag = ROOT_MONITOR;
    monitors_visit(visit_root, dump);
    dump->root_tag = ROOT_JNI_GLOBAL;
    jni_visit_roots(visit_root, dump);
    dump->root_tag = ROOT_UNKNOWN;
    groups_visit_roots(ROOTS_STRONG, visit_root, dump);
    write_root(dump, ROOT_UNKNOWN, VM->main_thread_group);
    write_root(dump, ROOT_UNKNOWN, VM->held_back_threads);
    write_root(dump, ROOT_UNKNOWN, VM->pending_references);
    for (size_t i = 0; i < PREALLOCATED_ERROR_COUNT; i++) write_root(dump, ROOT_UNKNOWN, VM->out_of_memory_errors[i]);
}

uint64_t heap_dump_write(Thread *self, int descriptor) {
    Dump dump = {.stream = hprof_open(descriptor)};
    if (!dump.stream.failure) {
        collect_garbage(self);
        world_stop(self);
        heap_visit_objects(write_names, &dump);
        write_stacks(&dump);
        VECTOR_FOR_EACH (class, &dump.classes) write_class(&dump.stream, *class);
        heap_visit_objects(write_object, &dump.stream);
        write_roots(&dump);
        world_resume(self);
        VECTOR_FREE(&dump.classes);
    }
    return hprof_close(&dump.stream) ? dump.stream.written_bytes : 0;
}
