#include "runtime/code/virtual_objects.h"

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

static Object *allocate(Thread *self, const SiteObject *object) {
    const ObjectLayout *layout = &object->class->layout;
    if (!layout_is_array(layout)) return object_allocate_surely(self, object->class, layout->instance_bytes);
    Array *array = (Array *)object_allocate_surely(self, object->class, layout_array_bytes(layout, object->length));
    array->length = object->length;
    return &array->object;
}

static void allocate_all(Thread *self, const CompiledFrame *frame, SiteValues list, Handle *objects) {
    for (uint32_t i = 0; i < list.left; i++) {
        SiteObject object = read_object(&list.at);
        const Object *cached = find_cached_box(frame, &object, list.at);
        objects[i] = handle_new(self, cached ? cached : allocate(self, &object));
        for (uint32_t field = 0; field < object.field_count; field++) read_field(&list.at);
    }
}

/* They may refer to one another, so all are allocated before any is filled. */
void virtual_objects_make(Thread *self, const CompiledFrame *frame, Handle *objects) {
    SiteValues list = site_values(&frame->site, frame->site.objects);
    allocate_all(self, frame, list, objects);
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
}
