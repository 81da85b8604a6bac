#include "classfile/polymorphic.h"

#include "base/texts.h"

#define TAKES_ANYTHING "([Ljava/lang/Object;)"
#define RETURNS_ANYTHING TAKES_ANYTHING "Ljava/lang/Object;"

/* The names are the stem followed by each of the endings. */
typedef struct {
    const char *class_name;
    bool is_static;
    const char *descriptor, *stem;
    const char *endings[6];
} Family;

static const Family families[] = {
    {"MethodHandle", false, RETURNS_ANYTHING, "invoke", {"", "Exact", "Basic"}},
    {"MethodHandle", true, RETURNS_ANYTHING, "linkTo", {"Virtual", "Static", "Special", "Interface", "Native"}},
    {"VarHandle", false, RETURNS_ANYTHING, "get", {"", "Volatile", "Opaque", "Acquire"}},
    {"VarHandle", false, TAKES_ANYTHING "V", "set", {"", "Volatile", "Opaque", "Release"}},
    {"VarHandle", false, TAKES_ANYTHING "Z", "compareAndSet", {""}},
    {"VarHandle", false, TAKES_ANYTHING "Z", "weakCompareAndSet", {"", "Plain", "Acquire", "Release"}},
    {"VarHandle", false, RETURNS_ANYTHING, "compareAndExchange", {"", "Acquire", "Release"}},
    {"VarHandle", false, RETURNS_ANYTHING, "getAndSet", {"", "Acquire", "Release"}},
    {"VarHandle", false, RETURNS_ANYTHING, "getAndAdd", {"", "Acquire", "Release"}},
    {"VarHandle", false, RETURNS_ANYTHING, "getAndBitwiseOr", {"", "Acquire", "Release"}},
    {"VarHandle", false, RETURNS_ANYTHING, "getAndBitwiseAnd", {"", "Acquire", "Release"}},
    {"VarHandle", false, RETURNS_ANYTHING, "getAndBitwiseXor", {"", "Acquire", "Release"}},
};

const char *polymorphic_descriptor(const char *owner, const char *name, bool is_static) {
    const char *class_name = text_after(owner, "java/lang/invoke/");
    for (const Family *family = families; class_name && family < families + COUNT_OF(families); family++) {
        const char *ending = text_after(name, family->stem);
        if (!ending || family->is_static != is_static || !text_equals(class_name, family->class_name)) continue;
        for (const char *const *known = family->endings; *known; known++) {
            if (text_equals(ending, *known)) return family->descriptor;
        }
    }
    return NULL;
}
