#include "runtime/link_log.h"

#include "runtime/class.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"

/* A program that interns more is parsing, and not comparing addresses. */
enum { INTERNING_LIMIT = 1024 };

LinkLog link_log;

static void add(const Loader *loader, const ClassGroup *group, LinkEvent event) {
    if (!link_log.is_on || !loader->is_built_in || group != loader->group) return;
    RUNTIME_LOCK_SCOPE();
    VECTOR_PUSH(&link_log.events, event);
}

void link_log_class(const Class *class) {
    if (!class_element(class)->is_hidden) add(class->loader, class->group, (LinkEvent){LINKED_CLASS, .class = class});
}

void link_log_string(const DexUnit *unit, uint32_t string_index) {
    if (unit->origin) add(unit->loader, unit->group, (LinkEvent){LINKED_STRING, string_index, .unit = unit});
}

void link_log_call_site(const Method *caller, uint32_t call_site_index) {
    const Class *class = caller->class;
    if (class->is_hidden) return;
    add(class->loader, class->group, (LinkEvent){LINKED_CALL_SITE, call_site_index, .caller = caller});
}

/* The hash is the whole of an entry. */
static bool is_any(const void *entry, const void *key) {
    (void)entry, (void)key;
    return true;
}

bool link_log_has_interned(uint32_t hash) {
    return hash_table_find(&link_log.interned, hash, is_any, NULL);
}

void link_log_interning(uint32_t hash) {
    if (!link_log.is_on) return;
    RUNTIME_LOCK_SCOPE();
    if (link_log.interned.count < INTERNING_LIMIT && !link_log_has_interned(hash))
        hash_table_add(&link_log.interned, NULL, hash, &link_log);
}
