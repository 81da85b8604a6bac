/* JNI's functions on strings. Characters are always copied, since a string may hold them as Latin-1. */
#include "jni/environment.h"

#include "base/memory.h"
#include "dex/mutf8.h"
#include "runtime/exception.h"
#include "runtime/string.h"

static jstring new_string(JNIEnv *env, const jchar *units, jsize count) {
    JNI_ENTER(env);
    return jni_local_new(self, string_from_utf16(self, units, (size_t)MAX(count, 0)));
}

static jstring new_string_utf(JNIEnv *env, const char *text) {
    JNI_ENTER(env);
    return text ? jni_local_new(self, string_from_utf8(self, text)) : NULL;
}

static jsize get_string_length(JNIEnv *env, jstring string) {
    JNI_ENTER_LEAF(env);
    return string_length(jni_decode(string));
}

static jsize get_string_utf_length(JNIEnv *env, jstring string) {
    JNI_ENTER_LEAF(env);
    SCOPED_ARENA(arena);
    return (jsize)strlen(string_to_utf8(&arena, jni_decode(string)));
}

/* With a terminator. Release with free. */
static jchar *copy_units(const Object *string, jsize start, jsize count) {
    jchar *units = memory_allocate((size_t)count + 1, sizeof *units);
    string_copy_utf16(string, start, count, units);
    return units;
}

static const jchar *get_string_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    JNI_ENTER_LEAF(env);
    if (is_copy) *is_copy = true;
    return copy_units(jni_decode(string), 0, string_length(jni_decode(string)));
}

static const char *get_string_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    JNI_ENTER_LEAF(env);
    if (!jni_decode(string)) return NULL;
    if (is_copy) *is_copy = true;
    SCOPED_ARENA(arena);
    return strdup(string_to_utf8(&arena, jni_decode(string)));
}

static void release_string_chars(JNIEnv *env, jstring string, const jchar *units) {
    (void)env, (void)string;
    free((void *)units);
}

static void release_string_utf_chars(JNIEnv *env, jstring string, const char *text) {
    (void)env, (void)string;
    free((void *)text);
}

static bool check_region(Thread *self, jstring string, jsize start, jsize count) {
    return jni_region_fits(start, count, string_length(jni_decode(string))) ||
           throw_without_message(self, CLASS_STRING_INDEX_OUT_OF_BOUNDS_EXCEPTION);
}

static void get_string_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *units) {
    JNI_ENTER(env);
    if (check_region(self, string, start, count) && count) string_copy_utf16(jni_decode(string), start, count, units);
}

static void get_string_utf_region(JNIEnv *env, jstring string, jsize start, jsize count, char *text) {
    JNI_ENTER(env);
    if (!check_region(self, string, start, count) || !text) return;
    AUTO_FREE jchar *units = copy_units(jni_decode(string), start, count);
    mutf8_from_utf16(units, (size_t)count, text);
}

void jni_add_string_functions(JniFunctions *table) {
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    table->GetStringChars = table->GetStringCritical = get_string_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
}
