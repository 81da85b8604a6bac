/* Loads and stores of fields. */
#include "compiler/build/internal.h"
#include "runtime/resolve.h"

static Node *new_access(const Builder *builder, IrOp op, Node *holder, const Field *field, Node *value) {
    Access access = access_of(*field->descriptor);
    Node *node = value ? NODE_NEW(builder->graph, op, IR_VOID, holder, NULL, value)
                       : NODE_NEW(builder->graph, op, access_type(access), holder, NULL);
    /* The collector writes these two, at any safepoint. */
    bool is_collectors = field->class == known_class(CLASS_REFERENCE) && !field_is_static(field) &&
                         field->offset_bytes < sizeof(ReferenceObject);
    node->access = access;
    node->memory = (Memory){(int32_t)field->offset_bytes, is_collectors ? LOCATION_ANY : metadata_id(field), 0};
    if (field->access_flags & ACC_VOLATILE) node->flags |= NODE_IS_VOLATILE;
    compilation_use_class(builder->compilation, field->class);
    return node;
}

/* Whether no store to the field can follow a load of it here. */
static bool is_settled(const Builder *builder, Node *holder, Field *field) {
    return node_origin(holder)->op != IR_NEW && field_is_constant(builder->compilation, field) &&
           !is_constructing(builder, field->class);
}

Node *emit_load_field(Builder *builder, Node *holder, Field *field) {
    Node *known = memos_find_field(builder, holder, field);
    if (known) return emit_narrow(builder, known, access_of(*field->descriptor)); /* folding widens what is stored */
    Node *load = new_access(builder, IR_LOAD, holder, field, NULL);
    if (load->type == IR_REF) load->facts = builder_declared_facts(builder, field->class, field->descriptor);
    if (is_settled(builder, holder, field)) load->flags |= NODE_IS_FINAL;
    return emit(builder, load);
}

void emit_store_field(Builder *builder, Node *holder, Field *field, Node *value) {
    value = emit_narrow(builder, value, access_of(*field->descriptor));
    emit(builder, new_access(builder, IR_STORE, holder, field, value));
}

void build_field_access(Builder *builder) {
    const Instruction *instruction = current_instruction(builder);
    bool is_static = opcode_is_static_access(instruction->opcode);
    FieldAccess access = opcode_field_access(instruction->opcode);
    Field *field = resolve_field_quietly(builder->activation->method, instruction->index, is_static, access);
    if (!field) {
        emit_deoptimize(builder, unresolved_failure(builder));
        return;
    }
    Node *holder = is_static ? emit_initialized(builder, field->class)
                             : emit_null_check(builder, read_register(builder, instruction->b, IR_REF));
    if (access == FIELD_GET) {
        write_register(builder, instruction->a, emit_load_field(builder, holder, field));
    } else {
        emit_store_field(builder, holder, field,
                         read_register(builder, instruction->a, ir_type_of(*field->descriptor)));
    }
}
