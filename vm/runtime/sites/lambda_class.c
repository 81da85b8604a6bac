/* Writes a lambda's class, with the members that the library's would have. */
#include "dex/descriptor.h"
#include "runtime/sites/adaptation.h"
#include "runtime/sites/lambda.h"

static uint32_t lambda_count; /* in this process */

static SiteType constructor_type(const Site *site) {
    return (SiteType){primitive_class('V'), site->type.parameters, site->type.count};
}

/* `opcode` is OP_IGET or OP_IPUT. */
static void emit_captured(SiteClass *class, Opcode opcode, uint32_t number, uint32_t value) {
    site_emit_field(class, opcode, site_shorty(class->site->type.parameters[number]), value, class->parameters[0],
                    class->fields.items[number].id);
}

static void emit_new(SiteClass *class, uint32_t to, uint32_t type_id) {
    site_emit(class, (Instruction){.opcode = OP_NEW_INSTANCE, .a = to, .index = type_id});
}

static void add_fields_and_constructor(SiteClass *class) {
    const Site *site = class->site;
    site_method_begin(class, ACC_PRIVATE, "<init>", constructor_type(site), 0, 0);
    SiteCallee super = {OP_INVOKE_DIRECT, site_type_id(class, known_class(CLASS_OBJECT)), "<init>", "()V", false};
    site_emit_call(class, super, class->parameters, SITE_SCRATCH);
    for (uint32_t i = 0; i < site->type.count; i++) {
        uint32_t id = site_field_id(class, class->type_id, arena_format(site->arena, "arg$%u", i + 1),
                                    site->type.parameters[i]->descriptor);
        VECTOR_PUSH_IN(site->arena, &class->fields, (DexMemberSpec){.id = id, .access_flags = ACC_PRIVATE | ACC_FINAL});
        emit_captured(class, OP_IPUT, i, class->parameters[i + 1]);
    }
    site_emit_return(class, 'V', 0);
}

static void add_factory(SiteClass *class) {
    const Site *site = class->site;
    site_adapter_begin(class, site->type, 1, site_type_words(site->type) + 1);
    uint32_t *operands = ARENA_ARRAY(site->arena, uint32_t, site->type.count + 1);
    operands[0] = site_local(class, 'L');
    memcpy(operands + 1, class->parameters, site->type.count * sizeof *operands);
    emit_new(class, operands[0], class->type_id);
    const char *descriptor = site_type_descriptor(site->arena, constructor_type(site));
    site_emit_call(class, (SiteCallee){OP_INVOKE_DIRECT, class->type_id, "<init>", descriptor, false}, operands, 0);
    site_emit_return(class, 'L', operands[0]);
}

static SiteCallee body_callee(SiteClass *class, const Lambda *lambda) {
    bool is_in_interface = class_is_interface(lambda->owner);
    Opcode opcode = is_in_interface ? OP_INVOKE_INTERFACE : OP_INVOKE_VIRTUAL;
    if (lambda->kind == DEX_HANDLE_INVOKE_STATIC) opcode = OP_INVOKE_STATIC;
    if (lambda->kind == DEX_HANDLE_INVOKE_CONSTRUCTOR) opcode = OP_INVOKE_DIRECT;
    return (SiteCallee){opcode, site_type_id(class, lambda->owner), lambda->body->name,
                        method_descriptor(class->site->arena, lambda->body), is_in_interface};
}

static void add_forwarder(SiteClass *class, const Lambda *lambda, SiteType type) {
    const Site *site = class->site;
    SiteType body = lambda->body_type;
    bool constructs = lambda->kind == DEX_HANDLE_INVOKE_CONSTRUCTOR;
    uint32_t words = site_type_words(body) + constructs, result = SITE_SCRATCH;
    site_method_begin(class, ACC_PUBLIC, site->name, type, words, words);
    SiteCallee callee = body_callee(class, lambda);
    uint32_t *operands = ARENA_ARRAY(site->arena, uint32_t, body.count + 1), *operand = operands;
    if (constructs) {
        result = *operand++ = site_local(class, 'L');
        emit_new(class, result, callee.owner_id);
    }
    for (uint32_t i = 0; i < body.count; i++, operand++) {
        *operand = site_local(class, site_shorty(body.parameters[i]));
        if (i < site->type.count) {
            emit_captured(class, OP_IGET, i, *operand);
            continue;
        }
        uint32_t number = i - site->type.count;
        const Class *dynamic = lambda->dynamic_type.parameters[number];
        uint32_t cast =
            adaptation_emit(class, type.parameters[number], dynamic, class->parameters[number + 1], *operand);
        *operand = adaptation_emit(class, dynamic, body.parameters[i], cast, *operand);
    }
    site_emit_call(class, callee, operands, result);
    char returned = site_shorty(type.returned);
    if (returned != 'V') result = adaptation_emit(class, body.returned, type.returned, result, SITE_SCRATCH);
    site_emit_return(class, returned, result);
}

static uint32_t emit_local_text(SiteClass *class, const char *text) {
    uint32_t local = site_local(class, 'L');
    site_emit_text(class, local, text);
    return local;
}

/* Returns the register of an Object[]. It takes 4 words of locals. */
static uint32_t emit_captured_array(SiteClass *class) {
    SiteType captured = class->site->type;
    uint32_t array = site_local(class, 'L'), number = site_local(class, 'I'), value = site_local(class, 'J');
    site_emit_integer(class, number, (int32_t)captured.count);
    uint32_t array_id = site_library_type_id(class, "[Ljava/lang/Object;");
    site_emit(class, (Instruction){.opcode = OP_NEW_ARRAY, .a = array, .b = number, .index = array_id});
    for (uint32_t i = 0; i < captured.count; i++) {
        emit_captured(class, OP_IGET, i, value);
        adaptation_emit(class, captured.parameters[i], known_class(CLASS_OBJECT), value, value);
        site_emit_integer(class, number, (int32_t)i);
        site_emit(class, (Instruction){.opcode = OP_APUT_OBJECT, .a = value, .b = array, .c = number});
    }
    return array;
}

static void add_write_replace(SiteClass *class, const Lambda *lambda) {
    enum { FORM, HOST, INTERFACE, NAME, TYPE, KIND, BODY_CLASS, BODY_NAME, BODY_TYPE, DYNAMIC_TYPE, CAPTURED, COUNT };
    const Site *site = class->site;
    Arena *arena = site->arena;
    site_method_begin(class, ACC_PRIVATE | ACC_FINAL, "writeReplace", (SiteType){.returned = known_class(CLASS_OBJECT)},
                      CAPTURED + 4, COUNT);
    uint32_t operands[COUNT];
    operands[FORM] = site_local(class, 'L');
    emit_new(class, operands[FORM], site_library_owner_id(class, LIBRARY_NEW_SERIALIZED_LAMBDA));
    operands[HOST] = site_local(class, 'L');
    site_emit(class,
              (Instruction){.opcode = OP_CONST_CLASS, .a = operands[HOST], .index = site_type_id(class, site->host)});
    operands[INTERFACE] = emit_local_text(class, descriptor_to_internal_name(arena, site->type.returned->descriptor));
    operands[NAME] = emit_local_text(class, site->name);
    operands[TYPE] = emit_local_text(class, site_type_descriptor(arena, lambda->method_types.items[0]));
    operands[KIND] = site_local(class, 'I');
    site_emit_integer(class, operands[KIND], dex_method_handle_reference_kind(lambda->kind));
    operands[BODY_CLASS] = emit_local_text(class, descriptor_to_internal_name(arena, lambda->body->class->descriptor));
    operands[BODY_NAME] = emit_local_text(class, lambda->body->name);
    operands[BODY_TYPE] = emit_local_text(class, method_descriptor(arena, lambda->body));
    operands[DYNAMIC_TYPE] = emit_local_text(class, site_type_descriptor(arena, lambda->dynamic_type));
    operands[CAPTURED] = emit_captured_array(class);
    site_emit_library_call(class, LIBRARY_NEW_SERIALIZED_LAMBDA, 0, operands, 0);
    site_emit_return(class, 'L', operands[FORM]);
}

Class *lambda_class_define(const Site *site, const Lambda *lambda) {
    uint32_t number = __atomic_add_fetch(&lambda_count, 1, __ATOMIC_RELAXED);
    SiteClass class = site_class_begin(site, arena_format(site->arena, "$$Lambda$%u", number));
    class.is_lambda = true;
    VECTOR_FOR_EACH (interface, &lambda->interfaces) {
        VECTOR_PUSH_IN(site->arena, &class.interface_ids, site_type_id(&class, *interface));
    }
    add_fields_and_constructor(&class);
    VECTOR_FOR_EACH (type, &lambda->method_types) add_forwarder(&class, lambda, *type);
    if (lambda->is_serializable) add_write_replace(&class, lambda);
    if (site->type.count) add_factory(&class);
    return site_class_define(&class);
}
