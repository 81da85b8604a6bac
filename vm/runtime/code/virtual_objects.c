#include "runtime/code/virtual_objects.h"

#include "dex/instruction.h"
#include "runtime/code/boxes.h"
#include "runtime/monitor.h"
#include "runtime/object.h"

uint32_t virtual_objects_count(const Site *site) {
    return site_values(site, site->objects).left;
}

/* Leaves `*at` at its fields. */
static SiteObject read_object(const uint8_t **at) {
    SiteObject object = {.class = site_metadata_read(at)};
    object.length = (int32_t)leb128_read(at);
    object.lock_count = leb128_read(at);
    object.field_count = leb128_read(at);
    return object;
}

static SiteField read_field(const uint8_t **at) {
    uint32_t place = leb128_read(at);
    return (SiteField){place >> FIELD_OFFSET_SHIFT, place & ((1 << FIELD_OFFSET_SHIFT) - 1), site_value_read(at)};
}

/* If the object is a box whose number has a cached one, that. `at` is at its fields. */
static Object *find_cached_box(const CompiledFrame *frame, const SiteObject *object, const uint8_t *at) {
    SiteField cache = object->field_count ? read_field(&at) : (SiteField){.offset_bytes = sizeof(Object)};
    if (cache.offset_bytes != BOX_CACHE_OFFSET) return NULL;
    int64_t number = 0;
    if (object->field_count > 1) {
        SiteValue value = read_field(&at).value;
        Value read = compiled_frame_read(frame, value);
        number = value.type == SITE_WIDE ? read.as_long : read.as_int;
    }
    const Object *boxes = value_as_object(compiled_frame_read(frame, cache.value));
    uint64_t index = (uint64_t)number - (uint64_t)box_least_cached(object->class);
    return index < (uint64_t)array_length(boxes) ? array_get_object(boxes, (int32_t)index) : NULL;
}

static bool allocate_all(Thread *self, const CompiledFrame *frame, SiteValues list, Handle *objects) {
    for (uint32_t i = 0; i < list.left; i++) {
        SiteObject object = read_object(&list.at);
        Class *class = object.class;
        Object *made = find_cached_box(frame, &object, list.at);
        if (!made)
            made = class_is_array(class) ? array_new(self, class, object.length)
                                         : object_allocate(self, class, class->layout.instance_bytes);
        if (!made) return false;
        objects[i] = handle_new(self, made);
        for (uint32_t field = 0; field < object.field_count; field++) read_field(&list.at);
    }
    return true;
}

/* They may refer to one another, so all are allocated before any is filled. */
bool virtual_objects_make(Thread *self, const CompiledFrame *frame, Handle *objects) {
    SiteValues list = site_values(&frame->site, frame->site.objects);
    if (!allocate_all(self, frame, list, objects)) return false;
    for (uint32_t i = 0; i < list.left; i++) {
        SiteObject object = read_object(&list.at);
        Object *made = handle_get(objects[i]);
        bool is_cached = find_cached_box(frame, &object, list.at);
        for (; object.field_count; object.field_count--) {
            SiteField field = read_field(&list.at);
            if (is_cached || field.offset_bytes == BOX_CACHE_OFFSET) continue;
            char type = field.value.type == SITE_REF ? 'L' : "BSIJ"[field.size_shift];
            value_store(object_address(made, field.offset_bytes), type,
                        virtual_objects_read(frame, objects, field.value));
        }
        for (; object.lock_count; object.lock_count--) monitor_enter(self, made); /* no other thread can contend */
    }
    return true;
}

/* The handler that takes every exception thrown there, or DEX_NO_INDEX. */
static uint32_t last_resort(const Method *method, uint32_t pc_units) {
    DexHandlers handlers = dex_code_handlers(method_code(method), pc_units);
    for (DexHandler handler; dex_handlers_next(&handlers, &handler);) {
        if (handler.type_index == DEX_NO_INDEX) return handler.pc;
    }
    return DEX_NO_INDEX;
}

static bool only_moves(Opcode opcode) {
    return opcode <= OP_MOVE_EXCEPTION;
}

/* Each lock that a method holds has a handler that starts by releasing it, and that lies within the next outer one's
 * range, as the code of a `finally` does. */
static void release_locks(Thread *self, const CompiledFrame *frame, const Scope *scope) {
    const uint16_t *instructions = scope->method->instructions;
    for (uint32_t pc = scope->pc_units, handler; (handler = last_resort(scope->method, pc)) != DEX_NO_INDEX;) {
        if (handler <= pc) return;
        for (pc = handler; only_moves(instruction_opcode(instructions + pc));) {
            pc += instruction_size_units(instructions + pc);
        }
        if (instruction_opcode(instructions + pc) != OP_MONITOR_EXIT) continue;
        Object *object = value_as_object(compiled_frame_read_register(frame, scope, instructions[pc++] >> 8));
        if (object && monitor_is_held(self, object)) CHECK(monitor_exit(self, object));
    }
}

void virtual_objects_abandon_frame(Thread *self, const CompiledFrame *frame) {
    for (uint32_t place = frame->site.scope; place;) {
        Scope scope = site_scope(&frame->site, place);
        release_locks(self, frame, &scope);
        place = scope.caller;
    }
}
