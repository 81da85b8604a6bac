/* Ordinary invokes. A virtual call's target is sought in the receiver's facts, then in the class hierarchy, then in the
 * profile. Only if none of them names it does the code load it from a table. */
#include "compiler/build/internal.h"
#include "runtime/resolve.h"

/* Where a site has seen more classes than the profile holds, one gets its own test if it has this share. */
static const float TESTED_CLASS_SHARE = 0.2F;

Invocation read_arguments(Builder *builder, const char *shorty, bool has_receiver) {
    const Instruction *instruction = current_instruction(builder);
    Invocation call = {.arguments = ARENA_ARRAY(builder->arena, Node *, instruction->argument_count + 1)};
    uint32_t word = 0;
    if (has_receiver) {
        Node *receiver = read_register(builder, instruction_argument(instruction, word++), IR_REF);
        call.arguments[call.count++] = emit_null_check(builder, receiver);
    }
    for (const char *type = shorty + 1; *type; word += type_word_count(*type++)) {
        call.arguments[call.count++] =
            read_register(builder, instruction_argument(instruction, word), ir_type_of(*type));
    }
    return call;
}

/* Calls */

static Node *new_call(const Builder *builder, Node *target, const Invocation *call, IrType type) {
    Node *node = node_new(builder->graph, IR_CALL, type, call->count + 1, NULL);
    node->inputs[0] = target;
    for (uint32_t i = 0; i < call->count; i++) node->inputs[i + 1] = call->arguments[i];
    node->state = state_after(builder);
    return node;
}

void emit_indirect_call(Builder *builder, Node *target, const Invocation *call, IrType type) {
    Node *node = new_call(builder, target, call, type);
    if (type == IR_REF && call->method) {
        const Class *class = call->method->class;
        node->facts = builder_declared_facts(
            builder, class, dex_proto_return_descriptor(class_dex(class), method_proto_index(call->method)));
    }
    node = emit_catching(builder, node);
    builder->path.result = type == IR_VOID ? NULL : node;
}

static void emit_call_through(Builder *builder, Node *target, const Invocation *call) {
    emit_indirect_call(builder, target, call, ir_type_of(*method_shorty(call->method)));
}

void emit_call(Builder *builder, const Invocation *call) {
    emit_call_through(builder, graph_method(builder->graph, call->method), call);
}

/* Object's constructor registers an object that needs finalising, and otherwise does nothing. */
static void construct_object(Builder *builder, const Invocation *call) {
    const Facts *facts = &call->arguments[0]->facts;
    if (facts->is_exact) {
        if (facts->class->has_finalizer) emit_call(builder, call);
        return;
    }
    Node *class = emit_class_of(builder, call->arguments[0]);
    Node *has_finalizer = emit_load_immutable(builder, ACCESS_BOOLEAN, class, offsetof(Class, has_finalizer));
    if (!builder_has_failed(builder, FAILURE_INTRINSIC) && !(facts->class && facts->class->has_finalizer)) {
        emit_check(builder, has_finalizer, IF_EQUAL, emit_int(builder, 0), FAILURE_INTRINSIC);
        return;
    }
    Junction done = {0};
    junction_add_path(builder, &done, emit_branch(builder, has_finalizer, IF_EQUAL, emit_int(builder, 0), 0.9F));
    emit_call(builder, call);
    junction_enter(builder, &done);
}

void invoke_directly(Builder *builder, const Invocation *call) {
    if (path_has_ended(builder)) return;
    builder->path.result = NULL;
    if (call->method->kind == METHOD_IS_OBJECT_CONSTRUCTOR) {
        construct_object(builder, call);
        return;
    }
    const Intrinsic *intrinsic = intrinsic_find(call->method);
    if ((intrinsic && intrinsic->function(builder, call, intrinsic->variant)) || path_has_ended(builder)) return;
    const Body *body = choose_inlining(builder, call, builder->path.frequency);
    if (body) {
        parse_inlined(builder, body, call);
    } else {
        emit_call(builder, call);
    }
}

/* Dispatch */

typedef struct {
    const Invocation *call;
    Class *named;
    Node *receiver;
} Dispatch;

/* NULL if calling it on an instance of the class is a linkage error. */
static Method *select_in(const Dispatch *dispatch, const Class *class) {
    Method *method = dispatch->call->method;
    if (!class_is_interface(method->class) && !class_is_subclass(class, method->class)) return NULL;
    Method *target = method_select_quietly(class, method);
    bool is_hidden =
        target && class_is_interface(dispatch->named) && !(target->access_flags & (ACC_PUBLIC | ACC_PRIVATE));
    return is_hidden ? NULL : target;
}

static Invocation with_receiver(const Builder *builder, const Dispatch *dispatch, Node *receiver) {
    Invocation call = *dispatch->call;
    call.arguments = arena_copy(builder->arena, call.arguments, call.count * sizeof(Node *));
    call.arguments[0] = receiver;
    return call;
}

static void invoke_on(Builder *builder, const Dispatch *dispatch, Node *receiver, Method *target) {
    Invocation call = with_receiver(builder, dispatch, improve_registers(builder, dispatch->receiver, receiver));
    call.method = target;
    invoke_directly(builder, &call);
}

/* The method that every instance of the class runs, or NULL. */
static Method *find_sole_target(const Builder *builder, const Dispatch *dispatch, Class *class, bool is_exact) {
    Method *target = class_is_interface(class) ? NULL : select_in(dispatch, class);
    if (!target || is_exact || target->access_flags & ACC_FINAL || class_has_no_subtype(class) ||
        target->vtable_index == NO_VTABLE_INDEX || class_is_array(class)) {
        return target;
    }
    if (target->access_flags & ACC_ABSTRACT) return NULL;
    Compilation *compilation = builder->compilation;
    if (!class_is_interface(target->class) && target->kind != METHOD_IS_CONFLICT &&
        compilation_assume(compilation, (Assumption){ASSUME_NOT_OVERRIDDEN, .method = target})) {
        return target;
    }
    return compilation_assume(compilation, (Assumption){ASSUME_NO_SUBCLASS, .class = class}) ? target : NULL;
}

static bool invoke_by_hierarchy(Builder *builder, const Dispatch *dispatch, Class *class) {
    Node *receiver = dispatch->receiver;
    Method *target = find_sole_target(builder, dispatch, class, receiver->facts.is_exact);
    if (target) invoke_on(builder, dispatch, emit_at_least(builder, receiver, facts_of_class(class)), target);
    return target != NULL;
}

/* The class is checked, which an interface needs anyway, so no assumption is. */
static bool invoke_by_sole_implementor(Builder *builder, const Dispatch *dispatch, const Class *class) {
    if (!(class->access_flags & (ACC_INTERFACE | ACC_ABSTRACT)) || builder_has_failed(builder, FAILURE_TYPE) ||
        (is_ahead_of_time(builder) && class->is_from_jdk)) {
        return false;
    }
    Class *implementor = class_sole_implementor(class);
    Method *target = implementor ? find_sole_target(builder, dispatch, implementor, false) : NULL;
    if (!target) return false;
    invoke_on(builder, dispatch, emit_check_type(builder, dispatch->receiver, implementor, false, FAILURE_TYPE),
              target);
    return true;
}

static void invoke_by_table(Builder *builder, const Dispatch *dispatch) {
    Method *method = dispatch->call->method;
    Node *receiver = dispatch->receiver, *target;
    if (path_has_ended(builder)) return;
    if (class_is_interface(dispatch->named) && class_is_interface(method->class)) {
        compilation_use_class(builder->compilation, method->class);
        target = NODE_NEW(builder->graph, IR_INTERFACE_METHOD, IR_METADATA, emit_class_of(builder, receiver));
        target->method = method;
        target->failure = failure_unless_repeated(builder, FAILURE_THROWS);
        target = emit(builder, target);
    } else {
        size_t offset_bytes =
            offsetof(Class, vtable) + method_vtable_index_in(dispatch->named, method) * sizeof(MetadataId);
        target = emit_load_immutable(builder, ACCESS_METADATA, emit_class_of(builder, receiver), offset_bytes);
    }
    emit_call_through(builder, target, dispatch->call);
}

/* Keeps the classes that are worth a test. Those dropped count as others. */
static void choose_classes(Builder *builder, const Dispatch *dispatch, TypeProfile *profile, float total) {
    bool has_others = profile->other_count > 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < profile->class_count; i++) {
        Method *target = select_in(dispatch, profile->classes[i]);
        Invocation call = {target, dispatch->call->arguments, dispatch->call->count};
        float share = (float)profile->counts[i] / total;
        if (target && (!has_others || (share >= TESTED_CLASS_SHARE &&
                                       (intrinsic_find(target) ||
                                        choose_inlining(builder, &call, builder->path.frequency * share))))) {
            profile->classes[kept] = profile->classes[i];
            profile->counts[kept++] = profile->counts[i];
        } else {
            profile->other_count = MAX(profile->other_count, 1);
        }
    }
    profile->class_count = kept;
}

static void invoke_by_profile(Builder *builder, const Dispatch *dispatch, TypeProfile profile) {
    float remaining = (float)profile.other_count + 1;
    for (uint32_t i = 0; i < profile.class_count; i++) remaining += (float)profile.counts[i];
    choose_classes(builder, dispatch, &profile, remaining);
    bool is_complete = !profile.other_count && !builder_has_failed(builder, FAILURE_TYPE);
    Node *receiver = dispatch->receiver;
    Junction done = {0};
    for (uint32_t i = 0; i < profile.class_count; i++) {
        Class *class = profile.classes[i];
        Method *target = select_in(dispatch, class);
        if (is_complete && i + 1 == profile.class_count) {
            invoke_on(builder, dispatch, emit_check_type(builder, receiver, class, true, FAILURE_TYPE), target);
            junction_enter(builder, &done);
            return;
        }
        float share = MIN(MAX((float)profile.counts[i] / remaining, RARE_SHARE), 1 - RARE_SHARE);
        remaining -= (float)profile.counts[i];
        Node *is_match = emit_instance_of(builder, receiver, class, true);
        Path others = emit_branch(builder, is_match, IF_EQUAL, emit_int(builder, 0), 1 - share);
        Facts facts = {.class = class, .is_exact = true, .is_non_null = true};
        invoke_on(builder, dispatch, emit_refine(builder, receiver, facts), target);
        junction_add(builder, &done);
        builder->path = others;
    }
    invoke_by_table(builder, dispatch);
    junction_enter(builder, &done);
}

void invoke_virtually(Builder *builder, const Invocation *call, Class *named) {
    if (path_has_ended(builder)) return;
    Method *method = call->method;
    Dispatch dispatch = {call, named, call->arguments[0]};
    if (class_is_interface(named) && !(method->access_flags & (ACC_PUBLIC | ACC_PRIVATE))) {
        emit_deoptimize(builder, FAILURE_NONE);
        return;
    }
    if (method->vtable_index == NO_VTABLE_INDEX || method->access_flags & ACC_FINAL) {
        Node *receiver = dispatch.receiver;
        if (class_is_interface(method->class)) {
            receiver = emit_check_type(builder, receiver, method->class, false, FAILURE_NONE);
        }
        invoke_on(builder, &dispatch, receiver, method);
        return;
    }
    const Facts *facts = &dispatch.receiver->facts;
    Class *class = facts->class && (facts->is_exact || class_is_assignable(facts->class, named)) ? facts->class : named;
    if (invoke_by_hierarchy(builder, &dispatch, class)) return;
    TypeProfile profile = find_type_profile(builder, dispatch.receiver);
    if (profile.class_count == 1 || !invoke_by_sole_implementor(builder, &dispatch, class)) {
        invoke_by_profile(builder, &dispatch, profile);
    }
}

/* invokespecial looks again from the direct superclass, unless it names an interface. */
static Method *select_for_super(const Class *super, const Class *named, Method *method) {
    if (class_is_interface(named) || method->vtable_index == NO_VTABLE_INDEX) return method;
    uint32_t index = method_vtable_index_in(named, method);
    return index < super->vtable_count ? class_vtable_method(super, index) : method;
}

void build_invoke(Builder *builder) {
    const Instruction *instruction = current_instruction(builder);
    InvokeKind kind = opcode_invoke_kind(instruction->opcode);
    Class *referrer = current_class(builder), *named;
    Method *method = resolve_method_quietly(referrer, instruction->index, kind, &named);
    if (!method) {
        emit_deoptimize(builder, unresolved_failure(builder));
        return;
    }
    if (kind == INVOKE_STATIC) emit_ready_to_run(builder, method->class);
    Invocation call = read_arguments(builder, method_shorty(method), kind != INVOKE_STATIC);
    call.method = kind == INVOKE_SUPER ? select_for_super(referrer->super, named, method) : method;
    if (kind == INVOKE_VIRTUAL || kind == INVOKE_INTERFACE) {
        invoke_virtually(builder, &call, named);
    } else {
        invoke_directly(builder, &call);
    }
}
