/* Unsafe's accesses to single values. Each takes (this, base, offset, operands...), and a null base means an address.
 * Where the base's class shows which field or elements are meant, the access is optimised like any other of those. */
#include "compiler/intrinsics/support.h"

enum { BASE = 1, OFFSET = 2, OPERANDS = 3 };

typedef enum { GET, PUT, COMPARE_AND_SET, COMPARE_AND_EXCHANGE, GET_AND_SET, GET_AND_ADD, KIND_MASK = 7 } Kind;
enum { ORDERED = 8, VOLATILE = 16 };

typedef struct {
    const Invocation *call;
    int variant;
    Access access;
    Node *is_big_endian; /* NULL if the method has no such parameter */
} Request;

typedef struct {
    Node *base, *index;
    Memory memory;
} Address;

static const Field *field_at(const Class *class, const Node *offset, Access access) {
    for (; class && offset->op == IR_CONSTANT; class = class->super) {
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
            if (field_is_static(field) || field->offset_bytes != offset->bits) continue;
            return access_of(*field->descriptor) == access && class != known_class(CLASS_REFERENCE) ? field : NULL;
        }
    }
    return NULL;
}

static Address address_in(Builder *builder, const Request *request, Node *object) {
    Node *offset = request->call->arguments[OFFSET];
    const Field *field = field_at(object->facts.class, offset, request->access);
    if (field) return (Address){object, NULL, {(int32_t)field->offset_bytes, metadata_id(field), 0}};
    Address address = {object, offset, {0, location_of_elements(object), 0}};
    int64_t constant = 0;
    if (node_has_constant(address.index, IR_ADD, &constant) && constant == (int16_t)constant) {
        address.index = node_input(address.index, 0);
        address.memory.offset = (int32_t)constant;
    }
    if (node_has_constant(address.index, IR_SHIFT_LEFT, &constant) && constant <= 3) {
        address.index = node_input(address.index, 0);
        address.memory.shift = (uint8_t)constant;
    }
    address.index = emit_pinned(builder, address.index, address.index->facts);
    return address;
}

static Node *in_byte_order(Builder *builder, const Request *request, Node *value) {
    if (!request->is_big_endian) return value;
    Node *reversed = EMIT(builder, IR_REVERSE_BYTES, value->type, value);
    if (request->access < ACCESS_INT) {
        IrOp shift = request->access == ACCESS_CHAR ? IR_SHIFT_RIGHT_UNSIGNED : IR_SHIFT_RIGHT;
        reversed = EMIT(builder, shift, IR_INT, reversed, emit_int(builder, 16));
    }
    return emit_select(builder, request->is_big_endian, IF_NOT_EQUAL, emit_int(builder, 0), reversed, value);
}

static void emit_fence(Builder *builder, uint16_t flags) {
    Node *fence = node_new(builder->graph, IR_FENCE, IR_VOID, 0, NULL);
    fence->flags = flags;
    emit(builder, fence);
}

/* Returns the method's result. */
static Node *emit_access(Builder *builder, const Request *request, Address address) {
    static const IrOp ops[] = {IR_LOAD, IR_STORE, IR_COMPARE_EXCHANGE, IR_COMPARE_EXCHANGE, IR_EXCHANGE, IR_FETCH_ADD};
    Kind kind = request->variant & KIND_MASK;
    Node *const *operands = request->call->arguments + OPERANDS;
    Node *node = NODE_NEW(builder->graph, ops[kind], kind == PUT ? IR_VOID : access_type(request->access), address.base,
                          address.index);
    node->access = request->access;
    node->memory = address.memory;
    if (kind != GET) node_add_input(builder->graph, node, in_byte_order(builder, request, operands[0]));
    if (node->op == IR_COMPARE_EXCHANGE) node_add_input(builder->graph, node, operands[1]);
    if (request->variant & VOLATILE || (kind == GET && request->variant & ORDERED)) node->flags |= NODE_IS_VOLATILE;
    if (kind == PUT && request->variant & ORDERED) {
        emit_fence(builder, 0);
        node->memory.location = LOCATION_ANY;
    }
    Node *result = emit(builder, node);
    if (kind == COMPARE_AND_SET) return emit_truth(builder, result, IF_EQUAL, operands[0]);
    if (kind == GET && request->access == ACCESS_BOOLEAN)
        return emit_truth(builder, result, IF_NOT_EQUAL, emit_int(builder, 0));
    return kind == PUT ? NULL : in_byte_order(builder, request, result);
}

INTRINSIC(access) {
    const char *shorty = method_shorty(call->method);
    if (shorty[1] != 'L') return false; /* an overload that takes only an address, and calls this one */
    Kind kind = variant & KIND_MASK;
    Request request = {call, variant, access_of(kind == GET ? shorty[0] : shorty[OPERANDS]), NULL};
    if (kind <= PUT && call->count > OPERANDS + (kind == PUT ? 1U : 0U))
        request.is_big_endian = call->arguments[call->count - 1];

    Junction addresses = {0}, done = {0};
    Node *base = call->arguments[BASE];
    junction_add_path(
        builder, &addresses,
        emit_branch(builder, base, IF_EQUAL, emit_null(builder), request.access == ACCESS_REF ? 0 : 0.1F));
    base = emit_refine(builder, base, (Facts){.is_non_null = true});
    builder->path.result = emit_access(builder, &request, address_in(builder, &request, base));
    if (request.access == ACCESS_REF) return call_on_slow_paths(builder, call, &addresses);
    junction_add(builder, &done);
    junction_enter(builder, &addresses);
    builder->path.result =
        emit_access(builder, &request, (Address){call->arguments[OFFSET], NULL, {0, LOCATION_ANY, 0}});
    return intrinsic_yield(builder, junction_enter(builder, &done));
}

INTRINSIC(fence) {
    emit_fence(builder, (uint16_t)variant);
    return true;
}

#define UNSAFE "jdk/internal/misc/Unsafe"
#define ROW(name, variant) \
    { UNSAFE, name, NULL, access, variant }
#define ACCESS_ROWS(Type)                                                                                          \
    ROW("get" Type, GET), ROW("get" Type "Opaque", GET | ORDERED), ROW("get" Type "Acquire", GET | ORDERED),       \
        ROW("get" Type "Volatile", GET | VOLATILE), ROW("put" Type, PUT), ROW("put" Type "Opaque", PUT | ORDERED), \
        ROW("put" Type "Release", PUT | ORDERED), ROW("put" Type "Volatile", PUT | VOLATILE)
#define UNALIGNED_ROWS(Type) ACCESS_ROWS(Type), ROW("get" Type "Unaligned", GET), ROW("put" Type "Unaligned", PUT)
#define EVERY_ORDER(name, variant) ROW(name, variant), ROW(name "Acquire", variant), ROW(name "Release", variant)
#define ATOMIC_ROWS(Type)                                                                               \
    ROW("compareAndSet" Type, COMPARE_AND_SET), ROW("weakCompareAndSet" Type "Plain", COMPARE_AND_SET), \
        EVERY_ORDER("weakCompareAndSet" Type, COMPARE_AND_SET),                                         \
        EVERY_ORDER("compareAndExchange" Type, COMPARE_AND_EXCHANGE), EVERY_ORDER("getAndSet" Type, GET_AND_SET)

const Intrinsic unsafe_intrinsics[] = {
    ACCESS_ROWS("Reference"),
    ACCESS_ROWS("Boolean"),
    ACCESS_ROWS("Byte"),
    ACCESS_ROWS("Float"),
    ACCESS_ROWS("Double"),
    UNALIGNED_ROWS("Short"),
    UNALIGNED_ROWS("Char"),
    UNALIGNED_ROWS("Int"),
    UNALIGNED_ROWS("Long"),
    ATOMIC_ROWS("Reference"),
    ATOMIC_ROWS("Int"),
    ATOMIC_ROWS("Long"),
    EVERY_ORDER("getAndAddInt", GET_AND_ADD),
    EVERY_ORDER("getAndAddLong", GET_AND_ADD),
    {UNSAFE, "loadFence", NULL, fence, 0},
    {UNSAFE, "storeFence", NULL, fence, 0},
    {UNSAFE, "loadLoadFence", NULL, fence, 0},
    {UNSAFE, "storeStoreFence", NULL, fence, 0},
    {UNSAFE, "fullFence", NULL, fence, NODE_IS_VOLATILE},
    {0},
};
