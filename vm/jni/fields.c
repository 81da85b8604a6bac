/* JNI's functions that read and write fields. */
#include "jni/environment.h"

#include "runtime/code/assumptions.h"
#include "runtime/object.h"

/* For a static field, `holder` is a class, and is not needed. */
static jvalue get_field(JNIEnv *env, jobject holder, jfieldID id) {
    JNI_ENTER_LEAF(env);
    const Field *field = (const Field *)id;
    return jni_export_value(self, field->descriptor[0], field_get(field, jni_decode(holder)));
}

static void set_field(JNIEnv *env, jobject holder, jfieldID id, char type, jvalue value) {
    JNI_ENTER_LEAF(env);
    Field *field = (Field *)id;
    if (field_is_static(field) && field->access_flags & ACC_FINAL) assumptions_note_final_store(self, field);
    if (type == 'Z') value.z &= 1; /* as putfield narrows */
    field_set(field, jni_decode(holder), jni_import_value(type, value));
}

#define DEFINE_ACCESSORS(Name, Type, member, type)                                         \
    static Type get_##Type##_field(JNIEnv *env, jobject holder, jfieldID id) {             \
        return get_field(env, holder, id).member;                                          \
    }                                                                                      \
    static void set_##Type##_field(JNIEnv *env, jobject holder, jfieldID id, Type value) { \
        set_field(env, holder, id, type, (jvalue){.member = value});                       \
    }
JNI_VALUE_TYPES(DEFINE_ACCESSORS)

void jni_add_field_functions(JniFunctions *table) {
#define ADD_ACCESSORS(Name, Type, member, type)                                   \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##Type##_field; \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##Type##_field;
    JNI_VALUE_TYPES(ADD_ACCESSORS)
}
