/* invoke-custom and invoke-polymorphic, by what they were linked to. A constant handle's fields are constants too, so
 * each of its lambda forms names the next, and inlining them leaves only the target. */
#include "base/texts.h"
#include "compiler/build/internal.h"
#include "dex/attributes.h"
#include "runtime/dynamic_link.h"
#include "runtime/object.h"

static const DynamicLink *find_link(const DexUnit *unit, const Instruction *instruction) {
    if (!opcode_has_proto(instruction->opcode)) {
        return __atomic_load_n(&unit->call_sites[instruction->index], __ATOMIC_ACQUIRE);
    }
    return link_find_polymorphic_call(unit, instruction->index, instruction->proto_index);
}

/* NULL unless the node is a constant instance of the class. A path that cannot run may hold any other. */
static Object *constant_instance(Node *node, KnownClass class) {
    Object *object = node_constant_object(node);
    return object_is_instance(object, known_class(class)) ? object : NULL;
}

/* Handles pass references as plain objects, having cast them beforehand. */
static void restore_types(Builder *builder, const Invocation *call) {
    Class *class = call->method->class;
    DexTypeList parameters = dex_proto_parameters(class_dex(class), method_proto_index(call->method));
    Node **argument = call->arguments;
    if (!method_is_static(call->method)) {
        if (!class_is_interface(class)) *argument = emit_at_least(builder, *argument, facts_of_class(class));
        argument++;
    }
    for (uint32_t i = 0; i < parameters.count; i++, argument++) {
        if ((*argument)->type != IR_REF) continue;
        const char *descriptor = dex_type_descriptor(class_dex(class), parameters.type_indexes[i]);
        *argument = emit_at_least(builder, *argument, builder_declared_facts(builder, class, descriptor));
    }
}

static bool takes_arguments(const Method *method, const Invocation *call) {
    const char *types = method_shorty(method) + 1;
    uint32_t first = !method_is_static(method);
    if (strlen(types) + first != call->count || (first && call->arguments[0]->type != IR_REF)) return false;
    for (uint32_t i = first; i < call->count; i++) {
        if (call->arguments[i]->type != ir_type_of(types[i - first])) return false;
    }
    return true;
}

/* Checks what is sure on any path that can run. Returns false if the path has ended. */
static bool prepare(Builder *builder, Invocation *call, Method *method, IrType type) {
    if (!takes_arguments(method, call) || (type != IR_VOID && type != ir_type_of(*method_shorty(method)))) {
        emit_deoptimize(builder, FAILURE_NONE);
        return false;
    }
    call->method = method;
    if (method_is_static(method)) emit_ready_to_run(builder, method->class);
    restore_types(builder, call);
    return !path_has_ended(builder);
}

static void invoke_basic(Builder *builder, Invocation *call, IrType type) {
    Node *form = emit_load_field(builder, call->arguments[0], known_field(FIELD_METHOD_HANDLE_FORM));
    const Object *constant = constant_instance(form, CLASS_LAMBDA_FORM);
    /* A form's entry may be replaced, but only by one that does the same. */
    const Object *entry = constant ? object_get_object(constant, FIELD_LAMBDA_FORM_ENTRY) : NULL;
    if (entry && compilation_know_object(builder->compilation, entry)) {
        if (prepare(builder, call, member_name_target(entry), type)) invoke_directly(builder, call);
        return;
    }
    Node *member = emit_load_field(builder, form, known_field(FIELD_LAMBDA_FORM_ENTRY));
    Node *target =
        emit_load_immutable(builder, ACCESS_METADATA, member, VM->known_field_offsets[FIELD_MEMBER_NAME_TARGET]);
    emit_indirect_call(builder, target, call, type);
}

static void invoke_constant_member(Builder *builder, LinkKind kind, Invocation *call, Method *method, IrType type) {
    if (kind != LINK_TO_STATIC && method_is_signature_polymorphic(method)) {
        invoke_basic(builder, call, type);
    } else if (!prepare(builder, call, method, type)) {
        return;
    } else if (kind == LINK_TO_VIRTUAL || kind == LINK_TO_INTERFACE) {
        invoke_virtually(builder, call, method->class);
    } else {
        invoke_directly(builder, call);
    }
}

static void invoke_member(Builder *builder, LinkKind kind, Invocation *call, IrType type) {
    Node *member = emit_null_check(builder, call->arguments[--call->count]);
    if (kind != LINK_TO_STATIC) call->arguments[0] = emit_null_check(builder, call->arguments[0]);
    const Object *constant = constant_instance(member, CLASS_MEMBER_NAME);
    if (constant && OBJECT_FIELD(MetadataId, constant, FIELD_MEMBER_NAME_TARGET)) {
        invoke_constant_member(builder, kind, call, member_name_target(constant), type);
        return;
    }
    Node *arguments[] = {emit_int(builder, kind), member, kind == LINK_TO_STATIC ? member : call->arguments[0]};
    Node *target =
        emit_leaf_call(builder, LEAF_SELECT_MEMBER, IR_INT, LOCATION_ANY, false, COUNT_OF(arguments), arguments);
    target = emit_check(builder, target, IF_NOT_EQUAL, emit_int(builder, 0), FAILURE_NONE);
    emit_indirect_call(builder, EMIT(builder, IR_BIT_CAST, IR_METADATA, target), call, type);
}

/* Sites that are linked later */

static Node *load_from_link(Builder *builder, Access access, Node *link, size_t offset_bytes) {
    return emit_load(builder, access, EMIT(builder, IR_BIT_CAST, IR_METADATA, link), NULL,
                     (Memory){(int32_t)offset_bytes, LOCATION_ANY, 0});
}

/* The instruction's DynamicLink, as an int. */
static Node *emit_link(Builder *builder, const DexUnit *unit, const Instruction *instruction) {
    bool is_listed = opcode_has_proto(instruction->opcode);
    DynamicLink **slot =
        is_listed ? &unit->polymorphic_calls[instruction->proto_index] : &unit->call_sites[instruction->index];
    Node *link = builder->path.result = load_from_link(builder, ACCESS_INT, emit_int(builder, metadata_id(slot)), 0);
    Junction found = {0}, missing = {0};
    junction_add_path(builder, &missing, emit_branch(builder, link, IF_EQUAL, emit_int(builder, 0), RARE_SHARE));
    if (is_listed) {
        Node *index = load_from_link(builder, ACCESS_INT, link, offsetof(DynamicLink, method_index));
        Node *wanted = emit_int(builder, (int32_t)instruction->index);
        junction_add_path(builder, &missing, emit_branch(builder, index, IF_NOT_EQUAL, wanted, RARE_SHARE));
    }
    junction_add(builder, &found);
    junction_enter(builder, &missing);
    Node *arguments[] = {graph_method(builder->graph, builder->activation->method),
                         emit_int(builder, (int32_t)builder->activation->step->pc)};
    builder->path.result = emit_slow_call(builder, SLOW_LINK, IR_INT, COUNT_OF(arguments), arguments);
    return junction_enter(builder, &found);
}

/* Whether linking gives an adapter or a constant object. Only the JDK can name the methods that give anything else. */
static bool can_link_later(const DexFile *dex, const Instruction *instruction, IrType type) {
    if (!opcode_has_proto(instruction->opcode)) {
        return type == IR_REF || !dex_call_site(dex, instruction->index).is_constant;
    }
    const char *name = dex_method_name(dex, instruction->index);
    return !text_equals(name, "invokeBasic") && !text_after(name, "linkTo");
}

/* Some sites cannot be linked without running Java, so ahead-of-time code reads their links as it runs. An adapter that
 * takes no appendix ignores it. */
static void invoke_unlinked(Builder *builder, const DexUnit *unit, const char *shorty) {
    const Instruction *instruction = current_instruction(builder);
    Node *link = emit_link(builder, unit, instruction);
    Node *kind = load_from_link(builder, ACCESS_BOOLEAN, link, offsetof(DynamicLink, kind));
    Node *appendix = load_from_link(builder, ACCESS_REF, link, offsetof(DynamicLink, appendix));
    Junction done = {0};
    if (text_equals(shorty, "L")) {
        builder->path.result = appendix;
        junction_add_path(builder, &done, emit_branch(builder, kind, IF_EQUAL, emit_int(builder, LINK_CONSTANT), 0.5F));
    }
    emit_check(builder, kind, IF_EQUAL, emit_int(builder, LINK_ADAPTER), FAILURE_NONE);
    Invocation call = read_arguments(builder, shorty, opcode_has_proto(instruction->opcode));
    call.arguments[call.count++] = appendix;
    emit_indirect_call(builder, load_from_link(builder, ACCESS_METADATA, link, offsetof(DynamicLink, target)), &call,
                       ir_type_of(*shorty));
    junction_enter(builder, &done);
}

static void invoke_linked(Builder *builder, const DynamicLink *link, const char *shorty) {
    IrType type = ir_type_of(*shorty);
    if (link->kind == LINK_CONSTANT) {
        builder->path.result = link->is_reference ? emit_root(builder, &link->appendix)
                                                  : graph_constant(builder->graph, type, link->primitive.as_long);
        return;
    }
    Invocation call = read_arguments(builder, shorty, link->has_receiver);
    if (link->kind == LINK_INVOKE_BASIC) {
        invoke_basic(builder, &call, type);
    } else if (link->kind != LINK_ADAPTER) {
        invoke_member(builder, link->kind, &call, type);
    } else {
        /* The interpreter passes even a null appendix to a target that has room for it. */
        if (strlen(method_shorty(link->target)) > call.count + 1) {
            call.arguments[call.count++] = emit_root(builder, &link->appendix);
        }
        if (prepare(builder, &call, link->target, type)) invoke_directly(builder, &call);
    }
}

void build_dynamic_invoke(Builder *builder) {
    const Instruction *instruction = current_instruction(builder);
    const DexUnit *unit = builder->activation->method->unit;
    uint32_t proto_index = opcode_has_proto(instruction->opcode)
                               ? instruction->proto_index
                               : dex_call_site(&unit->dex, instruction->index).proto_index;
    const char *shorty = dex_proto_shorty(&unit->dex, proto_index);
    IrType type = ir_type_of(*shorty);
    const DynamicLink *link = find_link(unit, instruction);
    if (link && link->kind != LINK_FAILED) {
        invoke_linked(builder, link, shorty);
    } else if (!link && is_ahead_of_time(builder) && can_link_later(&unit->dex, instruction, type)) {
        invoke_unlinked(builder, unit, shorty);
    } else {
        emit_deoptimize(builder, link ? FAILURE_NONE : unresolved_failure(builder));
    }
    if (type == IR_REF && !path_has_ended(builder)) {
        const char *descriptor = dex_proto_return_descriptor(&unit->dex, proto_index);
        builder->path.result = emit_at_least(builder, builder->path.result,
                                             builder_declared_facts(builder, current_class(builder), descriptor));
    }
}
