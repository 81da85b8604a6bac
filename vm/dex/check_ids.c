/* Checks the tables of ids, once the items that they refer to are known to be sound. Each table
 * relies on those before it. */
#include "dex/attributes.h"
#include "dex/checker.h"
#include "dex/descriptor.h"
#include "dex/instruction.h"
#include "dex/mutf8.h"

static bool out_of_order(Checker *self) {
    return checker_fail(self, "out of order, or repeated");
}

static char type_start(const Checker *self, uint32_t type_index) {
    return *dex_type_descriptor(self->file, type_index);
}

static bool check_counts(Checker *self) {
    checker_visit(self, "header", self->file->bytes);
    for (DexPool pool = DEX_TYPES; pool < DEX_POOL_COUNT; pool++) {
        uint32_t limit = pool <= DEX_PROTOS ? DEX_MAX_IDS : DEX_MAX_IDS + 1;
        if (dex_pool_size(self->file, pool) > limit)
            return checker_fail(self, "more than %u %ss", limit, dex_pool_name(pool));
    }
    return true;
}

static bool check_strings(Checker *self) {
    const DexFile *file = self->file;
    for (uint32_t i = 0; i < file->string_count; i++) {
        checker_visit(self, "string id", &file->string_offsets[i]);
        if (!checker_offset(self, MARK_STRING, file->string_offsets[i])) return false;
        if (i && mutf8_compare(dex_string(file, i - 1), dex_string(file, i)) >= 0) return out_of_order(self);
    }
    return true;
}

static bool check_types(Checker *self) {
    const DexFile *file = self->file;
    for (uint32_t i = 0; i < file->type_count; i++) {
        checker_visit(self, "type id", &file->type_strings[i]);
        if (!checker_index(self, DEX_STRINGS, file->type_strings[i])) return false;
        if (i && file->type_strings[i - 1] >= file->type_strings[i]) return out_of_order(self);
        const char *descriptor = dex_type_descriptor(file, i);
        if (!descriptor_is_field_type(descriptor) && strcmp(descriptor, "V") != 0) {
            return checker_fail(self, "\"%s\" is not a type", descriptor);
        }
    }
    return true;
}

static bool proto_follows(const DexFile *file, uint32_t index) {
    const DexProtoId *proto = &file->protos[index];
    if (proto[-1].return_type_index != proto->return_type_index)
        return proto[-1].return_type_index < proto->return_type_index;
    DexTypeList before = dex_proto_parameters(file, index - 1);
    DexTypeList after = dex_proto_parameters(file, index);
    for (uint32_t i = 0; i < before.count && i < after.count; i++) {
        if (before.type_indexes[i] != after.type_indexes[i]) return before.type_indexes[i] < after.type_indexes[i];
    }
    return before.count < after.count;
}

static bool check_proto(Checker *self, uint32_t index) {
    const DexProtoId *proto = &self->file->protos[index];
    checker_visit(self, "proto id", proto);
    if (!checker_index(self, DEX_STRINGS, proto->shorty_index) ||
        !checker_index(self, DEX_TYPES, proto->return_type_index) ||
        !checker_optional_offset(self, MARK_TYPE_LIST, proto->parameters_offset)) {
        return false;
    }
    DexTypeList parameters = dex_proto_parameters(self->file, index);
    if (parameters.count > INSTRUCTION_MAX_ARGUMENTS) return checker_fail(self, "%u parameters", parameters.count);
    char shorty[INSTRUCTION_MAX_ARGUMENTS + 2] = {descriptor_shorty(type_start(self, proto->return_type_index))};
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (!checker_type(self, parameters.type_indexes[i], FIELD_TYPES)) return false;
        shorty[i + 1] = descriptor_shorty(type_start(self, parameters.type_indexes[i]));
    }
    if (strcmp(shorty, dex_proto_shorty(self->file, index)) != 0)
        return checker_fail(self, "its shorty is not %s", shorty);
    return !index || proto_follows(self->file, index) || out_of_order(self);
}

static bool check_name(Checker *self, DexPool pool, uint32_t name_index) {
    if (!checker_index(self, DEX_STRINGS, name_index)) return false;
    Mark question = pool == DEX_FIELDS ? MARK_FIRST_ANSWER : MARK_SECOND_ANSWER;
    if (!checker_is_first_asking(self, self->file->string_offsets[name_index], question)) return true;
    const char *name = dex_string(self->file, name_index);
    if (pool == DEX_FIELDS ? descriptor_is_field_name(name) : descriptor_is_method_name(name)) return true;
    return checker_fail(self, "\"%s\" is not a %s name", name, dex_pool_name(pool));
}

/* `*last_key` starts at -1. */
static bool check_member_id(Checker *self, DexPool pool, uint16_t class_index, uint32_t name_index,
                            uint16_t third_index, __int128 *last_key) {
    if (!checker_type(self, class_index, REFERENCE_TYPES) || !check_name(self, pool, name_index)) return false;
    uint64_t key = (uint64_t)class_index << 48 | (uint64_t)name_index << 16 | third_index;
    if (key <= *last_key) return out_of_order(self);
    *last_key = key;
    return true;
}

static bool check_member_ids(Checker *self) {
    const DexFile *file = self->file;
    __int128 last_key = -1;
    for (const DexFieldId *field = file->fields; field < file->fields + file->field_count; field++) {
        checker_visit(self, "field id", field);
        if (!checker_type(self, field->type_index, FIELD_TYPES) ||
            !check_member_id(self, DEX_FIELDS, field->class_index, field->name_index, field->type_index, &last_key)) {
            return false;
        }
    }
    last_key = -1;
    for (const DexMethodId *method = file->methods; method < file->methods + file->method_count; method++) {
        checker_visit(self, "method id", method);
        if (!checker_index(self, DEX_PROTOS, method->proto_index) ||
            !check_member_id(self, DEX_METHODS, method->class_index, method->name_index, method->proto_index,
                             &last_key)) {
            return false;
        }
    }
    return true;
}

/* Method handles and call sites. */

static bool check_method_handle(Checker *self, uint32_t index) {
    const DexMethodHandle *handle = &self->file->method_handles[index];
    checker_visit(self, "method handle", handle);
    if (handle->kind > DEX_HANDLE_INVOKE_INTERFACE) return checker_fail(self, "kind %u", handle->kind);
    if (dex_method_handle_is_field(handle->kind)) return checker_index(self, DEX_FIELDS, handle->member_index);
    if (!checker_index(self, DEX_METHODS, handle->member_index)) return false;
    const char *name = dex_method_name(self->file, handle->member_index);
    if (handle->kind == DEX_HANDLE_INVOKE_CONSTRUCTOR ? strcmp(name, "<init>") == 0 : *name != '<') return true;
    return checker_fail(self, "kind %u cannot name %s", handle->kind, name);
}

static bool check_call_site(Checker *self, uint32_t index) {
    static const DexValueKind leading_kinds[] = {DEX_VALUE_METHOD_HANDLE, DEX_VALUE_STRING, DEX_VALUE_METHOD_TYPE};
    const DexFile *file = self->file;
    uint32_t offset = file->call_site_offsets[index];
    checker_visit(self, "call site", &file->call_site_offsets[index]);
    if (!checker_offset(self, MARK_ARRAY, offset)) return false;
    if (!checker_is_first_asking(self, offset, MARK_FIRST_ANSWER)) return true;
    DexValues values = dex_values_at(file->bytes + offset);
    DexValue value;
    for (size_t i = 0; i < COUNT_OF(leading_kinds); i++) {
        if (dex_values_next(&values, &value) && value.kind == leading_kinds[i]) continue;
        return checker_fail(self, "it does not start with a method handle, a name and a method type");
    }
    DexCallSite site = dex_call_site(file, index);
    const char *shorty = dex_proto_shorty(file, site.proto_index);
    if (site.is_constant && (shorty[0] == 'V' || shorty[1]))
        return checker_fail(self, "a constant of shorty %s", shorty);
    while (dex_call_site_next_argument(&site, &value)) {
        if (value.kind < DEX_VALUE_FIELD || value.kind > DEX_VALUE_ANNOTATION) continue;
        return checker_fail(self, "an argument of kind 0x%x", value.kind);
    }
    return true;
}

static bool check_nested_constants(Checker *self, uint32_t index) {
    const DexFile *file = self->file;
    checker_visit(self, "call site", &file->call_site_offsets[index]);
    if (!checker_is_first_asking(self, file->call_site_offsets[index], MARK_SECOND_ANSWER)) return true;
    DexCallSite site = dex_call_site(file, index);
    for (DexValue value; dex_call_site_next_argument(&site, &value);) {
        if (value.kind != DEX_VALUE_DYNAMIC_CONSTANT) continue;
        if (!checker_index(self, DEX_CALL_SITES, value.index)) return false;
        if (!dex_call_site(file, value.index).is_constant)
            return checker_fail(self, "call site %u is no constant", value.index);
    }
    return true;
}

static bool check_each(Checker *self, DexPool pool, bool check(Checker *self, uint32_t index)) {
    for (uint32_t i = 0; i < dex_pool_size(self->file, pool); i++) {
        if (!check(self, i)) return false;
    }
    return true;
}

bool check_ids(Checker *self) {
    return check_counts(self) && check_strings(self) && check_types(self) &&
           check_each(self, DEX_PROTOS, check_proto) && check_member_ids(self) &&
           check_each(self, DEX_METHOD_HANDLES, check_method_handle) &&
           check_each(self, DEX_CALL_SITES, check_call_site) &&
           check_each(self, DEX_CALL_SITES, check_nested_constants);
}
