/* The natives of MethodHandleNatives that find members by name. Java code has its own access rules for a Lookup, and
 * applies them afterwards; these are the rules of linking. */
#include "base/texts.h"
#include "libcore/invoke/member_name.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/resolve.h"
#include "runtime/string.h"

typedef struct {
    Class *named;
    Class *caller; /* NULL if it is trusted */
    const char *name, *descriptor;
    MemberReferenceKind kind;
    bool is_speculative; /* a missing member throws nothing */
} MemberQuery;

static void append_type(Buffer *text, const Object *mirror) {
    buffer_append_text(text, class_of_mirror(mirror)->descriptor);
}

/* `type` is a Class, a MethodType, or a descriptor already. */
static const char *descriptor_of_type(Arena *arena, const Object *type) {
    if (object_class(type) == known_class(CLASS_CLASS)) return class_of_mirror(type)->descriptor;
    if (object_class(type) == known_class(CLASS_STRING)) return string_to_utf8(arena, type);
    if (object_class(type) != known_class(CLASS_METHOD_TYPE)) return NULL;
    SCOPED_BUFFER(text);
    const Object *parameters = object_get_object(type, FIELD_METHOD_TYPE_PARAMETER_TYPES);
    buffer_append_u8(&text, '(');
    for (int32_t i = 0; i < array_length(parameters); i++) append_type(&text, array_get_object(parameters, i));
    buffer_append_u8(&text, ')');
    append_type(&text, object_get_object(type, FIELD_METHOD_TYPE_RETURN_TYPE));
    return arena_copy_text(arena, buffer_text(&text), text.count);
}

static bool resolve_field_name(Thread *self, Handle member_name, const MemberQuery *query) {
    const Field *field = class_find_field(query->named, query->name, query->descriptor);
    if (!field) return !query->is_speculative && throw_new(self, CLASS_NO_SUCH_FIELD_ERROR, "%s", query->name);
    member_name_set_field(handle_get(member_name), field, query->kind >= REFERENCE_PUT_FIELD);
    return true;
}

static InvokeKind invoke_kind_of(MemberReferenceKind kind) {
    switch (kind) {
    case REFERENCE_INVOKE_VIRTUAL: return INVOKE_VIRTUAL;
    case REFERENCE_INVOKE_STATIC: return INVOKE_STATIC;
    case REFERENCE_INVOKE_INTERFACE: return INVOKE_INTERFACE;
    default: return INVOKE_DIRECT;
    }
}

/* The library links invoke, invokeExact and a VarHandle's methods by other means. */
static bool has_member_name(const Method *method) {
    if (!method_is_signature_polymorphic(method)) return !text_equals(method->name, "<clinit>");
    return !(method->access_flags & ACC_PUBLIC);
}

static bool resolve_method_name(Thread *self, Handle member_name, const MemberQuery *query) {
    if (query->is_speculative && !class_find_method(query->named, query->name, query->descriptor)) return false;
    const Method *method = resolve_named_method(self, query->caller, query->named, query->name, query->descriptor,
                                                invoke_kind_of(query->kind));
    if (!method) return false;
    if (!has_member_name(method)) return throw_new(self, CLASS_NO_SUCH_METHOD_ERROR, "method resolution failed");
    if (query->kind == REFERENCE_INVOKE_SPECIAL && (method->access_flags & ACC_ABSTRACT)) {
        SCOPED_ARENA(arena);
        return throw_new(self, CLASS_ABSTRACT_METHOD_ERROR, "'%s'", method_full_name(&arena, method));
    }
    member_name_set_call(handle_get(member_name), query->named, method, query->kind);
    return true;
}

/* resolve(MemberName self, Class caller, int lookupMode, boolean speculative) */
NATIVE(resolve_member) {
    SCOPED_ARENA(arena);
    Handle member_name = argument_handle(arguments, 0);
    const Object *object = handle_get(member_name);
    if (OBJECT_FIELD(MetadataId, object, FIELD_MEMBER_NAME_TARGET)) return value_object(object);
    const Object *named = object_get_object(object, FIELD_MEMBER_NAME_CLASS);
    const Object *type = object_get_object(object, FIELD_MEMBER_NAME_TYPE);
    MemberQuery query = {
        .named = named ? class_of_mirror(named) : NULL,
        .caller = argument_object(arguments, 1) ? argument_class(arguments, 1) : NULL,
        .name = string_to_utf8(&arena, object_get_object(object, FIELD_MEMBER_NAME_NAME)),
        .descriptor = type ? descriptor_of_type(&arena, type) : NULL,
        .kind = member_name_kind(object),
        .is_speculative = argument_int(arguments, 3),
    };
    if (!query.named || !query.name || !query.descriptor)
        return value_int(throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "nothing to resolve"));
    bool is_field = member_name_flags(object) & MEMBER_IS_FIELD;
    if (!class_link(self, query.named)) return NO_VALUE;

    bool is_resolved =
        is_field ? resolve_field_name(self, member_name, &query) : resolve_method_name(self, member_name, &query);
    if (!is_resolved && query.is_speculative && exception_is(self, CLASS_LINKAGE_ERROR)) exception_take(self);
    return is_resolved ? value_object(handle_get(member_name)) : NO_VALUE;
}

/* Flags of getMembers. */
enum { SEARCH_SUPERCLASSES = 1 << 20, SEARCH_INTERFACES = 1 << 21 };

typedef struct {
    const char *name, *descriptor; /* NULL matches any */
    uint32_t flags;
    const Object *results;
    int32_t position; /* in `results` of the next match; negative while matches are skipped */
} MemberListing;

static bool listing_matches(const MemberListing *listing, uint32_t flag, const char *name) {
    return (listing->flags & flag) && (!listing->name || text_equals(listing->name, name));
}

/* The MemberName to fill for the next match, or NULL if it is only counted. */
static Object *listing_next(MemberListing *listing) {
    int32_t position = listing->position++;
    return position >= 0 && position < array_length(listing->results) ? array_get_object(listing->results, position)
                                                                      : NULL;
}

static void list_declared(MemberListing *listing, const Class *class) {
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (!listing_matches(listing, MEMBER_IS_FIELD, field->name)) continue;
        if (listing->descriptor && !text_equals(listing->descriptor, field->descriptor)) continue;
        Object *result = listing_next(listing);
        if (result) member_name_set_field(result, field, false);
    }
    for (uint32_t i = 0; i < class->method_count; i++) {
        const Method *method = &class->methods[i];
        uint32_t flag = method_is_constructor(method) ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD;
        if (!listing_matches(listing, flag, method->name) || !has_member_name(method)) continue;
        if (listing->descriptor &&
            !dex_proto_matches(class_dex(class), method_proto_index(method), listing->descriptor))
            continue;
        Object *result = listing_next(listing);
        if (result) member_name_set_method(result, method);
    }
}

/* getMembers(Class class, String name, String descriptor, int flags, Class caller, int skip, MemberName[] results)
 * Returns how many match after those skipped, which may be more than were stored. */
NATIVE(get_members) {
    SCOPED_ARENA(arena);
    if (!argument_object(arguments, 0) || !argument_object(arguments, 6)) return value_int(-1);
    const Class *class = argument_class(arguments, 0);
    MemberListing listing = {
        .name = string_to_utf8(&arena, argument_object(arguments, 1)),
        .descriptor = string_to_utf8(&arena, argument_object(arguments, 2)),
        .flags = arguments[3],
        .position = -argument_int(arguments, 5),
        .results = argument_object(arguments, 6),
    };
    list_declared(&listing, class);
    for (const Class *super = class->super; super && (listing.flags & SEARCH_SUPERCLASSES); super = super->super)
        list_declared(&listing, super);
    for (uint32_t i = 0; i < class->itable_count && (listing.flags & SEARCH_INTERFACES); i++)
        list_declared(&listing, class->itable[i].interface);
    return value_int(MAX(listing.position, 0));
}

NATIVE_METHODS(member_search_natives) = {
    {"java/lang/invoke/MethodHandleNatives", "resolve", NULL, resolve_member},
    {"java/lang/invoke/MethodHandleNatives", "getMembers", NULL, get_members},
};
