/* invoke-custom, invoke-polymorphic and the constants of java.lang.invoke. The class library does the linking, but
 * for the sites of sites/standard_site.h, and these record the answer in the caller's DexUnit. They may collect, and
 * return NULL with an exception pending. */
#pragma once

#include "runtime/dex_unit.h"
#include "runtime/object.h"

typedef enum __attribute__((packed)) {
    LINK_ADAPTER,      /* calls the static `target` with the arguments, and then `appendix` if that is not 0 */
    LINK_CONSTANT,     /* a dynamic constant: `appendix` if it is a reference, and otherwise `primitive` */
    LINK_FAILED,       /* `appendix` is the LinkageError that linking gave, and gives each time */
    LINK_INVOKE_BASIC, /* calls the static method in the receiver's form.vmentry, with the same arguments */
    LINK_TO_STATIC,    /* these call the method of the MemberName that is the last argument, with those before it */
    LINK_TO_SPECIAL,
    LINK_TO_VIRTUAL,
    LINK_TO_INTERFACE,
} LinkKind;

/* It lies among its unit's slots, and is complete before a slot points to it. */
struct DynamicLink {
    Method *target; /* its class is initialised, and kept alive */
    Value primitive;
    Ref appendix;
    LinkKind kind;
    bool is_reference;     /* of a constant */
    bool has_receiver;     /* the first argument must not be null */
    uint32_t method_index; /* in a list of polymorphic calls */
    DynamicLink *next;
};

/* These three never collect. The first gives NULL if the call is not linked yet. */

static inline const DynamicLink *link_find_polymorphic_call(const DexUnit *unit, uint32_t method_index,
                                                            uint32_t proto_index) {
    const DynamicLink *link = __atomic_load_n(&unit->polymorphic_calls[proto_index], __ATOMIC_ACQUIRE);
    while (link && link->method_index != method_index) link = link->next;
    return link;
}

static inline Method *member_name_target(const Object *member_name) {
    return metadata_at(OBJECT_FIELD(MetadataId, member_name, FIELD_MEMBER_NAME_TARGET));
}

static inline Method *method_handle_entry(const Object *handle) {
    const Object *form = object_get_object(handle, FIELD_METHOD_HANDLE_FORM);
    return member_name_target(object_get_object(form, FIELD_LAMBDA_FORM_ENTRY));
}

/* Neither returns a LINK_FAILED link: they throw its error. */
MUST_CHECK const DynamicLink *link_call_site(Thread *self, Method *caller, uint32_t call_site_index);
MUST_CHECK const DynamicLink *link_polymorphic_call(Thread *self, Method *caller, uint32_t method_index,
                                                    uint32_t proto_index);
/* For an app image: links a site of `caller` if that needs no Java but class loading, initialises no class that exists,
 * and meets no error. That is so for nearly every lambda, concatenation and record method. Otherwise it returns NULL
 * with nothing pending, and the site stays unlinked. The hidden class that it makes lies in the caller's group, with a
 * DexUnit of its own whose entries are resolved. That class is initialised, and has no static fields. */
const DynamicLink *link_call_site_ahead(Thread *self, Method *caller, uint32_t call_site_index);
MUST_CHECK Object *link_method_type(Thread *self, Class *referrer, uint32_t proto_index);
MUST_CHECK Object *link_method_handle(Thread *self, Class *referrer, uint32_t method_handle_index);
