/* What ObjectMethods does: a record's equals, hashCode and toString, from a list of its fields. */
#include "base/texts.h"
#include "dex/attributes.h"
#include "dex/descriptor.h"
#include "runtime/class_loading.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/sites/concatenation.h"

typedef struct {
    const Field **fields;
    uint32_t count, words;
} Components;

static bool take_components(Site *site, Components *components) {
    *components = (Components){.fields = ARENA_ARRAY(site->arena, const Field *, site->arguments.remaining)};
    for (uint32_t index; site->arguments.remaining;) {
        if (!site_take_argument(site, DEX_VALUE_METHOD_HANDLE, &index)) return false;
        DexMethodHandle getter = site->dex->method_handles[index];
        if (getter.kind != DEX_HANDLE_INSTANCE_GET) return false;
        const DexFieldId *id = &site->dex->fields[getter.member_index];
        if (resolve_type(site->self, site->host, id->class_index) != site->host) return false;
        const Field *field = resolve_field(site->self, site->caller, getter.member_index, false, FIELD_GET);
        if (!field || field->class != site->host || !resolve_type(site->self, site->host, id->type_index)) return false;
        components->fields[components->count++] = field;
        components->words += type_word_count(*field->descriptor);
    }
    return components->words <= CONCATENATION_MAX_WORDS;
}

/* Returns the field's type. */
static char emit_get(SiteClass *class, const Field *field, uint32_t to, uint32_t record) {
    uint32_t id = site_field_id(class, site_type_id(class, field->class), field->name, field->descriptor);
    char type = descriptor_shorty(*field->descriptor);
    site_emit_field(class, OP_IGET, type, to, record, id);
    return type;
}

static void emit_box_call(SiteClass *class, char type, const char *name, const char *descriptor,
                          const uint32_t *operands) {
    SiteCallee callee = {OP_INVOKE_STATIC, site_type_id(class, box_class(type)), name, descriptor, false};
    site_emit_call(class, callee, operands, operands[0]);
}

/* Returns the branch that is taken if the two are equal. */
static size_t emit_comparison(SiteClass *class, char type, uint32_t left, uint32_t right) {
    switch (type) {
    case 'L':
        site_emit_library_call(class, LIBRARY_OBJECTS_EQUALS, 0, OPERANDS(left, right), left);
        return site_emit_branch(class, OP_IF_NEZ, left, 0);
    case 'F':
    case 'D': emit_box_call(class, type, "compare", type == 'F' ? "(FF)I" : "(DD)I", OPERANDS(left, right)); break;
    case 'J': site_emit(class, (Instruction){.opcode = OP_CMP_LONG, .a = left, .b = left, .c = right}); break;
    default: return site_emit_branch(class, OP_IF_EQ, left, right);
    }
    return site_emit_branch(class, OP_IF_EQZ, left, 0);
}

static void emit_answer(SiteClass *class, bool answer) {
    site_emit_integer(class, SITE_SCRATCH, answer);
    site_emit_return(class, 'Z', SITE_SCRATCH);
}

static void emit_answer_unless(SiteClass *class, bool answer, size_t branch) {
    emit_answer(class, answer);
    site_land(class, branch);
}

static void emit_equals(SiteClass *class, const Components *components) {
    site_adapter_begin(class, class->site->type, 4, 0);
    uint32_t own = class->parameters[0], other = class->parameters[1];
    uint32_t left = site_local(class, 'J'), right = site_local(class, 'J');
    uint32_t record_id = site_type_id(class, class->site->host);
    emit_answer_unless(class, true, site_emit_branch(class, OP_IF_NE, own, other));
    site_emit(class, (Instruction){.opcode = OP_INSTANCE_OF, .a = left, .b = other, .index = record_id});
    emit_answer_unless(class, false, site_emit_branch(class, OP_IF_NEZ, left, 0));
    site_emit(class, (Instruction){.opcode = OP_CHECK_CAST, .a = other, .index = record_id});
    /* The library compares the last component first. */
    for (uint32_t i = components->count; i-- > 0;) {
        emit_get(class, components->fields[i], left, own);
        char type = emit_get(class, components->fields[i], right, other);
        emit_answer_unless(class, false, emit_comparison(class, type, left, right));
    }
    emit_answer(class, true);
}

static void emit_hash_code(SiteClass *class, const Components *components) {
    site_adapter_begin(class, class->site->type, 3, 0);
    uint32_t hash = site_local(class, 'I'), value = site_local(class, 'J');
    site_emit_integer(class, hash, 0);
    for (uint32_t i = 0; i < components->count; i++) {
        char type = emit_get(class, components->fields[i], value, class->parameters[0]);
        if (type == 'L') {
            site_emit_library_call(class, LIBRARY_OBJECTS_HASH_CODE, 0, &value, value);
        } else if (strchr("ZJFD", type)) {
            emit_box_call(class, type, "hashCode", arena_format(class->site->arena, "(%c)I", type), &value);
        }
        site_emit(class, (Instruction){.opcode = OP_MUL_INT_LIT8, .a = hash, .b = hash, .literal = 31});
        site_emit(class, (Instruction){.opcode = OP_ADD_INT, .a = hash, .b = hash, .c = value});
    }
    site_emit_return(class, 'I', hash);
}

static void emit_to_string(SiteClass *class, const Components *components, const char *title, const Texts *names) {
    Arena *arena = class->site->arena;
    site_adapter_begin(class, class->site->type, components->words + CONCATENATION_LOCAL_WORDS, 0);
    ConcatenationParts parts = {0};
    const char *opening = arena_format(arena, "%s[", title);
    for (uint32_t i = 0; i < components->count; i++) {
        uint32_t value = site_local(class, *components->fields[i]->descriptor);
        char type = emit_get(class, components->fields[i], value, class->parameters[0]);
        if (type == 'L') site_emit_library_call(class, LIBRARY_OBJECTS_TO_STRING, 0, &value, value);
        const char *label = arena_format(arena, "%s%s=", i ? ", " : opening, names->items[i]);
        VECTOR_PUSH_IN(arena, &parts, (ConcatenationPart){.text = label});
        VECTOR_PUSH_IN(arena, &parts, (ConcatenationPart){.type = type, .value = value});
    }
    const char *ending = components->count ? "]" : arena_format(arena, "%s]", opening);
    VECTOR_PUSH_IN(arena, &parts, (ConcatenationPart){.text = ending});
    concatenation_emit(class, &parts);
}

/* As Class.getSimpleName has it, or NULL. */
static const char *simple_name(const Site *site) {
    DexClassAttributes attributes = dex_class_attributes(site->dex, site->host->definition, site->arena);
    if (attributes.enclosing_class) return attributes.inner_name;
    if (attributes.declaring_class)
        return class_resolve(site->self, site->host->loader, attributes.declaring_class) ? attributes.inner_name : NULL;
    const char *name = class_name(site->arena, site->host), *last_dot = strrchr(name, '.');
    return last_dot ? last_dot + 1 : name;
}

static Class *make_to_string(const Site *site, const Components *components, const char *joined_names) {
    Texts names = {0};
    if (*joined_names) texts_split(&names, site->arena, joined_names, ';');
    const char *title = simple_name(site);
    /* The library makes a format string of the names, and drops empty ones from the end. */
    if (!title || strchr(title, '%') || strchr(joined_names, '%') || text_ends_with(joined_names, ";") ||
        names.count != components->count) {
        return NULL;
    }
    SiteClass class = site_class_begin(site, "$$RecordMethod");
    emit_to_string(&class, components, title, &names);
    return site_class_define(&class);
}

static bool is_method(const Site *site, const char *name, const Class *returned, uint32_t parameter_count) {
    return text_equals(site->name, name) && site->type.returned == returned && site->type.count == parameter_count &&
           site->type.parameters[0] == site->host;
}

Class *site_make_record_method(Site *site) {
    uint32_t record_index, names_index;
    Components components;
    if (!site_take_argument(site, DEX_VALUE_TYPE, &record_index) ||
        resolve_type(site->self, site->host, record_index) != site->host ||
        !site_take_argument(site, DEX_VALUE_STRING, &names_index) || !take_components(site, &components)) {
        return NULL;
    }
    if (is_method(site, "toString", known_class(CLASS_STRING), 1))
        return make_to_string(site, &components, dex_string(site->dex, names_index));
    bool is_equals =
        is_method(site, "equals", primitive_class('Z'), 2) && site->type.parameters[1] == known_class(CLASS_OBJECT);
    if (!is_equals && !is_method(site, "hashCode", primitive_class('I'), 1)) return NULL;
    SiteClass class = site_class_begin(site, "$$RecordMethod");
    (is_equals ? emit_equals : emit_hash_code)(&class, &components);
    return site_class_define(&class);
}
