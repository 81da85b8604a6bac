/* The bridges between the interpreter and compiled code, driven by hand-assembled methods, and frames built from a list
 * of registers. The assembled code stands in for methods of the JDK, in a VM booted from nothing. */
#include "base/paths.h"
#include "dex/instruction.h"
#include "interp/interpreter.h"
#include "libcore/boot.h"
#include "libcore/system/by_name.h"
#include "runtime/backtrace.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/string.h"
#include "tests/unit/support/unit.h"

/* What `forward` calls, and how often it has run. */
Method *forward_target;
uint32_t forward_count;

void combine(void);
void forward(void);

/* combine: static int f(int a, int b), which gives a * 1000 + b.
 * forward: calls forward_target with its own arguments, of which up to two may be on the stack. */
__asm__(".pushsection .text\n"
        ".intel_syntax noprefix\n"
        "combine:\n"
        "    imul eax, esi, 1000\n"
        "    add eax, edx\n"
        "    ret\n"
        "forward:\n"
        "    push rbp\n"
        "    mov rbp, rsp\n"
        "    push rdi\n"
        "    push rax\n"
        "    push qword ptr [rbp + 24]\n"
        "    push qword ptr [rbp + 16]\n"
        "    inc dword ptr [rip + forward_count]\n"
        "    mov rdi, [rip + forward_target]\n"
        "    call [rdi]\n"
        "    leave\n"
        "    ret\n"
        ".att_syntax\n"
        ".popsection\n");

static Thread *self;

static void boot(void) {
    static Arena arena;
    Error error;
    const char *folder = paths_private_folder(&arena, &error);
    const char *jdk = folder ? paths_find_jdk(&(Texts){0}, &arena, &error) : NULL;
    ck_assert_msg(jdk && vm_reserve(arena_format(&arena, "%s/boot.odex", folder), &error), "%s", error.message);
    self = thread_attach(&error);
    ck_assert_msg(self && boot_from_nothing(self, jdk, NULL, &error), "%s", error.message);
}

static Method *find(const char *class, const char *name, const char *descriptor) {
    Method *method = boot_method_named(self, class, name, descriptor);
    ck_assert_ptr_nonnull(method);
    return method;
}

static void install(Method *method, void (*code)(void)) {
    method->kind = METHOD_IS_COMPILED;
    method->entry_point = (const void *)code;
}

/* Every call of the method now goes out through one bridge and back in through the other, to a copy of it. */
static Method *route_through_both_bridges(Method *method) {
    forward_target = vm_allocate_persistent(1, sizeof *method);
    *forward_target = *method;
    install(method, forward);
    return method;
}

START_TEST(the_interpreter_calls_compiled_code) {
    boot();
    install(find("Ljava/lang/Math;", "floorMod", "(II)I"), combine);
    /* Its bytecode calls Math.floorMod. */
    Method *caller = find("Ljava/lang/StrictMath;", "floorMod", "(II)I");
    ck_assert_int_eq(invoke_method(self, caller, -7, 5).as_int, -6995);
}
END_TEST

START_TEST(floating_and_wide_values_cross_both_bridges) {
    boot();
    route_through_both_bridges(find("Ljava/lang/Math;", "scalb", "(DI)D"));
    ck_assert_double_eq(invoke_method(self, find("Ljava/lang/StrictMath;", "scalb", "(DI)D"), -1.5, 4).as_double, -24);
    Method *divide = route_through_both_bridges(find("Ljava/lang/Math;", "floorDiv", "(JJ)J"));
    ck_assert_int_eq(invoke_method(self, divide, -((int64_t)7 << 40), (int64_t)1 << 41).as_long, -4);
    Method *larger = route_through_both_bridges(find("Ljava/lang/Math;", "nextAfter", "(FD)F"));
    ck_assert_float_eq(invoke_method(self, larger, 1.0, 2.0).as_float, 1.0F + 0x1p-23F);
    ck_assert_uint_eq(forward_count, 3);
}
END_TEST

START_TEST(references_and_stack_arguments_cross_both_bridges) {
    boot();
    Method *make =
        route_through_both_bridges(find("Ljava/time/LocalDateTime;", "of", "(IIIIIII)Ljava/time/LocalDateTime;"));
    Object *time = value_as_object(invoke_method(self, make, 2001, 2, 3, 4, 5, 6, 7));
    ck_assert_ptr_nonnull(time);
    HANDLE_SCOPE(self);
    Handle held = handle_new(self, time);
    Method *print = route_through_both_bridges(find("Ljava/time/LocalDateTime;", "toString", "()Ljava/lang/String;"));
    SCOPED_ARENA(arena);
    const Object *text = value_as_object(invoke_method(self, print, handle_get(held)));
    ck_assert_str_eq(string_to_utf8(&arena, text), "2001-02-03T04:05:06.000000007");
    ck_assert_uint_eq(forward_count, 2);
}
END_TEST

START_TEST(an_exception_and_its_trace_pass_through_a_compiled_frame) {
    boot();
    Method *compiled = route_through_both_bridges(find("Ljava/lang/Math;", "addExact", "(II)I"));
    Method *caller = find("Ljava/lang/StrictMath;", "addExact", "(II)I");
    invoke_method(self, caller, INT32_MAX, 1);
    ck_assert(exception_is(self, CLASS_ARITHMETIC_EXCEPTION));
    const Object *exception = exception_take(self);
    const Method *const expected[] = {forward_target, compiled, caller};
    ck_assert_int_eq(OBJECT_FIELD(int32_t, exception, FIELD_THROWABLE_DEPTH), COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_ptr_eq(metadata_at(backtrace_entry(exception, (int32_t)i).method), expected[i]);
    }
    ck_assert_ptr_null(self->top_frame);
}
END_TEST

START_TEST(a_frame_is_built_from_registers_in_mid_method) {
    boot();
    Method *method = find("Ljava/lang/Integer;", "signum", "(I)I");
    uint32_t pc_units = 0;
    while (instruction_opcode(method->instructions + pc_units) != OP_RETURN) {
        pc_units += instruction_size_units(method->instructions + pc_units);
    }
    ck_assert_uint_gt(pc_units, 0);
    uint32_t registers[16] = {0};
    ck_assert_uint_le(method->register_count, COUNT_OF(registers));
    registers[method->instructions[pc_units] >> 8] = 1234;
    ck_assert_int_eq(interpreter_resume(self, method, pc_units, registers).as_int, 1234);
    registers[method->register_count - 1] = (uint32_t)-1234;
    ck_assert_int_eq(interpreter_resume(self, method, 0, registers).as_int, -1);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, the_interpreter_calls_compiled_code);
    tcase_add_test(tests, floating_and_wide_values_cross_both_bridges);
    tcase_add_test(tests, references_and_stack_arguments_cross_both_bridges);
    tcase_add_test(tests, an_exception_and_its_trace_pass_through_a_compiled_frame);
    tcase_add_test(tests, a_frame_is_built_from_registers_in_mid_method);
}
