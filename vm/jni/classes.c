/* JNI's functions that find classes and their members. */
#include "dex/descriptor.h"
#include "jni/environment.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"

static jclass class_reference(Thread *self, const Class *class) {
    return class ? jni_local_new(self, class_mirror(class)) : NULL;
}

/* The running native method's loader. In JNI_OnLoad, that of the class which asked for the library. May collect. */
static Loader *context_loader(Thread *self) {
    const Class *caller = jni_frame(self)->caller;
    if (caller == known_class(CLASS_NATIVE_LIBRARIES)) {
        const Object *mirror = value_as_object(invoke(self, METHOD_NATIVE_LIBRARIES_GET_FROM_CLASS));
        caller = mirror && !exception_is_pending(self) ? class_of_mirror(mirror) : NULL;
    }
    if (caller) return caller->loader;
    const Object *statics = class_mirror(known_class(CLASS_CLASS_LOADER));
    return loader_of_object(object_get_object(statics, FIELD_CLASS_LOADER_SYSTEM_LOADER));
}

static jclass find_class(JNIEnv *env, const char *name) {
    JNI_ENTER(env);
    if (!name) {
        throw_new(self, CLASS_NO_CLASS_DEF_FOUND_ERROR, "No class name given");
        return NULL;
    }
    SCOPED_ARENA(arena);
    bool is_descriptor = name[0] == '[' || (name[0] == 'L' && strchr(name, ';')); /* HotSpot allows the second too */
    const char *descriptor = is_descriptor ? name : arena_format(&arena, "L%s;", name);
    if (!descriptor_is_field_type(descriptor)) {
        throw_new(self, CLASS_NO_CLASS_DEF_FOUND_ERROR, "%s", name);
        return NULL;
    }
    Loader *loader = context_loader(self);
    Class *class = exception_is_pending(self) ? NULL : class_resolve(self, loader, descriptor);
    return class && class_initialize(self, class) ? class_reference(self, class) : NULL;
}

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize size_bytes) {
    JNI_ENTER(env);
    Bytes class_file = {(const uint8_t *)bytes, (size_t)MAX(size_bytes, 0)};
    Loader *definer = loader_of_object(jni_decode(loader));
    return class_reference(self, class_define_from_bytes(self, definer, name, class_file, &(ClassDefinition){0}));
}

static jclass get_superclass(JNIEnv *env, jclass reference) {
    JNI_ENTER_LEAF(env);
    const Class *class = jni_decode_class(reference);
    return class_is_interface(class) ? NULL : class_reference(self, class->super);
}

static jboolean is_assignable_from(JNIEnv *env, jclass class, jclass target) {
    JNI_ENTER_LEAF(env);
    return class_is_assignable(jni_decode_class(class), jni_decode_class(target));
}

static jclass get_object_class(JNIEnv *env, jobject object) {
    JNI_ENTER_LEAF(env);
    return class_reference(self, object_class(jni_decode(object)));
}

static jboolean is_instance_of(JNIEnv *env, jobject object, jclass class) {
    JNI_ENTER_LEAF(env);
    return !jni_decode(object) || object_is_instance(jni_decode(object), jni_decode_class(class));
}

static jobject get_module(JNIEnv *env, jclass class) {
    JNI_ENTER(env);
    const Object *mirror = jni_decode(class);
    if (!mirror) {
        throw_new(self, CLASS_NULL_POINTER_EXCEPTION, "class is null");
    } else if (object_class(mirror) != known_class(CLASS_CLASS)) {
        throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "Invalid class");
    } else {
        return jni_local_new(self, object_get_object(mirror, FIELD_CLASS_MODULE));
    }
    return NULL;
}

/* Members */

static jmethodID find_method(JNIEnv *env, jclass reference, const char *name, const char *descriptor, bool is_static) {
    JNI_ENTER(env);
    Class *class = jni_decode_class(reference);
    if (!class_initialize(self, class)) return NULL;
    if (!name) name = "<init>";
    Method *method = (name[0] == '<' ? class_find_declared_method : class_find_method)(class, name, descriptor);
    if (method && method_is_static(method) == is_static) return (jmethodID)method;
    throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "%s%s.%s%s", is_static ? "static " : "", class->descriptor, name,
              descriptor);
    return NULL;
}

static jmethodID get_method_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_method(env, class, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_method(env, class, name, descriptor, true);
}

static jfieldID find_field(JNIEnv *env, jclass reference, const char *name, const char *descriptor, bool is_static) {
    JNI_ENTER(env);
    Class *class = jni_decode_class(reference);
    if (!class_initialize(self, class)) return NULL;
    Field *field = class_find_field(class, name, descriptor);
    /* A static field does not hide an inherited instance field from GetFieldID. */
    for (const Class *above = class->super; above && field && field_is_static(field) && !is_static;
         above = above->super) {
        field = class_find_field(above, name, descriptor);
    }
    if (field && field_is_static(field) == is_static) return (jfieldID)field;
    SCOPED_ARENA(arena);
    throw_new(self, CLASS_NO_SUCH_FIELD_ERROR, "%s",
              is_static ? name : arena_format(&arena, "%s.%s %s", class_name(&arena, class), name, descriptor));
    return NULL;
}

static jfieldID get_field_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_field(env, class, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_field(env, class, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reflected) {
    JNI_ENTER(env);
    Method *method = reflection_method_of(jni_decode(reflected));
    return class_initialize(self, method->class) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected) {
    JNI_ENTER(env);
    Field *field = reflection_field_of(jni_decode(reflected));
    return class_initialize(self, field->class) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, jclass class, jmethodID id, jboolean is_static) {
    (void)class, (void)is_static;
    JNI_ENTER(env);
    return jni_local_new(self, reflection_method_new(self, (const Method *)id));
}

static jobject to_reflected_field(JNIEnv *env, jclass class, jfieldID id, jboolean is_static) {
    (void)class, (void)is_static;
    JNI_ENTER(env);
    return jni_local_new(self, reflection_field_new(self, (const Field *)id));
}

void jni_add_class_functions(JniFunctions *table) {
    table->FindClass = find_class;
    table->DefineClass = define_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->GetModule = get_module;
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
}
