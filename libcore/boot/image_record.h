/* What an image's builder tells the processes that map it. VM->image is NULL in a VM that was booted from nothing. */
#pragma once

#include "base/texts.h"
#include "runtime/class.h"

/* A preloaded class that has asked whether assertions are on. */
typedef struct {
    const Field *is_disabled;
    const Class *outermost; /* the one that it asked about */
} AssertionSwitch;

struct ImageRecord {
    Arena arena;
    const char *charset;           /* of the standard streams */
    HashTable consumed_properties; /* names that preloaded classes have read, and that no repair covers */
    VECTOR(AssertionSwitch) assertion_switches;
    size_t first_boot_switch;         /* those of the boot loader's classes come last */
    VECTOR(Method *) jni_methods;     /* those that a template binds */
    VECTOR(Ref *) default_locales;    /* in the image: copies of the default locale for formatting */
    size_t hot_heap_bytes;            /* the objects that every launch writes lie in this much of the image's start */
    Method *real_properties_put;      /* see late_properties.c */
    Method *real_package_views;       /* see class_path_packages.c */
    struct KeptStatics *kept_statics; /* see kept_statics.c; NULL if a list has replaced the built-in one */
    Ref warm_up;                      /* keeps alive the method types whose forms the warm-up made */
};

static inline bool is_same_text(const void *entry, const void *key) {
    return text_equals(entry, key);
}

static inline bool image_consumed_property(const struct ImageRecord *record, const char *name) {
    return hash_table_find(&record->consumed_properties, hash_text(name), is_same_text, name) != NULL;
}
