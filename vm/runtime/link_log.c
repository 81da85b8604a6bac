#include "runtime/link_log.h"

#include "runtime/class.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"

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
