/* Finds a method's intrinsic, in an index of all the tables that each process makes when it first compiles. */
#include "base/texts.h"
#include "compiler/build/internal.h"

#include <pthread.h>

static const Intrinsic *const tables[] = {core_intrinsics, number_intrinsics, text_intrinsics, object_intrinsics,
                                          unsafe_intrinsics};

static HashTable rows_by_name;

static void index_rows(void) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Intrinsic *row = tables[i]; row->name; row++) {
            hash_table_add(&rows_by_name, NULL, hash_text(row->name), (void *)row);
        }
    }
}

static bool names_method(const void *entry, const void *key) {
    const Intrinsic *row = entry;
    const Method *method = key;
    const char *rest = text_after(method->class->descriptor + 1, row->class_name);
    return rest && text_equals(rest, ";") && text_equals(method->name, row->name) &&
           (!row->descriptor ||
            dex_proto_matches(class_dex(method->class), method_proto_index(method), row->descriptor));
}

const Intrinsic *intrinsic_find(const Method *method) {
    if (!method->class->is_from_jdk) return NULL;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_rows);
    return hash_table_find(&rows_by_name, method->name_hash, names_method, method);
}
