/* The interpreter's loop: a label for each opcode, each ending in its own jump to the next.
 *
 * It handles what is common and already resolved, and hands the rest to interp/internal.h. The code was verified, so
 * operands need no checks. `pc` and the frame reach memory only at SAVE_STATE, which precedes all that may collect.
 *
 * It is compiled twice, by files that define LOOP_NAME and IS_PROFILING. */
#include "dex/instruction.h"
#include "interp/internal.h"
#include "runtime/arithmetic.h"
#include "runtime/code/control.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/monitor.h"
#include "runtime/natives.h"
#include "runtime/object.h"

#include <math.h>

/* A pair of registers is aligned only to 4, and a 32-bit operand only to 2. */
typedef int64_t WideLong __attribute__((aligned(4)));
typedef double WideDouble __attribute__((aligned(4)));
typedef int32_t CodeInt __attribute__((aligned(2)));
typedef int64_t CodeLong __attribute__((aligned(2)));

/* Operands, named as in the specification's formats. */
#define BYTE(n) ((size_t)((const uint8_t *)pc)[n])
#define A (BYTE(1) & 0xf)
#define B (BYTE(1) >> 4)
#define AA BYTE(1)
#define BB BYTE(2)
#define CC BYTE(3)
#define INDEX ((size_t)pc[1])
#define LITERAL_8 ((int32_t)(int8_t)CC)
#define LITERAL_16 ((int32_t)(int16_t)pc[1])
#define LITERAL_32 (*(const CodeInt *)(pc + 1))

#define REGISTER(n) (frame->registers[n])
#define INT(n) (*(int32_t *)&REGISTER(n))
#define LONG(n) (*(WideLong *)&REGISTER(n))
#define FLOAT(n) (*(float *)&REGISTER(n))
#define DOUBLE(n) (*(WideDouble *)&REGISTER(n))

#define DISPATCH() goto *handlers[BYTE(0)]
#define NEXT(size_units)    \
    do {                    \
        pc += (size_units); \
        DISPATCH();         \
    } while (0)
#define SAVE_STATE() (frame->pc = pc, self->top_frame = frame)

/* Calls and taken branches use up ticks. A request to stop ends them at once, so nothing else need look for one. */
#define TICKS_RUN_OUT() UNLIKELY((self->ticks -= INTERPRETED_EVENT_TICKS) < 0)

/* A constant 0 in the plain loop, which so has none of the counting. */
#define TRACKING (IS_PROFILING ? tracking : 0)

#define BRANCH(offset_units)                                                          \
    do {                                                                              \
        distance = (offset_units);                                                    \
        pc += distance;                                                               \
        if (TRACKING && distance <= 0) tracking_profile(tracking)->back_edge_count++; \
        if (TICKS_RUN_OUT()) goto branch_tick;                                        \
        DISPATCH();                                                                   \
    } while (0)

/* Declares `object`, which is not null. */
#define LOAD_OBJECT(n)                     \
    Ref ref = REGISTER(n);                 \
    if (UNLIKELY(!ref)) goto null_pointer; \
    Object *object = ref_decode_nonnull(ref)

/* Declares `object`, and `index` within its bounds. */
#define LOAD_ELEMENT()           \
    LOAD_OBJECT(BB);             \
    size_t index = REGISTER(CC); \
    if (UNLIKELY(index >= (uint32_t)array_length(object))) goto out_of_bounds

#define SIMPLE(name, size_units, statement) \
    name:                                   \
    statement;                              \
    NEXT(size_units);

#define IF_TEST(name, condition)                    \
    name:                                           \
    tracking_count_way(TRACKING, pc, !(condition)); \
    if (condition) BRANCH(LITERAL_16);              \
    NEXT(2);
#define IF_TESTS(name, operation)               \
    IF_TEST(IF_##name, INT(A) operation INT(B)) \
    IF_TEST(IF_##name##Z, INT(AA) operation 0)

/* The six accesses to one sort of primitive. `mask` narrows a stored boolean. */
#define ACCESSES(suffix, Type, VIEW, mask)                               \
    LOADS(suffix, Type, VIEW)                                            \
    APUT##suffix : {                                                     \
        LOAD_ELEMENT();                                                  \
        ARRAY_ELEMENTS(Type, object)[index] = (Type)(VIEW(AA) & (mask)); \
        NEXT(2);                                                         \
    }                                                                    \
    FIELD_STORES(suffix, *(volatile Type *)address = (Type)(VIEW(source) & (mask)))

#define LOADS(suffix, Type, VIEW)                                                              \
    AGET##suffix : {                                                                           \
        LOAD_ELEMENT();                                                                        \
        VIEW(AA) = ARRAY_ELEMENTS(Type, object)[index];                                        \
        NEXT(2);                                                                               \
    }                                                                                          \
    IGET##suffix : {                                                                           \
        size_t offset = unit->instance_fields[INDEX].get_offset;                               \
        Ref ref = REGISTER(B);                                                                 \
        if (UNLIKELY(!offset || !ref)) goto slow_two_units;                                    \
        VIEW(A) = *(volatile Type *)object_address(ref_decode_nonnull(ref), offset);           \
        NEXT(2);                                                                               \
    }                                                                                          \
    SGET##suffix : {                                                                           \
        const volatile StaticFieldSlot *slot = &unit->static_fields[INDEX];                    \
        size_t offset = slot->offsets.get_offset;                                              \
        if (UNLIKELY(!offset)) goto slow_two_units;                                            \
        VIEW(AA) = *(volatile Type *)object_address(ref_decode_nonnull(slot->holder), offset); \
        NEXT(2);                                                                               \
    }

/* `store` moves register `source` to `address`. */
#define FIELD_STORES(suffix, store)                                               \
    IPUT##suffix : {                                                              \
        size_t offset = unit->instance_fields[INDEX].put_offset;                  \
        Ref ref = REGISTER(B);                                                    \
        if (UNLIKELY(!offset || !ref)) goto slow_two_units;                       \
        void *address = object_address(ref_decode_nonnull(ref), offset);          \
        size_t source = A;                                                        \
        store;                                                                    \
        NEXT(2);                                                                  \
    }                                                                             \
    SPUT##suffix : {                                                              \
        const volatile StaticFieldSlot *slot = &unit->static_fields[INDEX];       \
        size_t offset = slot->offsets.put_offset;                                 \
        if (UNLIKELY(!offset)) goto slow_two_units;                               \
        void *address = object_address(ref_decode_nonnull(slot->holder), offset); \
        size_t source = AA;                                                       \
        store;                                                                    \
        NEXT(2);                                                                  \
    }

/* One form of an operation on `a` and `b`. */
#define OPERATION(name, size_units, destination, left, right, divides, expression) \
    name : {                                                                       \
        __auto_type a = (left);                                                    \
        __auto_type b = (right);                                                   \
        if ((divides) && UNLIKELY(b == 0)) goto divide_by_zero;                    \
        destination = (expression);                                                \
        NEXT(size_units);                                                          \
    }
#define REGISTER_FORMS(name, VIEW, RIGHT_VIEW, divides, expression)                      \
    OPERATION(name##_##VIEW, 2, VIEW(AA), VIEW(BB), RIGHT_VIEW(CC), divides, expression) \
    OPERATION(name##_##VIEW##_2ADDR, 1, VIEW(A), VIEW(A), RIGHT_VIEW(B), divides, expression)
#define LITERAL_8_FORM(name, divides, expression) \
    OPERATION(name##_INT_LIT8, 2, INT(AA), INT(BB), LITERAL_8, divides, expression)
#define INTEGER_FORMS(name, divides, expression)          \
    REGISTER_FORMS(name, INT, INT, divides, expression)   \
    REGISTER_FORMS(name, LONG, LONG, divides, expression) \
    LITERAL_8_FORM(name, divides, expression)             \
    OPERATION(name##_INT_LIT16, 2, INT(A), INT(B), LITERAL_16, divides, expression)
#define SHIFT_FORMS(name, IntType, LongType, operation)                              \
    REGISTER_FORMS(name, INT, INT, false, (int32_t)((IntType)a operation(b & 31)))   \
    REGISTER_FORMS(name, LONG, INT, false, (int64_t)((LongType)a operation(b & 63))) \
    LITERAL_8_FORM(name, false, (int32_t)((IntType)a operation(b & 31)))
#define FLOATING_FORMS(name, expression)                  \
    REGISTER_FORMS(name, FLOAT, FLOAT, false, expression) \
    REGISTER_FORMS(name, DOUBLE, DOUBLE, false, expression)

#define LOAD_FRAME()                                        \
    do {                                                    \
        unit = frame->method->unit;                         \
        pc = frame->pc;                                     \
        if (IS_PROFILING) tracking = frame_tracking(frame); \
    } while (0)

/* Goes back to the caller, and on past its invoke. Only the polymorphic ones are longer than three units. */
#define POP_FRAME()                                                 \
    do {                                                            \
        frame = frame->caller;                                      \
        LOAD_FRAME();                                               \
        pc += (BYTE(0) | 1) == OP_INVOKE_POLYMORPHIC_RANGE ? 4 : 3; \
    } while (0)

/* A return does the caller's move-result itself, which saves a dispatch. */
#define RETURN_VALUE(name, VIEW, move)                                               \
    name : {                                                                         \
        __auto_type value = VIEW(AA);                                                \
        if (UNLIKELY(frame == entry_frame)) return (Value){.bits = (uint64_t)value}; \
        POP_FRAME();                                                                 \
        if (BYTE(0) != (move)) DISPATCH();                                           \
        VIEW(AA) = value;                                                            \
        NEXT(1);                                                                     \
    }

/* Declares `callee`, a frame for `method` below this one, and the place of its `arguments`. */
#define PLACE_CALLEE(count)                                            \
    Frame *callee = (Frame *)((uintptr_t)frame - method->frame_bytes); \
    if (UNLIKELY((uintptr_t)callee < chunk_start)) goto chunk_is_full; \
    uint32_t *arguments = callee->registers + method->register_count - (count)

#define START_METHOD()                        \
    do {                                      \
        if (TICKS_RUN_OUT()) goto entry_tick; \
        profile_note_run(method);             \
        unit = method->unit;                  \
        pc = method->instructions;            \
        DISPATCH();                           \
    } while (0)

#define ENTER_CALLEE()                                                           \
    do {                                                                         \
        frame->pc = pc;                                                          \
        callee->caller = frame;                                                  \
        callee->method = method;                                                 \
        frame = callee;                                                          \
        if (IS_PROFILING) {                                                      \
            Tracking entered = tracking_enter(tracking, method);                 \
            if (!entered && method->kind != METHOD_IS_BYTECODE) goto call_other; \
            frame_set_tracking(frame, tracking = entered);                       \
        } else if (method->kind != METHOD_IS_BYTECODE) {                         \
            goto call_other;                                                     \
        }                                                                        \
        START_METHOD();                                                          \
    } while (0)

#define CALL_WITH_LIST()                            \
    do {                                            \
        size_t count = B;                           \
        PLACE_CALLEE(count);                        \
        arguments[0] = REGISTER(BYTE(4) & 0xf);     \
        arguments[1] = REGISTER(BYTE(4) >> 4);      \
        if (count > 2) {                            \
            arguments[2] = REGISTER(BYTE(5) & 0xf); \
            arguments[3] = REGISTER(BYTE(5) >> 4);  \
            arguments[4] = REGISTER(A);             \
        }                                           \
        ENTER_CALLEE();                             \
    } while (0)

#define CALL_WITH_WORDS(words, count)                                                                           \
    do {                                                                                                        \
        PLACE_CALLEE(count);                                                                                    \
        for (size_t i = 0, end = (count); i < end; i++) arguments[i] = ((const volatile uint32_t *)(words))[i]; \
        ENTER_CALLEE();                                                                                         \
    } while (0)
#define CALL_WITH_RANGE() CALL_WITH_WORDS(&REGISTER(pc[2]), AA)

/* The five invokes in one of their two forms. Each has its own copy of the call, for the branch predictor's sake. */
#define INVOKES(suffix, receiver_register, CALL)                                                                \
    INVOKE_VIRTUAL##suffix : {                                                                                  \
        size_t vtable_slot = unit->vtable_indexes[INDEX];                                                       \
        Ref receiver = REGISTER(receiver_register);                                                             \
        tracking_count_object(TRACKING, pc, receiver);                                                          \
        if (UNLIKELY(!receiver)) goto slow_invoke##suffix;                                                      \
        if (LIKELY(vtable_slot)) {                                                                              \
            method = class_vtable_method(object_class(ref_decode_nonnull(receiver)), vtable_slot - 1);          \
        } else {                                                                                                \
            method = private_method(unit->methods[INDEX]);                                                      \
            if (UNLIKELY(!method)) goto slow_invoke##suffix;                                                    \
        }                                                                                                       \
        CALL();                                                                                                 \
    }                                                                                                           \
    INVOKE_DIRECT##suffix : {                                                                                   \
        MetadataId slot = unit->methods[INDEX];                                                                 \
        if (UNLIKELY(!(slot & METHOD_SLOT_INSTANCE) || !REGISTER(receiver_register))) goto slow_invoke##suffix; \
        method = metadata_at(slot & ~METHOD_SLOT_BITS);                                                         \
        if (method->kind == METHOD_IS_OBJECT_CONSTRUCTOR &&                                                     \
            !object_class(ref_decode_nonnull(REGISTER(receiver_register)))->has_finalizer) {                    \
            NEXT(3);                                                                                            \
        }                                                                                                       \
        CALL();                                                                                                 \
    }                                                                                                           \
    INVOKE_STATIC##suffix : {                                                                                   \
        MetadataId slot = unit->methods[INDEX];                                                                 \
        if (UNLIKELY(!(slot & METHOD_SLOT_READY_STATIC))) goto slow_invoke##suffix;                             \
        method = metadata_at(slot - METHOD_SLOT_READY_STATIC);                                                  \
        CALL();                                                                                                 \
    }                                                                                                           \
    INVOKE_INTERFACE##suffix : {                                                                                \
        tracking_count_object(TRACKING, pc, REGISTER(receiver_register));                                       \
        method = interface_callee(unit->methods[INDEX], REGISTER(receiver_register));                           \
        if (UNLIKELY(!method)) goto slow_invoke##suffix;                                                        \
        CALL();                                                                                                 \
    }                                                                                                           \
    INVOKE_SUPER##suffix : {                                                                                    \
        size_t vtable_index = unit->vtable_indexes[INDEX] - (size_t)1;                                          \
        const Class *super = frame->method->class->super;                                                       \
        if (LIKELY(vtable_index < super->vtable_count && REGISTER(receiver_register))) {                        \
            method = class_vtable_method(super, vtable_index);                                                  \
        } else {                                                                                                \
            slow_invoke##suffix : SAVE_STATE();                                                                 \
            method = slow_select_callee(self, frame);                                                           \
            if (!method) goto failed;                                                                           \
        }                                                                                                       \
        CALL();                                                                                                 \
    }

/* invoke-virtual names a nestmate's private method, which has no vtable slot. */
static inline Method *private_method(MetadataId slot) {
    if (!(slot & METHOD_SLOT_INSTANCE)) return NULL;
    Method *method = metadata_at(slot & ~METHOD_SLOT_BITS);
    return method->access_flags & ACC_PRIVATE && !class_is_interface(method->class) ? method : NULL;
}

static ALWAYS_INLINE Method *interface_callee(MetadataId slot, Ref receiver) {
    if (UNLIKELY(!(slot & METHOD_SLOT_INTERFACE) || !receiver)) return NULL;
    const Method *declared = metadata_at(slot - (METHOD_SLOT_INTERFACE | METHOD_SLOT_INSTANCE));
    const Class *class = object_class(ref_decode_nonnull(receiver));
    const InterfaceEntry *entry = class_find_interface(class, declared->class);
    if (UNLIKELY(!entry)) return NULL;
    Method *method = class_vtable_method(class, entry->vtable_indexes[declared->vtable_index]);
    return LIKELY(method->access_flags & ACC_PUBLIC) ? method : NULL;
}

static ALWAYS_INLINE bool is_instance(Ref ref, MetadataId class) {
    const Object *object = ref_decode_nonnull(ref);
    return object->layout == class || class_is_assignable(object_class(object), metadata_at(class));
}

/* NULL when the thread's buffer has no room. */
static ALWAYS_INLINE Object *allocate_quickly(Thread *self, MetadataId class, size_t size_bytes) {
    Object *object = (Object *)self->allocation.next;
    if (UNLIKELY(size_bytes > (size_t)(self->allocation.end - self->allocation.next))) return NULL;
    self->allocation.next += size_bytes;
    object->layout = class;
    return object;
}

Value LOOP_NAME(Thread *self, Frame *frame, uintptr_t chunk_start) {
    static const void *const handlers[OPCODE_COUNT] = {
#define OP(value, name, ...) [value] = &&name,
#include "dex/opcodes.def"
#undef OP
    };
    /* Kept in memory, so that the machine's registers go to what every instruction needs. */
    const Frame *volatile entry_frame = frame;
    Value result = NO_VALUE;
    const uint16_t *pc = frame->pc;
    DexUnit *unit = frame->method->unit;
    Method *method = NULL;
    ptrdiff_t distance = 0;
    Tracking tracking = IS_PROFILING ? frame_tracking(frame) : 0;
    if (UNLIKELY(exception_is_pending(self))) goto exception;
    if (UNLIKELY(thread_must_stop(self))) goto stop;
    DISPATCH();

    /* clang-format off */
    SIMPLE(NOP, 1, )
    MOVE_OBJECT: SIMPLE(MOVE, 1, REGISTER(A) = REGISTER(B))
    MOVE_OBJECT_FROM16: SIMPLE(MOVE_FROM16, 2, REGISTER(AA) = REGISTER(pc[1]))
    MOVE_OBJECT_16: SIMPLE(MOVE_16, 3, REGISTER(pc[1]) = REGISTER(pc[2]))
    SIMPLE(MOVE_WIDE, 1, LONG(A) = LONG(B))
    SIMPLE(MOVE_WIDE_FROM16, 2, LONG(AA) = LONG(pc[1]))
    SIMPLE(MOVE_WIDE_16, 3, LONG(pc[1]) = LONG(pc[2]))
    MOVE_RESULT_OBJECT: SIMPLE(MOVE_RESULT, 1, INT(AA) = result.as_int)
    SIMPLE(MOVE_RESULT_WIDE, 1, LONG(AA) = result.as_long)
    SIMPLE(MOVE_EXCEPTION, 1, REGISTER(AA) = ref_encode(exception_take(self)))

    SIMPLE(CONST_4, 1, INT(A) = (int8_t)AA >> 4)
    SIMPLE(CONST_16, 2, INT(AA) = LITERAL_16)
    SIMPLE(CONST, 3, INT(AA) = LITERAL_32)
    SIMPLE(CONST_HIGH16, 2, REGISTER(AA) = (uint32_t)pc[1] << 16)
    SIMPLE(CONST_WIDE_16, 2, LONG(AA) = LITERAL_16)
    SIMPLE(CONST_WIDE_32, 3, LONG(AA) = LITERAL_32)
    SIMPLE(CONST_WIDE, 5, LONG(AA) = *(const CodeLong *)(pc + 1))
    SIMPLE(CONST_WIDE_HIGH16, 2, LONG(AA) = (int64_t)((uint64_t)pc[1] << 48))

    SIMPLE(CMPL_FLOAT, 2, INT(AA) = COMPARE(FLOAT(BB), FLOAT(CC), -1))
    SIMPLE(CMPG_FLOAT, 2, INT(AA) = COMPARE(FLOAT(BB), FLOAT(CC), 1))
    SIMPLE(CMPL_DOUBLE, 2, INT(AA) = COMPARE(DOUBLE(BB), DOUBLE(CC), -1))
    SIMPLE(CMPG_DOUBLE, 2, INT(AA) = COMPARE(DOUBLE(BB), DOUBLE(CC), 1))
    SIMPLE(CMP_LONG, 2, INT(AA) = (LONG(BB) > LONG(CC)) - (LONG(BB) < LONG(CC)))
    IF_TESTS(EQ, ==) IF_TESTS(NE, !=) IF_TESTS(LT, <) IF_TESTS(GE, >=) IF_TESTS(GT, >) IF_TESTS(LE, <=)
    GOTO: BRANCH((int8_t)AA);
    GOTO_16: BRANCH(LITERAL_16);
    GOTO_32: BRANCH(LITERAL_32);

    SIMPLE(NEG_INT, 1, INT(A) = -INT(B))
    SIMPLE(NOT_INT, 1, INT(A) = ~INT(B))
    SIMPLE(NEG_LONG, 1, LONG(A) = -LONG(B))
    SIMPLE(NOT_LONG, 1, LONG(A) = ~LONG(B))
    SIMPLE(NEG_FLOAT, 1, FLOAT(A) = -FLOAT(B))
    SIMPLE(NEG_DOUBLE, 1, DOUBLE(A) = -DOUBLE(B))
    SIMPLE(INT_TO_LONG, 1, LONG(A) = INT(B))
    SIMPLE(INT_TO_FLOAT, 1, FLOAT(A) = (float)INT(B))
    SIMPLE(INT_TO_DOUBLE, 1, DOUBLE(A) = INT(B))
    SIMPLE(LONG_TO_INT, 1, INT(A) = (int32_t)LONG(B))
    SIMPLE(LONG_TO_FLOAT, 1, FLOAT(A) = (float)LONG(B))
    SIMPLE(LONG_TO_DOUBLE, 1, DOUBLE(A) = (double)LONG(B))
    SIMPLE(FLOAT_TO_INT, 1, INT(A) = int_from_floating(FLOAT(B)))
    SIMPLE(FLOAT_TO_LONG, 1, LONG(A) = long_from_floating(FLOAT(B)))
    SIMPLE(FLOAT_TO_DOUBLE, 1, DOUBLE(A) = FLOAT(B))
    SIMPLE(DOUBLE_TO_INT, 1, INT(A) = int_from_floating(DOUBLE(B)))
    SIMPLE(DOUBLE_TO_LONG, 1, LONG(A) = long_from_floating(DOUBLE(B)))
    SIMPLE(DOUBLE_TO_FLOAT, 1, FLOAT(A) = (float)DOUBLE(B))
    SIMPLE(INT_TO_BYTE, 1, INT(A) = (int8_t)INT(B))
    SIMPLE(INT_TO_CHAR, 1, INT(A) = (uint16_t)INT(B))
    SIMPLE(INT_TO_SHORT, 1, INT(A) = (int16_t)INT(B))

    INTEGER_FORMS(ADD, false, a + b)
    INTEGER_FORMS(MUL, false, a * b)
    INTEGER_FORMS(DIV, true, DIVIDE(a, b))
    INTEGER_FORMS(REM, true, REMAINDER(a, b))
    INTEGER_FORMS(AND, false, a & b)
    INTEGER_FORMS(OR, false, a | b)
    INTEGER_FORMS(XOR, false, a ^ b)
    REGISTER_FORMS(SUB, INT, INT, false, a - b)
    REGISTER_FORMS(SUB, LONG, LONG, false, a - b)
    LITERAL_8_FORM(RSUB, false, b - a)
    OPERATION(RSUB_INT, 2, INT(A), INT(B), LITERAL_16, false, b - a)
    SHIFT_FORMS(SHL, uint32_t, uint64_t, <<)
    SHIFT_FORMS(SHR, int32_t, int64_t, >>)
    SHIFT_FORMS(USHR, uint32_t, uint64_t, >>)
    FLOATING_FORMS(ADD, a + b)
    FLOATING_FORMS(SUB, a - b)
    FLOATING_FORMS(MUL, a * b)
    FLOATING_FORMS(DIV, a / b)
    REGISTER_FORMS(REM, FLOAT, FLOAT, false, fmodf(a, b))
    REGISTER_FORMS(REM, DOUBLE, DOUBLE, false, double_remainder(a, b))

    ACCESSES(, int32_t, INT, -1)
    ACCESSES(_WIDE, int64_t, LONG, -1)
    ACCESSES(_BOOLEAN, uint8_t, INT, 1)
    ACCESSES(_BYTE, int8_t, INT, -1)
    ACCESSES(_CHAR, uint16_t, INT, -1)
    ACCESSES(_SHORT, int16_t, INT, -1)
    LOADS(_OBJECT, Ref, REGISTER)
    FIELD_STORES(_OBJECT, barrier_store(address, REGISTER(source)))

    INVOKES(, BYTE(4) & 0xf, CALL_WITH_LIST)
    INVOKES(_RANGE, pc[2], CALL_WITH_RANGE)
    RETURN_VALUE(RETURN, REGISTER, OP_MOVE_RESULT)
    RETURN_VALUE(RETURN_OBJECT, REGISTER, OP_MOVE_RESULT_OBJECT)
    RETURN_VALUE(RETURN_WIDE, LONG, OP_MOVE_RESULT_WIDE)
    /* clang-format on */

RETURN_VOID:
    if (UNLIKELY(frame == entry_frame)) return NO_VALUE;
    POP_FRAME();
    DISPATCH();

INVOKE_POLYMORPHIC:
INVOKE_POLYMORPHIC_RANGE:
INVOKE_CUSTOM:
INVOKE_CUSTOM_RANGE:
    SAVE_STATE();
    method = slow_select_dynamic_callee(self, frame, &result);
    if (!method) goto after_call;
    CALL_WITH_WORDS(self->call_words, method->argument_words);

entry_tick:
    /* `frame` is the callee's. */
    code_tick_at_entry(self, frame);
    if (!IS_PROFILING && method->kind != METHOD_IS_BYTECODE && !runtime_options.interprets_only) goto call_other;
    profile_note_run(method);
    unit = method->unit;
    pc = method->instructions;
    goto stop;

branch_tick:
    SAVE_STATE();
    if (interpreter_tick_at_branch(self, distance, IS_PROFILING, chunk_start, &result)) {
        if (frame == entry_frame) return result;
        frame = frame->caller;
        LOAD_FRAME();
        goto after_call;
    }
    LOAD_FRAME();
    if (UNLIKELY(exception_is_pending(self))) goto exception;
    DISPATCH();

call_other:
    /* `frame` is the callee's. */
    if (LIKELY(method->kind == METHOD_IS_DIRECT_NATIVE)) {
        self->top_frame = frame;
        result = native_methods_start[method->native_index].function(self, frame->registers);
    } else if (method->kind == METHOD_IS_COMPILED) {
        if (UNLIKELY(runtime_options.interprets_only)) START_METHOD();
        self->top_frame = frame->caller;
        self->spare_chunk = (FrameChunk){chunk_start, (uintptr_t)frame + method->frame_bytes};
        Frame *caller = frame->caller;
        result = bridge_call_entry_point(self, method, frame_arguments(frame));
        self->spare_chunk = (FrameChunk){0};
        frame = caller;
        goto after_call;
    } else {
        self->top_frame = frame->caller;
        result = interpreter_call_other(self, frame, chunk_start);
    }
    frame = frame->caller;
after_call:
    if (UNLIKELY(exception_is_pending(self))) goto exception;
    NEXT((BYTE(0) | 1) == OP_INVOKE_POLYMORPHIC_RANGE ? 4 : 3);

chunk_is_full:
    SAVE_STATE();
    if (BYTE(0) < OP_INVOKE_POLYMORPHIC) gather_arguments(frame, self->call_words);
    result = interpreter_call_in_new_chunk(self, method, self->call_words, TRACKING);
    goto after_call;

PACKED_SWITCH : {
    const uint16_t *payload = pc + LITERAL_32;
    const CodeInt *table = (const CodeInt *)(payload + 2); /* the first key, then the targets */
    uint32_t position = REGISTER(AA) - (uint32_t)table[0];
    tracking_count_case(TRACKING, pc, MIN(position, switch_case_count(payload)));
    if (position >= switch_case_count(payload)) NEXT(3);
    BRANCH(table[1 + position]);
}

SPARSE_SWITCH : {
    const uint16_t *payload = pc + LITERAL_32;
    uint32_t position = sparse_switch_position(payload, INT(AA));
    tracking_count_case(TRACKING, pc, position);
    if (position == switch_case_count(payload)) NEXT(3);
    BRANCH(switch_case_target(payload, position));
}

CONST_STRING : {
    Ref string = unit->strings[INDEX];
    if (UNLIKELY(!string)) goto slow_two_units;
    REGISTER(AA) = string;
    NEXT(2);
}

CONST_STRING_JUMBO : {
    Ref string = unit->strings[(uint32_t)LITERAL_32];
    if (UNLIKELY(!string)) goto slow_three_units;
    REGISTER(AA) = string;
    NEXT(3);
}

CONST_CLASS : {
    MetadataId class = unit->types[INDEX];
    if (UNLIKELY(!class)) goto slow_two_units;
    REGISTER(AA) = ((const Class *)metadata_at(class))->layout.mirror;
    NEXT(2);
}

CHECK_CAST : {
    tracking_count_object(TRACKING, pc, REGISTER(AA));
    MetadataId class = unit->types[INDEX];
    if (REGISTER(AA) && UNLIKELY(!class || !is_instance(REGISTER(AA), class))) goto slow_two_units;
    NEXT(2);
}

INSTANCE_OF : {
    tracking_count_object(TRACKING, pc, REGISTER(B));
    MetadataId class = unit->types[INDEX];
    Ref ref = REGISTER(B);
    if (UNLIKELY(ref && !class)) goto slow_two_units;
    REGISTER(A) = ref && is_instance(ref, class);
    NEXT(2);
}

ARRAY_LENGTH : {
    LOAD_OBJECT(B);
    INT(A) = array_length(object);
    NEXT(1);
}

APUT_OBJECT : {
    LOAD_ELEMENT();
    tracking_count_object(TRACKING, pc, ref);
    Ref value = REGISTER(AA);
    const Class *component = object_class(object)->component;
    if (value && component->super && !is_instance(value, metadata_id(component))) {
        SAVE_STATE();
        if (!check_array_store(self, object, ref_decode(value))) goto failed;
    }
    barrier_store(&ARRAY_ELEMENTS(Ref, object)[index], value);
    NEXT(2);
}

NEW_INSTANCE : {
    MetadataId id = unit->types[INDEX];
    const Class *class = metadata_at(id);
    if (UNLIKELY(!id || !class->can_allocate)) goto slow_two_units;
    const Object *object = allocate_quickly(self, id, class->layout.instance_bytes);
    if (UNLIKELY(!object)) goto slow_two_units;
    REGISTER(AA) = ref_encode(object);
    NEXT(2);
}

NEW_ARRAY : {
    MetadataId id = unit->types[INDEX];
    int32_t length = INT(B);
    if (UNLIKELY(!id || length < 0)) goto slow_two_units;
    Array *array = (Array *)allocate_quickly(self, id, layout_array_bytes(metadata_at(id), length));
    if (UNLIKELY(!array)) goto slow_two_units;
    array->length = length;
    REGISTER(A) = ref_encode(&array->object);
    NEXT(2);
}

MONITOR_ENTER : {
    LOAD_OBJECT(AA);
    if (LIKELY(monitor_try_enter_thin(self, object))) NEXT(1);
    SAVE_STATE();
    monitor_enter_slowly(self, object);
    NEXT(1);
}

MONITOR_EXIT : {
    LOAD_OBJECT(AA);
    if (LIKELY(monitor_try_exit_thin(self, object))) NEXT(1);
    SAVE_STATE();
    if (!monitor_exit_slowly(self, object)) goto exception;
    NEXT(1);
}

CONST_METHOD_HANDLE:
CONST_METHOD_TYPE:
slow_two_units:
    SAVE_STATE();
    if (!slow_execute(self, frame, &result)) goto failed;
    NEXT(2);

FILLED_NEW_ARRAY:
FILLED_NEW_ARRAY_RANGE:
FILL_ARRAY_DATA:
slow_three_units:
    SAVE_STATE();
    if (!slow_execute(self, frame, &result)) goto failed;
    NEXT(3);

stop:
    SAVE_STATE();
    thread_poll(self);
    DISPATCH();

THROW:
    if (!REGISTER(AA)) goto null_pointer;
    self->exception = REGISTER(AA);
    goto exception;

null_pointer:
    SAVE_STATE();
    throw_null_pointer(self);
    goto failed;

out_of_bounds:
    SAVE_STATE();
    throw_index_out_of_bounds(self, INT(CC), array_length(ref_decode(REGISTER(BB))));
    goto failed;

divide_by_zero:
    SAVE_STATE();
    throw_new(self, CLASS_ARITHMETIC_EXCEPTION, "/ by zero");

failed:
    tracking_note_throw(TRACKING, frame, FAILURE_THROWS);

exception:
    for (SAVE_STATE(); !(pc = slow_find_handler(self, frame)); self->top_frame = frame = frame->caller) {
        if (frame == entry_frame) return NO_VALUE;
    }
    if (IS_PROFILING) tracking = frame_tracking(frame);
    tracking_note_throw(TRACKING, frame, FAILURE_HANDLER);
    unit = frame->method->unit;
    if (BYTE(0) != OP_MOVE_EXCEPTION) exception_take(self);
    DISPATCH();
}
