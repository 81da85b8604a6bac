/* The loads whose values are known when the code is compiled: from metadata, and from the fields and elements of a
 * constant object that never change. A path that cannot run may load from an object of the wrong class, so each case
 * checks what it reads. */
#include "base/texts.h"
#include "compiler/build/internal.h"
#include "compiler/passes.h"
#include "dex/attributes.h"
#include "runtime/module.h"
#include "runtime/object.h"
#include "runtime/resolve.h"

/* Reflection refuses to set these classes' final fields, or the JDK's modules do not open them. */
static bool has_trusted_finals(const Class *class) {
    if (class->stores_finals_late) return false;
    if (class->is_hidden || (class->super && text_equals(class->super->descriptor, "Ljava/lang/Record;"))) return true;
    if (class->loader != VM->boot_loader) return false;
    static const KnownClass values[] = {CLASS_STRING,  CLASS_BOOLEAN, CLASS_BYTE,  CLASS_CHARACTER, CLASS_SHORT,
                                        CLASS_INTEGER, CLASS_LONG,    CLASS_FLOAT, CLASS_DOUBLE};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (class == known_class(values[i])) return true;
    }
    return class->package == known_class(CLASS_METHOD_HANDLE)->package ||
           text_after(class->descriptor, "Lsun/invoke/") ||
           (text_after(class->descriptor, "Ljava/util/concurrent/atomic/") &&
            strstr(class->descriptor, "FieldUpdater$"));
}

static void mark_stored_statics(const Class *class, const DexCode *code) {
    for (uint32_t pc = 0; pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        Opcode opcode = instruction_opcode(code->insns + pc);
        Field *field =
            opcode >= OP_SPUT && opcode <= OP_SPUT_SHORT ? class_field_by_index(class, code->insns[pc + 1]) : NULL;
        if (field) field->is_rewritten = true;
    }
}

/* An old class file may store to its static final fields from any of its methods. Few do, so look, once. */
static void find_late_stores(const Class *class) {
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (method->instructions && !text_equals(method->name, "<clinit>")) {
            mark_stored_statics(class, method_code(method));
        }
    }
    for (uint32_t i = 0; i < class->field_count; i++) class->fields[i].has_known_stores = true;
}

static bool is_left_alone(const Compilation *compilation, const Field *field) {
    return !field->is_rewritten && !(field->is_set_at_launch && compilation->request.is_ahead_of_time);
}

bool field_is_constant(const Compilation *compilation, Field *field) {
    if (!(field->access_flags & ACC_FINAL)) return false;
    const Class *class = field->class;
    if (!field_is_static(field)) return is_left_alone(compilation, field) && has_trusted_finals(class);
    if (!class->is_from_jdk && !field->has_known_stores &&
        dex_class_notes(class_dex(class), class->definition).major_version < STRICT_FINAL_VERSION) {
        find_late_stores(class);
    }
    return is_left_alone(compilation, field);
}

static Value read_value(const void *address, Access access) {
    return value_load(address, "ZBCSIJFDLI"[access]);
}

static Node *constant_of(Graph *graph, Access access, Value value, size_t stable_dimensions) {
    if (access != ACCESS_REF || !value.as_ref) return graph_constant(graph, access_type(access), value.as_long);
    KnownObject *known = compilation_know_object(graph->compilation, value_as_object(value));
    if (!known) return NULL;
    known->stable_dimensions = (uint8_t)MAX(known->stable_dimensions, stable_dimensions);
    return graph_object(graph, known);
}

static Node *load_field(Graph *graph, const Object *object, Field *field) {
    Compilation *compilation = graph->compilation;
    if (field_is_static(field) ? object != class_mirror(field->class) || !class_is_initialized(field->class)
                               : !object_is_instance(object, field->class)) {
        return NULL;
    }
    /* The assumption comes first, so that a change just after the load is not missed. */
    bool is_constant =
        field->class == known_class(CLASS_CALL_SITE) && field == known_field(FIELD_CALL_SITE_TARGET)
            ? compilation_assume(compilation, (Assumption){ASSUME_SAME_TARGET, .class = object_class(object)})
            : field_is_constant(compilation, field);
    bool is_stable = field->is_stable && is_left_alone(compilation, field);
    Value value = field_get(field, object);
    if (!is_constant && !(is_stable && value.bits)) return NULL;
    /* HotSpot has compiled nothing when a program starts, so programs count on being able to replace a value then. */
    if (field_is_static(field) && compilation->request.is_ahead_of_time &&
        !compilation_assume(compilation, (Assumption){ASSUME_SAME_VALUE, .field = field})) {
        return NULL;
    }
    return constant_of(graph, access_of(*field->descriptor), value, is_stable ? strspn(field->descriptor, "[") : 0);
}

static Node *load_element(Graph *graph, const Node *load, const KnownObject *known) {
    const Object *array = handle_get(known->handle);
    const Node *index = node_origin(node_input(load, 1));
    if (!known->stable_dimensions || !class_is_array(known->class) || (index && index->op != IR_CONSTANT) ||
        access_of(*known->class->component->descriptor) != load->access) {
        return NULL;
    }
    uint8_t shift = known->class->layout.element_shift;
    uint64_t offset_bytes = ((uint64_t)(index ? index->bits : 0) << load->memory.shift) + (uint64_t)load->memory.offset;
    uint64_t position = (offset_bytes - sizeof(Array)) >> shift;
    if (position >= (uint64_t)array_length(array) || offset_bytes % (1U << shift)) return NULL;
    Value value = read_value(object_address(array, offset_bytes), load->access);
    return value.bits ? constant_of(graph, load->access, value, known->stable_dimensions - 1U) : NULL;
}

static Node *load_from_object(Graph *graph, const Node *load, const KnownObject *known) {
    const Object *object = handle_get(known->handle);
    Location location = load->memory.location;
    if (location < 0) return load_field(graph, object, metadata_at(location));
    if (location >= LOCATION_ELEMENTS) return load_element(graph, load, known);
    if (location == LOCATION_CLASS) return graph_class(graph, known->class);
    if (location == LOCATION_LENGTH) {
        return class_is_array(known->class) ? graph_constant(graph, IR_INT, array_length(object)) : NULL;
    }
    if (location != LOCATION_IMMUTABLE || load->access != ACCESS_METADATA) return NULL;
    if (known->class == known_class(CLASS_CLASS) && load->memory.offset == offsetof(Mirror, described)) {
        return graph_class(graph, class_of_mirror(object));
    }
    return NULL;
}

/* Only a Class is ever loaded from at an offset as far as its vtable. */
static Node *load_from_metadata(Graph *graph, const Node *load, const void *record) {
    size_t offset_bytes = (size_t)load->memory.offset;
    if (offset_bytes < offsetof(Class, vtable)) {
        Value value = read_value((const uint8_t *)record + offset_bytes, load->access);
        return value.bits || load->access < ACCESS_REF ? constant_of(graph, load->access, value, 0) : NULL;
    }
    const Class *class = record;
    size_t index = (offset_bytes - offsetof(Class, vtable)) / sizeof(MetadataId);
    if (class_is_interface(class) || index >= class->vtable_count) return NULL;
    return graph_method(graph, class_vtable_method(class, (uint32_t)index));
}

Node *build_constant_load(Graph *graph, const Node *load) {
    const Node *base = node_origin(node_input(load, 0));
    if (!base || load->flags & NODE_IS_VOLATILE) return NULL;
    if (base->op == IR_OBJECT) return load_from_object(graph, load, base->object);
    if (base->op != IR_CONSTANT || base->type != IR_METADATA || !base->bits || node_input(load, 1) ||
        load->memory.location != LOCATION_IMMUTABLE) {
        return NULL;
    }
    return load_from_metadata(graph, load, metadata_at((MetadataId)base->bits));
}
