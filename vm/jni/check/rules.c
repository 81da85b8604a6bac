#include "jni/check/rules.h"

#include "base/memory.h"
#include "base/texts.h"
#include "dex/descriptor.h"
#include "dex/mutf8.h"
#include "runtime/exception.h"
#include "runtime/stack.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* Reports */

static void print_frame(Arena *arena, const StackWalk *walk) {
    const Method *method = walk->method;
    const char *place = dex_class_source_file(class_dex(method->class), method->class->definition);
    int32_t line = method_line_number(method, walk->pc_units);
    if (method->access_flags & ACC_NATIVE) place = "Native Method";
    if (place && line >= 0) place = arena_format(arena, "%s:%d", place, line);
    dprintf(STDOUT_FILENO, "\tat %s.%s(%s)\n", class_name(arena, method->class), method->name,
            place ? place : "Unknown Source");
}

static void complain(const Call *call, const char *heading, const char *text) {
    SCOPED_ARENA(arena);
    dprintf(STDOUT_FILENO, "%s in native method: %s\n\tin call to %s\n", heading, text, call->name);
    if (!call->self) return;
    for (StackWalk walk = stack_walk_start(call->self); stack_walk_next(&walk);) {
        if (!walk.method->is_hidden) print_frame(&arena, &walk);
    }
}

static void require(const Call *call, bool holds, const char *fault) {
    if (holds) return;
    complain(call, "FATAL ERROR", fault);
    abort();
}

/* The call itself */

static void check_exceptions(const Call *call) {
    LocalFrame *frame = jni_frame(call->self);
    if (exception_is_pending(call->self)) complain(call, "WARNING", "JNI call made with exception pending");
    if (!frame->unchecked_call) return;
    AUTO_FREE char *text =
        memory_format("JNI call made without checking exceptions when required to from %s", frame->unchecked_call);
    complain(call, "WARNING", text);
    frame->unchecked_call = NULL;
}

Call call_begin(JNIEnv *env, const char *name, unsigned tolerance) {
    Call call = {thread_current(), name};
    require(&call, call.self, "Using JNIEnv in non-Java thread");
    jni_scope_begin((JNIEnv *)call.self, false);
    require(&call, (Thread *)env == call.self, "Using JNIEnv in the wrong thread");
    if (call.self->critical_depth && !(tolerance & DESPITE_CRITICAL)) {
        dprintf(STDOUT_FILENO,
                "Warning: Calling other JNI functions in the scope of Get/ReleasePrimitiveArrayCritical or "
                "Get/ReleaseStringCritical\n\tin call to %s\n",
                name);
    }
    if (!(tolerance & DESPITE_EXCEPTION)) check_exceptions(&call);
    if (tolerance == HANDLES_EXCEPTION) jni_frame(call.self)->unchecked_call = NULL;
    return call;
}

void call_end(const Call *call) {
    jni_scope_end(&(JniScope){.self = call->self});
}

void call_expect_check(const Call *call) {
    if (text_after(call->name, "Call")) jni_frame(call->self)->unchecked_call = call->name;
}

/* References */

static const char bad_reference[] = "Bad global or local ref passed to JNI";

void check_reference(const Call *call, jobject reference) {
    require(call, !reference || jni_reference_is_valid(call->self, reference), bad_reference);
}

void check_reference_kind(const Call *call, jobject reference, ReferenceKind kind) {
    static const char *const faults[] = {
        [REFERENCE_LOCAL] = "Invalid local JNI handle passed to DeleteLocalRef",
        [REFERENCE_GLOBAL] = "Invalid global JNI handle passed to DeleteGlobalRef",
        [REFERENCE_WEAK] = "Invalid weak global JNI handle passed to DeleteWeakGlobalRef",
    };
    check_reference(call, reference);
    require(call, !reference || jni_reference_kind(reference) == kind, faults[kind]);
}

static const Object *decode(const Call *call, jobject reference, const char *fault_if_null) {
    check_reference(call, reference);
    require(call, jni_decode(reference), fault_if_null);
    return jni_decode(reference);
}

const Object *check_object(const Call *call, jobject reference) {
    return decode(call, reference, "Null object passed to JNI");
}

const Class *check_class(const Call *call, jclass reference, bool allows_primitive) {
    const Object *mirror = decode(call, reference, reference ? "JNI received a null class" : bad_reference);
    bool is_class = object_class(mirror) == known_class(CLASS_CLASS);
    require(call, is_class && (allows_primitive || !class_is_primitive(class_of_mirror(mirror))),
            "JNI received a class argument that is not a class");
    return class_of_mirror(mirror);
}

void check_capacity(const Call *call, jint capacity) {
    require(call, capacity >= 0, "negative capacity");
}

static void require_throwable(const Call *call, const Class *class) {
    require(call, class_is_subclass(class, known_class(CLASS_THROWABLE)),
            "JNI Throw or ThrowNew received a class argument that is not a Throwable or Throwable subclass");
}

void check_throwable(const Call *call, jthrowable reference) {
    require_throwable(call, object_class(check_object(call, reference)));
}

void check_throwable_class(const Call *call, jclass reference) {
    require_throwable(call, check_class(call, reference, false));
}

void check_string(const Call *call, jstring reference) {
    static const char fault[] = "JNI string operation received a non-string";
    require(call, object_class(decode(call, reference, fault)) == known_class(CLASS_STRING), fault);
}

void check_class_name(const Call *call, const char *name) {
    require(call, !name || mutf8_is_valid(name, strlen(name)), "JNI class name is not a valid UTF8 string");
    if (!name || *name != 'L' || !text_ends_with(name, ";")) return;
    AUTO_FREE char *text = memory_format(
        "JNI FindClass received class descriptor \"%s\". A correct class descriptor has no leading \"L\" or trailing "
        "\";\".  Incorrect descriptors will not be accepted in future releases.",
        name);
    complain(call, "WARNING", text);
}

void check_array(const Call *call, jarray reference, char type) {
    static const char fault[] = "Non-array passed to JNI array operations";
    const Class *component = object_class(decode(call, reference, fault))->component;
    require(call, component, fault);
    if (type == 'L') {
        require(call, !class_is_primitive(component), "Object array expected but not received for JNI array operation");
    } else if (type != ANY_ELEMENT) {
        require(call, class_is_primitive(component),
                "Primitive type array expected but not received for JNI array operation");
        require(call, type == ANY_PRIMITIVE || type == *component->descriptor, "Array element type mismatch in JNI");
    }
}

/* Members */

static bool is_metadata(const void *pointer) {
    return (uintptr_t)pointer % sizeof(void *) == 0 &&
           ((uintptr_t)pointer - METADATA_BASE < metadata_space_used_bytes() || metadata_is_in_app_image(pointer));
}

static bool is_field(const Field *field) {
    return is_metadata(field) && is_metadata(field->class) && field >= field->class->fields &&
           field < field->class->fields + field->class->field_count;
}

static bool is_method(const Method *method) {
    return is_metadata(method) && is_metadata(method->class) && method >= method->class->methods &&
           method < method->class->methods + method->class->method_count;
}

void check_field(const Call *call, Holder holder, jobject reference, jfieldID id, char type) {
    const Field *field = (const Field *)id;
    bool is_static = holder == ON_CLASS;
    const char *wrong = is_static ? "Wrong static field ID passed to JNI" : "Wrong field ID passed to JNI";
    const Class *class = is_static ? check_class(call, reference, false) : object_class(check_object(call, reference));
    require(call, is_field(field), wrong);
    require(call, field_is_static(field) == is_static,
            is_static ? "Non-static field ID passed to JNI" : "Static field ID passed to JNI");
    require(call, class_is_assignable(class, field->class), wrong);
    require(call, descriptor_shorty(*field->descriptor) == type,
            is_static ? "Field type (static) mismatch in JNI get/set field operations"
                      : "Field type (instance) mismatch in JNI get/set field operations");
}

void check_method(const Call *call, unsigned parts, jobject receiver, jclass class, jmethodID id) {
    static const char fault[] = "Wrong object class or methodID passed to JNI call";
    const Method *method = (const Method *)id;
    require(call, is_method(method), fault);
    if (parts & WITH_CLASS) require(call, class_is_assignable(check_class(call, class, false), method->class), fault);
    if (parts & WITH_RECEIVER) require(call, object_is_instance(check_object(call, receiver), method->class), fault);
    if (text_after(call->name, "To")) return;
    require(call, method_is_static(method) == (text_after(call->name, "CallStatic") != NULL), fault);
}

void check_argument_array(const Call *call, jmethodID id, const jvalue *arguments) {
    const char *types = method_shorty((const Method *)id) + 1;
    for (size_t i = 0; types[i]; i++) {
        if (types[i] == 'L') check_reference(call, arguments[i].l);
    }
}

void check_argument_list(const Call *call, jmethodID id, va_list arguments) {
    jvalue values[ARGUMENT_WORD_LIMIT];
    va_list copy;
    va_copy(copy, arguments);
    jni_read_arguments(id, copy, values);
    va_end(copy);
    check_argument_array(call, id, values);
}

/* Memory that native code must give back */

enum { GUARD_BYTES = 16 };
static const char guard[GUARD_BYTES] = "\xab\xad\xca\xfe roe guard";

typedef struct {
    const uint8_t *memory;
    size_t size_bytes;
} Loan;

static VECTOR(Loan) loans;
static pthread_mutex_t loans_lock = PTHREAD_MUTEX_INITIALIZER;

void *loan_begin(const void *memory, size_t size_bytes) {
    uint8_t *lent = (uint8_t *)memory;
    if (!lent) return NULL;
    if (size_bytes) {
        lent = memory_resize(lent, 1, size_bytes + GUARD_BYTES);
        memcpy(lent + size_bytes, guard, GUARD_BYTES);
    }
    pthread_mutex_lock(&loans_lock);
    VECTOR_PUSH(&loans, (Loan){lent, size_bytes});
    pthread_mutex_unlock(&loans_lock);
    return lent;
}

void check_loan_end(const Call *call, const void *memory, jint mode) {
    require(call, mode == 0 || mode == JNI_COMMIT || mode == JNI_ABORT, "Unrecognized array release mode");
    if (!memory) return;
    pthread_mutex_lock(&loans_lock);
    size_t place = loans.count;
    while (place && loans.items[place - 1].memory != memory) place--;
    require(call, place, "Released memory was not given out by JNI, or has been released already");
    Loan loan = loans.items[place - 1];
    if (mode != JNI_COMMIT) loans.items[place - 1] = loans.items[--loans.count];
    pthread_mutex_unlock(&loans_lock);
    if (!loan.size_bytes || memcmp(loan.memory + loan.size_bytes, guard, GUARD_BYTES) == 0) return;
    SCOPED_ARENA(arena);
    require(call, false, arena_format(&arena, "checked_jni_%s: failed bounds check", call->name));
}
