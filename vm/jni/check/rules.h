/* The rules of -Xcheck:jni. They run in the VM, between call_begin and call_end, and return only if the call may go on.
 * A `type` is the first character of a descriptor, with 'L' for any reference. */
#pragma once

#include "jni/environment.h"

typedef struct {
    Thread *self;
    const char *name; /* of the JNI function */
} Call;

/* What a function may be called in spite of. */
enum {
    STRICT = 0,
    DESPITE_EXCEPTION = 1,
    DESPITE_CRITICAL = 2,
    HANDLES_EXCEPTION = DESPITE_EXCEPTION | 4, /* and it counts as looking for one */
};

Call call_begin(JNIEnv *env, const char *name, unsigned tolerance);
void call_end(const Call *call);
/* Outside the VM, after Java code has run: the native code must look for an exception next. */
void call_expect_check(const Call *call);

typedef enum { ON_INSTANCE, ON_CLASS } Holder;
enum { ANY_ELEMENT = 0, ANY_PRIMITIVE = 1 };

/* It may be null. */
void check_reference(const Call *call, jobject reference);
void check_reference_kind(const Call *call, jobject reference, ReferenceKind kind);
const Object *check_object(const Call *call, jobject reference);
const Class *check_class(const Call *call, jclass reference, bool allows_primitive);
void check_capacity(const Call *call, jint capacity);
void check_throwable(const Call *call, jthrowable reference);
void check_throwable_class(const Call *call, jclass reference);
void check_string(const Call *call, jstring reference);
void check_class_name(const Call *call, const char *name);
void check_array(const Call *call, jarray reference, char type);
void check_field(const Call *call, Holder holder, jobject reference, jfieldID id, char type);
/* Either of `receiver` and `class` is looked at only if the flag for it is set. */
enum { WITH_RECEIVER = 1, WITH_CLASS = 2 };
void check_method(const Call *call, unsigned parts, jobject receiver, jclass class, jmethodID id);
void check_argument_array(const Call *call, jmethodID id, const jvalue *arguments);
void check_argument_list(const Call *call, jmethodID id, va_list arguments);

/* Outside the VM: notes memory that native code has been given. `size_bytes` is 0 unless it is a copy of an array's
 * elements, which moves and gets a guard after it. Returns where it is now. */
void *loan_begin(const void *memory, size_t size_bytes);
/* `mode` is that of ReleaseArrayElements. */
void check_loan_end(const Call *call, const void *memory, jint mode);
