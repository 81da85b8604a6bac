/* The verifier's rules and reference maps, on methods of a class T that extends p.Base and implements I. */
#include "base/texts.h"
#include "dex/descriptor.h"
#include "tests/unit/support/assembler.h"
#include "tests/unit/support/unit.h"
#include "verifier/reference_map.h"
#include "verifier/verifier.h"

#define OBJECT "Ljava/lang/Object;"
#define THROWABLE "Ljava/lang/Throwable;"

/* The arguments start in this register. */
enum { FIRST_ARGUMENT = 4, OUTGOING_WORDS = 4 };

typedef struct {
    const char *descriptor, *superclass;
    bool is_interface;
} TestClass;

static TestClass classes[] = {
    {OBJECT, NULL, false},  {"Lp/Base;", OBJECT, false}, {"LT;", "Lp/Base;", false}, {"LSub;", "LT;", false},
    {"LA;", OBJECT, false}, {"LB;", "LA;", false},       {"LC;", "LA;", false},      {"LI;", OBJECT, true},
    {"LJ;", OBJECT, true},  {THROWABLE, OBJECT, false},  {"LE;", THROWABLE, false},  {"LF;", THROWABLE, false},
};

static Arena arena;
static Buffer dex_bytes, loaded;
static DexFile dex;
static DexMember method;
static uint16_t major_version = 61; /* 0 for a class that was not translated from a class file */

static VerifierClass *find_class(const char *descriptor) {
    for (size_t i = 0; descriptor && i < COUNT_OF(classes); i++) {
        if (text_equals(classes[i].descriptor, descriptor)) return &classes[i];
    }
    return NULL;
}

static VerifierClass *resolve(void *context, const char *descriptor) {
    buffer_append_text(context, descriptor);
    return find_class(descriptor);
}

static bool is_interface(const VerifierClass *class) {
    return ((const TestClass *)class)->is_interface;
}

static VerifierClass *superclass(const VerifierClass *class) {
    return find_class(((const TestClass *)class)->superclass);
}

static const char *descriptor_of(const VerifierClass *class) {
    return ((const TestClass *)class)->descriptor;
}

static bool is_protected_elsewhere(void *context, const VerifierClass *holder, VerifierMember member) {
    (void)context;
    if (holder == find_class(OBJECT)) return text_equals(member.name, "clone");
    return text_equals(member.name, "guarded") || text_equals(member.name, "<init>");
}

/* `signature` is such as "f:(I)V". A method named f is static. */
static void build(const char *signature, const char *text, uint16_t first_argument) {
    DexWriter *writer = dex_writer_new();
    bool is_static = text_after(signature, "f:");
    DexCodeSpec code = {.ins_size = !is_static, .outs_size = OUTGOING_WORDS};
    for (const char *type = strchr(signature, '(') + 1; *type != ')'; type = descriptor_skip_type(type)) {
        code.ins_size += 1 + descriptor_is_wide(*type);
    }
    code.registers_size = first_argument + code.ins_size;
    assemble(writer, text, &arena, &code);
    uint32_t interface_id = dex_writer_type(writer, "LI;");
    DexClassSpec class = {
        .type_id = dex_writer_type(writer, "LT;"),
        .superclass_id = dex_writer_type(writer, "Lp/Base;"),
        .source_file_id = DEX_NO_INDEX,
        .major_version = major_version,
        .interface_count = 1,
        .interface_ids = &interface_id,
        .field_count = 1,
        .fields = &(DexMemberSpec){.id = assemble_member(writer, "LT;.own:I", &arena)},
        .method_count = 1,
        .methods = &(DexMemberSpec){.id = assemble_member(writer, arena_format(&arena, "LT;.%s", signature), &arena),
                                    .access_flags = is_static ? ACC_STATIC : 0,
                                    .code = &code},
    };
    Error error;
    ck_assert_msg(dex_writer_add_class(writer, &class, &error) == DEX_ADD_DONE, "%s", error.message);
    dex_bytes.count = 0;
    dex_writer_finish(writer, DEX_FINISH_UNSIGNED, &dex_bytes);
    dex_writer_free(writer);
    ck_assert_msg(dex_file_open(buffer_bytes(&dex_bytes), &dex, &error), "%s", error.message);
    DexMembers members = dex_class_members(&dex, dex.class_defs);
    CHECK(dex_members_next_method(&members, &method) && method.code);
}

static VerifyResult verify(Error *error) {
    VerifierHierarchy hierarchy = {&loaded, resolve, is_interface, superclass, descriptor_of, is_protected_elsewhere,
                                   NULL};
    return verify_class(&dex, dex.class_defs, &hierarchy, error);
}

/* `cause` is part of the message, or NULL if the class must pass. */
static void expect(const char *cause) {
    Error error = {0};
    VerifyResult result = verify(&error);
    ck_assert_msg(result == (cause ? VERIFY_REJECTED : VERIFY_PASSED), "result %d: %s", result, error.message);
    if (cause) ck_assert_msg(error.kind == ERROR_VERIFY && strstr(error.message, cause), "%s", error.message);
}

typedef struct {
    const char *signature, *text, *expected;
} Case;

#define EITHER(one, other) "if-eqz v4 :x | " one " | goto :y | :x | " other " | :y | "
#define SUPER "invoke-direct v4 Lp/Base;.<init>:()V | "
#define NEW_A "new-instance v0 LA; | "
#define INIT_A "invoke-direct v0 LA;.<init>:()V | "
#define TRY_CALL(type) ".catch :a :b :h " type " | :a | invoke-static LA;.g:()V | :b | "

static const Case rules[] = {
    /* Structure */
    {"f:()V", "move v0 v4 | return-void", "T.f()V: pc 0 (move): v4 is not among the 4 registers"},
    {"f:()V", "return-void | const-wide/16 v3 0", "v4 is not among"},
    {"f:()V", "invoke-static/range v3 v4 LA;.g:(II)V | return-void", "v4 is not among"},
    {"f:()V", "nop", "runs off the end"},
    {"f:()V", "nop | nop | .units 0x100 0 0 0 | return-void", "runs off the end"},
    {"f:()V", "goto 9 | return-void", "no instruction starts at its target, pc 9"},
    {"f:()V", "goto -1", "pc -1"},
    {"f:()V", "const/16 v0 0 | goto -1", "no instruction starts"},
    {"f:()V", "goto 2 | nop | .units 0x100 0 0 0", "no instruction starts"},
    {"f:(I)V", "packed-switch v4 4 | return-void | .units 0x100 1 0 0 3 0", NULL},
    {"f:(I)V", "packed-switch v4 4 | return-void | .units 0x100 1 0 0 2 0", "no instruction starts"},
    {"f:(I)V", "packed-switch v4 5 | return-void | nop | .units 0x100 1 0 0 3 0", "no aligned payload"},
    {"f:(I)V", "sparse-switch v4 4 | return-void | .units 0x100 1 0 0 3 0", "no aligned payload"},
    {"f:(I)V", "packed-switch v4 8 | return-void | .units 0x300 2 4 0 0x100 0 0 0", "no aligned payload"},
    {"f:(I)V", "sparse-switch v4 4 | return-void | .units 0x200 2 5 0 5 0 3 0 3 0", "keys do not ascend"},
    {"f:()V", ".units 0x100 0 0 0 | return-void", "pc 0: there is no instruction"},
    {"f:()V", ".catch :a :b :h | :a | nop | :b | return-void | .units 0x13 | :h | .units 0", "handler is at no instr"},
    {"f:()V", ".catch :a :b :b | .units 0x13 | :a | .units 0 | :b | return-void", "a try starts at no instruction"},
    /* Primitives */
    {"f:()I", "return v0", "v0 holds no usable value"},
    {"f:(F)I", "add-int v0 v4 v4 | return v0", "v4 holds float, not int"},
    {"f:()F", "const/4 v0 1 | add-int v1 v0 v0 | add-float v1 v0 v0 | return v1", NULL},
    {"f:(I)Z", "return v4", NULL},
    {"f:(I)I", EITHER("move v0 v4", "int-to-float v0 v4") "return v0", "no usable value"},
    {"f:(I)I", EITHER("const/4 v0 1", "nop") "return v0", "no usable value"},
    {"f:(I)V", "move v0 v4 | :l | add-int v1 v0 v0 | const-string v0 s | goto :l", "no usable value"},
    {"f:(J)J", "const/4 v5 0 | return-wide v4", "not the second half"},
    {"f:(JI)J", "const-wide/16 v5 0 | return-wide v4", "not the second half"},
    {"f:(J)I", "return v5", "second half of a pair, not int"},
    {"f:(J)D", "return-wide v4", "holds long, not double"},
    {"f:(J)J", "move-wide v3 v4 | return-wide v3", NULL},
    /* References and constants */
    {"f:()LA;", "const/4 v0 0 | return-object v0", NULL},
    {"f:()LA;", "const/4 v0 1 | return-object v0", "a constant, not a reference"},
    {"f:(LA;)V", "move v0 v4 | return-void", "holds A, not int or float"},
    {"f:(LA;I)V", "if-eq v4 v5 2 | return-void", "holds int, not a reference"},
    {"f:(LA;I)V", "if-eq v5 v4 2 | return-void", "holds A, not int"},
    {"f:(I)V", "monitor-exit v4 | return-void", "not a reference"},
    {"f:(LA;)V", "monitor-enter v4 | return-void", NULL},
    {"f:()I", "return-void", "the method returns int"},
    {"f:(I)V", "return v4", "the method returns void"},
    {"f:(LA;)LB;", "return-object v4", "holds A, not B"},
    {"f:(LA;)LB;", "check-cast v4 LB; | return-object v4", NULL},
    {"f:(LA;)I", "check-cast v4 I | return v4", "int is not a reference type"},
    {"f:(ILB;LC;)LA;", EITHER("move-object v0 v5", "move-object v0 v6") "return-object v0", NULL},
    {"f:(ILB;LC;)LB;", EITHER("move-object v0 v5", "move-object v0 v6") "return-object v0", "B or C, not B"},
    {"f:(LA;)LI;", "return-object v4", NULL},
    {"f:(LI;)LA;", "return-object v4", "holds I, not A"},
    /* Arrays */
    {"f:([I)LI;", "return-object v4", "int[], not I"},
    {"f:([I)Ljava/lang/Cloneable;", "return-object v4", NULL},
    {"f:([I)[" OBJECT, "return-object v4", "int[], not java.lang.Object[]"},
    {"f:([B)[I", "return-object v4", "byte[], not int[]"},
    {"f:([[LB;)[[LA;", "return-object v4", NULL},
    {"f:([LA;)[LB;", "return-object v4", "A[], not B[]"},
    {"f:(LA;)V", "array-length v0 v4 | return-void", "not an array"},
    {"f:([BI)V", "aget v0 v4 v5 | return-void", "instruction's kind"},
    {"f:([BI)V", "aget-boolean v0 v4 v5 | return-void", "instruction's kind"},
    {"f:([II)V", "aget-object v0 v4 v5 | return-void", "instruction's kind"},
    {"f:([LA;I)V", "aput v5 v4 v5 | return-void", "instruction's kind"},
    {"f:([FI)V", "aput v5 v4 v5 | return-void", "holds int, not float"},
    {"f:([LB;ILA;)V", "aput-object v6 v4 v5 | return-void", NULL},
    {"f:()LA;", "const/4 v0 0 | aput-boolean v0 v0 v0 | aget-object v0 v0 v0 | return-object v0", NULL},
    {"f:(I[LB;[LC;)LA;", EITHER("nop", "move-object v5 v6") "aget-object v0 v5 v4 | return-object v0", NULL},
    {"f:(I[I[J)V", EITHER("nop", "move-object v5 v6") "aget-wide v0 v5 v4 | return-void", "instruction's kind"},
    {"f:(I[I[F)V", EITHER("nop", "move-object v5 v6") "aput v4 v5 v4 | return-void", "one kind of array"},
    {"f:(LA;)V", "instance-of v0 v4 I | return-void", "int is not a reference type"},
    {"f:()V", NEW_A "instance-of v1 v0 LA; | return-void", "an uninitialized object"},
    {"f:(I)V", "filled-new-array v4 LA; | return-void", "A is not an array"},
    {"f:(I)V", "new-array v0 v4 LA; | return-void", "A is not an array"},
    {"f:(I)[I", "filled-new-array v4 v4 [I | move-result-object v0 | return-object v0", NULL},
    {"f:(I)V", "filled-new-array v4 [LA; | return-void", "holds int, not A"},
    {"f:(J)V", "filled-new-array v4 v5 [J | return-void", "neither ints nor references"},
    {"f:([S)V", "fill-array-data v4 4 | return-void | .units 0x300 2 1 0 7", NULL},
    {"f:([B)V", "fill-array-data v4 4 | return-void | .units 0x300 2 1 0 7", "instruction's kind"},
    {"f:([LA;)V", "fill-array-data v4 4 | return-void | .units 0x300 4 1 0 7 7", "instruction's kind"},
    /* Fields */
    {"f:(LB;)I", "iget v0 v4 LA;.x:I | return v0", NULL},
    {"f:(LA;)V", "iget v0 v4 LB;.x:I | return-void", "holds A, not B"},
    {"f:(LA;)V", "iget v0 v4 LA;.x:LA; | return-void", "the field is A"},
    {"f:(I)V", "sput v4 LA;.x:B | return-void", "the field is byte"},
    {"f:(I)V", "sput-byte v4 LA;.x:B | return-void", NULL},
    {"f:(LA;)V", "sput-object v4 LA;.x:LB; | return-void", "holds A, not B"},
    /* Calls */
    {"f:(I)V", "invoke-static v4 LA;.g:(J)V | return-void", "passes 1 argument words, not 2"},
    {"f:()V", "invoke-virtual LA;.g:()V | return-void", "passes 0 argument words, not 1"},
    {"f:(I)V", "invoke-static v4 v4 v4 v4 v4 LA;.g:(IIIII)V | return-void", "outgoing words"},
    {"f:(JI)V", "invoke-static v4 v6 LA;.g:(J)V | return-void", "does not go on in v5"},
    {"f:(LA;J)V", "invoke-virtual/range v4 v5 v6 LA;.g:(J)V | return-void", NULL},
    {"f:(LA;)V", "invoke-virtual v4 LB;.g:()V | return-void", "holds A, not B"},
    {"f:(LA;)V", "invoke-static v4 LA;.g:(LB;)V | return-void", "holds A, not B"},
    {"f:(I)V", "invoke-interface v4 LI;.g:()V | return-void", "holds int"},
    {"f:()V", "invoke-static LA;.<clinit>:()V | return-void", "cannot be called"},
    {"f:()V", "move-result v0 | return-void", "does not directly follow"},
    {"f:()V", "invoke-static LA;.g:()V | move-result v0 | return-void", "does not directly follow"},
    {"f:()V", "invoke-static LA;.g:()I | move-result-object v0 | return-void", "the result is int"},
    {"f:()V", "invoke-static LA;.g:()I | :l | move-result v0 | goto :l", "does not directly follow"},
    {"g:()V", "invoke-super v4 Lp/Base;.g:()V | invoke-super v4 LI;.g:()V | return-void", NULL},
    {"g:()V", "invoke-super v4 LA;.g:()V | return-void", "A is not a supertype"},
    {"g:()V", "invoke-super v4 LJ;.g:()V | return-void", "J is not a direct superinterface"},
    {"f:(Lp/Base;)V", "invoke-super v4 Lp/Base;.g:()V | return-void", "holds p.Base, not T"},
    {"f:(LA;)V", "invoke-polymorphic v4 LA;.g:()V ()V | return-void", "no polymorphic methods"},
    {"f:(Ljava/lang/invoke/MethodHandle;I)F",
     "invoke-polymorphic v4 v5 Ljava/lang/invoke/MethodHandle;.invoke:([" OBJECT ")" OBJECT " (I)F |"
     "move-result v0 | return v0",
     NULL},
    /* Protected members */
    {"f:(Lp/Base;)V", "iget v0 v4 Lp/Base;.guarded:I | return-void", "p.Base.guarded is protected"},
    {"f:(Lp/Base;)V", "invoke-virtual v4 Lp/Base;.guarded:()V | return-void", "is protected"},
    {"f:(Lp/Base;)V", "invoke-virtual v4 Lp/Base;.open:()V | return-void", NULL},
    {"f:(LSub;)V", "invoke-virtual v4 Lp/Base;.guarded:()V | return-void", NULL},
    {"f:(LA;)V", "invoke-virtual v4 " OBJECT ".clone:()" OBJECT " | return-void", "is protected"},
    {"f:([I)V", "invoke-virtual v4 " OBJECT ".clone:()" OBJECT " | return-void", NULL},
    {"f:()V", "new-instance v0 Lp/Base; | invoke-direct v0 Lp/Base;.<init>:()V | return-void", "is protected"},
    /* Construction */
    {"f:()LA;", NEW_A "move-object v1 v0 | " INIT_A "return-object v1", NULL},
    {"f:()" OBJECT, NEW_A "return-object v0", "an uninitialized object"},
    {"f:()V", NEW_A "check-cast v0 LA; | return-void", "an uninitialized object"},
    {"f:([LA;I)V", NEW_A "aput-object v0 v4 v5 | return-void", "an uninitialized object"},
    {"f:()V", NEW_A INIT_A INIT_A "return-void", "holds A, not an uninitialized object"},
    {"f:()V", NEW_A "invoke-direct v0 " OBJECT ".<init>:()V | return-void", "cannot initialize a A"},
    {"f:()V", NEW_A "invoke-virtual v0 LA;.<init>:()V | return-void", "cannot be called"},
    {"f:()V", "new-instance v0 [I | return-void", "is not a class"},
    {"f:(I)V", EITHER(NEW_A "nop", NEW_A "nop") INIT_A "return-void", "no usable value"},
    {"f:()V", "const/4 v1 0 | :l | " NEW_A "move-object v2 v1 | move-object v1 v0 | goto :l", "no usable value"},
    {"<init>:(I)V", "iput v5 v4 LT;.own:I | " SUPER "iget v0 v4 LT;.own:I | return-void", NULL},
    {"<init>:(I)V", "iput v5 v4 LT;.inherited:I | " SUPER "return-void", "the uninitialized this"},
    {"<init>:()V", "iget v0 v4 LT;.own:I | " SUPER "return-void", "the uninitialized this"},
    {"<init>:()V", "const/4 v4 0 | return-void", "must call super()"},
    {"<init>:()V", EITHER(SUPER "nop", "nop") "return-void", "must call super()"},
    {"<init>:()V", ".catch :a :b :b | :a | " SUPER ":b | return-void", "must call super()"},
    {"<init>:()V", "invoke-direct v4 " OBJECT ".<init>:()V | return-void", "cannot initialize a T"},
    /* Exceptions */
    {"f:()LE;", TRY_CALL("LE;") "goto :a | :h | move-exception v0 | return-object v0", NULL},
    {"f:()LE;", TRY_CALL("") "goto :a | :h | move-exception v0 | return-object v0", "Throwable, not E"},
    {"f:()V", TRY_CALL("LA;") ":h | return-void", "A, is not a Throwable"},
    {"f:()V", TRY_CALL("") ":h | move-exception v0 | return-void", "without an exception"},
    {"f:()V", TRY_CALL("") "goto :h | :h | move-exception v0 | return-void", "without an exception"},
    {"f:()V", "move-exception v0 | return-void", "without an exception"},
    {"f:()I", ".catch :a :b :h | :a | sget v0 LA;.x:I | :b | return v0 | :h | return v0", "no usable value"},
    {"f:(LA;)V", "throw v4", "not java.lang.Throwable"},
    {"f:()V", "const-string v0 underflow | throw v0", "T.f()V: underflow"},
};

START_TEST(each_rule_is_applied) {
    build(rules[_i].signature, rules[_i].text, FIRST_ARGUMENT);
    expect(rules[_i].expected);
}
END_TEST

/* Under the JVM's rules each of these fails. */
#define IS(type) "instance-of v0 v4 " type " | "
static const Case android_rules[] = {
    {"f:(LA;)LB;", IS("LB;") "if-eqz v0 :n | return-object v4 | :n | const/4 v0 0 | return-object v0", NULL},
    {"f:(LA;)LB;", ":l | " IS("LB;") "if-nez v0 :y | goto :l | :y | return-object v4", NULL},
    {"f:(LA;)LB;", ":l | move-object v1 v4 | instance-of v0 v1 LB; | if-eqz v0 :l | return-object v4", NULL},
    {"f:(" OBJECT ")LA;", ":l | " IS("LB;") "if-nez v0 :y | " IS("LC;") "if-eqz v0 :l | :y | return-object v4", NULL},
    {"f:(LA;)LB;", ":l | " IS("LB;") "if-eqz v0 :l | " IS("LI;") "if-eqz v0 :l | return-object v4", NULL},
    {"f:(LA;)LB;", ":l | " IS("LB;") "if-eqz v0 :l | " IS("LA;") "if-eqz v0 :l | return-object v4", NULL},
    {"f:(" OBJECT ")F", ":l | " IS("[F") "if-eqz v0 :l | aget v0 v4 v0 | return v0", NULL},
    {"f:([LA;)LB;",
     ":l | " IS("[LB;") "if-eqz v0 :l | " IS("[" OBJECT) "if-eqz v0 :l | aget-object v0 v4 v0 | return-object v0",
     NULL},
    {"f:(LA;)LB;", ":l | " IS("LB;") "if-nez v0 :l | return-object v4", "holds A, not B"},
    {"f:(LA;)LB;", IS("LB;") "if-eqz v0 :n | nop | :n | return-object v4", "holds A, not B"},
    {"f:(LA;)LB;", IS("LB;") "if-eqz v0 :n | :n | return-object v4", "holds A, not B"},
    {"f:(LA;)LB;", ":l | " IS("LC;") "if-eqz v0 :l | return-object v4", "holds C, not B"},
    {"f:(LA;I)LB;", ":l | " IS("LB;") "if-eqz v5 :l | return-object v4", "holds A, not B"},
    {"f:(LA;)LB;", IS("LB;") ":b | if-nez v0 :y | const/4 v0 1 | goto :b | :y | return-object v4", "holds A, not B"},
    {"f:(LA;)LB;", "instance-of v4 v4 LB; | if-eqz v4 2 | return-object v4", "holds int"},
    {"f:(LA;)LB;", "move-object v1 v4 | instance-of v4 v1 LB; | if-nez v4 :y | :l | goto :l | :y | return-object v4",
     "holds int"},
    {"f:(I)V", EITHER("const/4 v0 1", "const-string v0 s") "move v1 v0 | move-object v2 v0 | return-void", NULL},
    {"f:(I)I", EITHER("const/4 v0 1", "const-string v0 s") "move v1 v0 | return v1", "v1 holds no usable value"},
    {"f:(Lp/Base;)V", "invoke-virtual v4 Lp/Base;.guarded:()V | return-void", NULL},
};

START_TEST(android_has_rules_of_its_own) {
    Error error;
    build(android_rules[_i].signature, android_rules[_i].text, FIRST_ARGUMENT);
    ck_assert_int_eq(verify(&error), VERIFY_REJECTED);
    major_version = 0;
    build(android_rules[_i].signature, android_rules[_i].text, FIRST_ARGUMENT);
    expect(android_rules[_i].expected);
}
END_TEST

START_TEST(a_loop_of_many_type_tests_settles) {
    SCOPED_BUFFER(text);
    buffer_append_text(&text, ":l |");
    for (int i = 0; i < 500; i++) buffer_format(&text, "instance-of v0 v4 LK%d; | if-eqz v0 3 | nop |", i);
    buffer_append_text(&text, "goto/32 :l");
    major_version = 0;
    build("f:(LA;)V", buffer_text(&text), FIRST_ARGUMENT);
    expect(NULL);
}
END_TEST

/* Copying the set for each class would pass the limit on work. The classes are first named in another order. */
START_TEST(many_classes_merge_in_any_order) {
    enum { COUNT = 20000, STRIDE = 7919 };
    SCOPED_BUFFER(text);
    buffer_append_text(&text, "const/4 v0 0 |");
    for (int i = 0; i < COUNT; i++) buffer_format(&text, "check-cast v0 LK%d; |", i * STRIDE % COUNT);
    for (int i = 0; i < COUNT; i++) buffer_format(&text, "if-eqz v4 4 | check-cast v0 LK%d; |", i);
    buffer_append_text(&text, _i ? "array-length v1 v0 | return-void" : "return-void");
    build("f:(I)V", buffer_text(&text), FIRST_ARGUMENT);
    expect(_i ? "or others" : NULL);
}
END_TEST

/* Each register that such an instruction reads is in turn v0, which was never written, while the others are zero. */
START_TEST(every_operand_is_checked) {
    const OpcodeInfo *info = &opcode_info[_i];
    if (!info->text || info->pool != DEX_NO_POOL || info->roles[1] == ROLE_PAYLOAD) return;
    for (size_t broken = 0; broken < COUNT_OF(info->roles); broken++) {
        if (!(info->roles[broken] & ROLE_READS)) continue;
        SCOPED_BUFFER(text);
        buffer_format(&text, "const-wide/16 v2 0 | const/4 v1 0 | %s", info->text);
        for (size_t i = 0; i < COUNT_OF(info->roles) && info->roles[i]; i++) {
            const char *sound = !role_is_register(info->roles[i]) ? "2" : role_is_wide(info->roles[i]) ? "v2" : "v1";
            buffer_format(&text, " %s", i == broken ? "v0" : sound);
        }
        buffer_append_text(&text, " | return-void");
        build("f:()V", buffer_text(&text), FIRST_ARGUMENT);
        expect("v0 holds no usable value");
    }
}
END_TEST

START_TEST(a_primitive_type_has_no_members) {
    build("f:()V", "sget v0 LA;.x:I | return-void", FIRST_ARGUMENT);
    DexFieldId *field = (DexFieldId *)&dex.fields[method.code->insns[1]];
    field->class_index = field->type_index;
    expect("a primitive type has no members");
}
END_TEST

/* The writer would not pass these, so they are made by changing one unit of its output. */
START_TEST(damaged_instructions_are_rejected) {
    static const struct {
        uint32_t pc;
        uint16_t unit;
        const char *cause;
    } damages[] = {
        {0, 0x3e, "opcode 0x3e is unused"},      {1, 0xffff, "index 65535 is out of range"},
        {0, 0x6071, "6 arguments cannot be"},    {6, 0xffff, "proto index 65535"},
        {7, OP_CONST_WIDE, "runs past the end"}, {7, 0x0300, "runs past the end"},
    };
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        build("f:()V", "invoke-static LA;.g:()V | invoke-polymorphic v0 LA;.g:()V ()V | return-void", FIRST_ARGUMENT);
        ((uint16_t *)method.code->insns)[damages[i].pc] = damages[i].unit;
        expect(damages[i].cause);
    }
}
END_TEST

static const Case loads[] = {
    {"f:(LMissing;)LMissing;", "return-object v4", ""},
    {"f:(ILMissing;LGone;)" OBJECT, EITHER("nop", "move-object v5 v6") "return-object v5", ""},
    {"f:(LMissing;)V", "check-cast v4 LGone; | invoke-virtual v4 LGone;.g:()V | return-void", "LT;"},
    {"f:(LMissing;)LI;", "return-object v4", "LI;"},
    {"f:([LB;)[LA;", "return-object v4", "LA;LB;"},
};

START_TEST(only_the_classes_that_decide_a_use_are_loaded) {
    build(loads[_i].signature, loads[_i].text, FIRST_ARGUMENT);
    expect(NULL);
    ck_assert_str_eq(buffer_text(&loaded), loads[_i].expected);
}
END_TEST

START_TEST(foreign_dex_may_skip_a_constructor) {
    major_version = 0;
    build("f:()LB;", "new-instance v0 LB; | " INIT_A "return-object v0", FIRST_ARGUMENT);
    expect(NULL);
    build("f:()V", NEW_A "invoke-direct v0 LB;.<init>:()V | return-void", FIRST_ARGUMENT);
    expect("a constructor of B cannot initialize");
}
END_TEST

START_TEST(a_missing_class_is_not_a_verify_error) {
    Error error;
    build("f:(LA;)LMissing;", "return-object v4", FIRST_ARGUMENT);
    ck_assert_int_eq(verify(&error), VERIFY_UNRESOLVED);
    ck_assert_str_eq(buffer_text(&loaded), "LMissing;");
}
END_TEST

/* Each turn of the loop carries a type one register further, and merges all the registers at many branches. */
START_TEST(quadratic_code_is_refused) {
    enum { REGISTERS = 3000 };
    SCOPED_BUFFER(text);
    buffer_append_text(&text, "const/4 v0 0 |");
    for (int i = 1; i < REGISTERS; i++) buffer_format(&text, "move/16 v%d v0 |", i);
    buffer_append_text(&text, ":l |");
    for (int i = REGISTERS - 1; i > 0; i--) buffer_format(&text, "move/16 v%d v%d | goto 1 |", i, i - 1);
    buffer_append_text(&text, "neg-int v0 v0 | goto/32 :l");
    build("f:()V", buffer_text(&text), REGISTERS);
    expect("too complex");
}
END_TEST

/* The references before each "sget v3", as register digits. v0 and v1 are temporaries. */
#define STOP "sget v3 LA;.x:I | "
static const Case maps[] = {
    {"g:(JLA;)V", STOP "const/4 v7 1 | " STOP "return-void", "47 4 "},
    {"f:()V", NEW_A "move-object v2 v0 | " STOP INIT_A STOP "return-void", "02 2 "},
    {"f:(I)V", EITHER("const/4 v2 0", "const-string v2 s") STOP "return-void", "2 "},
    {"f:(I)V", EITHER("const/4 v2 1", "const-string v2 s") STOP "return-void", " "},
    {"f:()V", "const-string v2 s | const-wide/16 v1 0 | " STOP "return-void", " "},
    {"f:(I)V", "const-string v1 s | :l | monitor-enter v1 | " STOP "if-eqz v4 :l | " STOP "return-void", "1  "},
    {"f:()V",
     "const-string v0 s | .catch :a :b :h | :a | " STOP ":b | " STOP "return-void | :h | " STOP
     "monitor-exit v0 | return-void",
     "0  0 "},
};

START_TEST(maps_keep_locals_by_type_and_temporaries_by_liveness) {
    build(maps[_i].signature, maps[_i].text, FIRST_ARGUMENT);
    expect(NULL);
    ReferenceMap *map = reference_map_new(&dex, &method, 2);
    SCOPED_BUFFER(found);
    for (uint32_t pc = 0; pc < method.code->insns_size; pc++) {
        if (method.code->insns[pc] != (3 << 8 | OP_SGET)) continue;
        for (uint32_t bits = *reference_map_row(map, pc); bits; bits &= bits - 1) {
            buffer_format(&found, "%d", __builtin_ctz(bits));
        }
        buffer_append_text(&found, " ");
    }
    free(map);
    ck_assert_str_eq(buffer_text(&found), maps[_i].expected);
}
END_TEST

START_TEST(a_map_keeps_operands_and_reaches_high_registers) {
    build("f:(LA;)V", "move-object/16 v40 v70 | monitor-enter v40 | return-void", 70);
    ReferenceMap *map = reference_map_new(&dex, &method, 50);
    const uint32_t *row = reference_map_row(map, 3);
    ck_assert(map->row_words == 3 && row[0] == 0 && row[1] == 1 << (40 - 32) && row[2] == 1 << (70 - 64));
    ck_assert_uint_eq(reference_map_row(map, 4)[1], 0);
    free(map);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_rule_is_applied, 0, COUNT_OF(rules));
    tcase_add_loop_test(tests, android_has_rules_of_its_own, 0, COUNT_OF(android_rules));
    tcase_add_test(tests, a_loop_of_many_type_tests_settles);
    tcase_add_loop_test(tests, many_classes_merge_in_any_order, 0, 2);
    tcase_add_loop_test(tests, every_operand_is_checked, 0, UINT8_MAX + 1);
    tcase_add_test(tests, a_primitive_type_has_no_members);
    tcase_add_test(tests, damaged_instructions_are_rejected);
    tcase_add_loop_test(tests, only_the_classes_that_decide_a_use_are_loaded, 0, COUNT_OF(loads));
    tcase_add_test(tests, foreign_dex_may_skip_a_constructor);
    tcase_add_test(tests, a_missing_class_is_not_a_verify_error);
    tcase_add_test(tests, quadratic_code_is_refused);
    tcase_add_loop_test(tests, maps_keep_locals_by_type_and_temporaries_by_liveness, 0, COUNT_OF(maps));
    tcase_add_test(tests, a_map_keeps_operands_and_reaches_high_registers);
}
