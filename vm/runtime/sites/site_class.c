/* A site's class as a whole: its pools, and its definition. */
#include "runtime/sites/site_class.h"

#include "base/texts.h"
#include "runtime/class_loading.h"
#include "runtime/dex_unit.h"
#include "runtime/loader.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/string.h"

/* No class file can declare this name, and reflection passes over it as it does over <clinit>. */
#define ADAPTER_NAME "<site>"

enum { CLASS_FILE_VERSION = 59 };

SiteClass site_class_begin(const Site *site, const char *suffix) {
    const char *host = site->host->descriptor;
    SiteClass class = {.site = site, .writer = dex_writer_new()};
    class.descriptor = arena_format(site->arena, "%.*s%s;", (int)strlen(host) - 1, host, suffix);
    class.type_id = dex_writer_type(class.writer, class.descriptor);
    return class;
}

static uint32_t bind_type(SiteClass *class, const char *descriptor, const Class *type) {
    bool is_bound = false;
    VECTOR_FOR_EACH (binding, &class->bindings) is_bound |= binding->descriptor == descriptor;
    if (!is_bound) VECTOR_PUSH_IN(class->site->arena, &class->bindings, (SiteBinding){descriptor, type});
    return dex_writer_type(class->writer, descriptor);
}

uint32_t site_type_id(SiteClass *class, const Class *type) {
    return bind_type(class, type->descriptor, type);
}

uint32_t site_library_type_id(SiteClass *class, const char *descriptor) {
    return bind_type(class, descriptor, NULL);
}

uint32_t site_field_id(SiteClass *class, uint32_t owner_id, const char *name, const char *descriptor) {
    uint32_t name_id = dex_writer_string(class->writer, name);
    return dex_writer_field(class->writer, owner_id, name_id, dex_writer_type(class->writer, descriptor));
}

void site_adapter_begin(SiteClass *class, SiteType type, uint32_t local_words, uint32_t call_words) {
    site_method_begin(class, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, ADAPTER_NAME, type, local_words, call_words);
}

Method *site_class_adapter(const Class *class) {
    return class_find_declared_method(class, ADAPTER_NAME, NULL);
}

static bool write_dex(SiteClass *class, Buffer *bytes) {
    DexClassSpec spec = {
        .type_id = class->type_id,
        .superclass_id = site_type_id(class, known_class(CLASS_OBJECT)),
        .source_file_id = DEX_NO_INDEX,
        .access_flags = ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC,
        .major_version = CLASS_FILE_VERSION,
        .interface_count = (uint32_t) class->interface_ids.count,
        .interface_ids = class->interface_ids.items,
        .field_count = (uint32_t) class->fields.count,
        .fields = class->fields.items,
        .method_count = (uint32_t) class->methods.count,
        .methods = class->methods.items,
        .interface_method_count = (uint32_t) class->interface_method_ids.count,
        .interface_method_ids = class->interface_method_ids.items,
    };
    Error ignored;
    bool is_added = dex_writer_add_class(class->writer, &spec, &ignored) == DEX_ADD_DONE;
    if (is_added) dex_writer_finish(class->writer, DEX_FINISH_UNSIGNED, bytes);
    dex_writer_free(class->writer);
    return is_added;
}

static DexUnit *unit_beside(const Class *host, Bytes bytes) {
    RUNTIME_LOCK_SCOPE();
    DexFile dex;
    dex_file_open_trusted(arena_copy(&host->group->records, bytes.bytes, bytes.size), &dex);
    return dex_unit_new(host->loader, host->group, &dex);
}

static bool fill_entries(const SiteClass *class, DexUnit *unit) {
    Thread *self = class->site->self;
    VECTOR_FOR_EACH (binding, &class->bindings) {
        const Class *type = binding->class ? binding->class : class_resolve(self, VM->boot_loader, binding->descriptor);
        MetadataId *slot = &unit->types[dex_find_type(&unit->dex, binding->descriptor)];
        if (!type || (*slot && *slot != metadata_id(type))) return false; /* two loaders' classes may share a name */
        *slot = metadata_id(type);
    }
    VECTOR_FOR_EACH (text, &class->texts) {
        Ref *slot = &unit->strings[dex_find_string(&unit->dex, *text)];
        if (*slot) continue;
        const Object *string = string_from_utf8(self, *text);
        if (!string) return false;
        group_publish(unit->group, slot, string);
    }
    return true;
}

Class *site_class_define(SiteClass *class) {
    Thread *self = class->site->self;
    Class *host = class->site->host;
    SCOPED_BUFFER(bytes);
    if (!write_dex(class, &bytes)) return NULL;
    ClassDefinition definition = {
        /* A mirror stands for its class's domain: see libcore/reflect/protection_domain.c. */
        .protection_domain = host->loader == VM->boot_loader ? NULL : &host->layout.mirror,
        .source = class_name(class->site->arena, host),
        .is_hidden = true,
        .nest_host = class->is_lambda ? class_nest_host(self, host) : NULL,
    };
    if (class->is_lambda && !definition.nest_host) return NULL;
    if (host->group->is_unloadable) collect_for_metadata(self);
    DexUnit *unit = unit_beside(host, buffer_bytes(&bytes));
    Class *defined =
        fill_entries(class, unit) ? class_define_from_unit(self, unit, unit->dex.class_defs, &definition) : NULL;
    if (!defined) return NULL;
    defined->skips_verification = true;
    defined->skips_access_checks = !class->is_lambda;
    Method *adapter = site_class_adapter(defined);
    if (adapter) adapter->access_flags &= ~ACC_CONSTRUCTOR; /* which DEX gives to any such name */
    return defined;
}

static bool resolve_entry(Thread *self, const Method *method, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    switch (opcode_info[opcode].pool) {
    case DEX_TYPES: return resolve_type(self, method->class, instruction->index);
    case DEX_FIELDS: return resolve_field(self, method, instruction->index, false, opcode_field_access(opcode));
    case DEX_METHODS: return resolve_method(self, method->class, instruction->index, opcode_invoke_kind(opcode));
    default: return true;
    }
}

bool site_class_resolve_entries(Thread *self, Class *class) {
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        const DexCode *code = method_code(method);
        for (uint32_t pc = 0; pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
            Instruction instruction;
            instruction_decode(code->insns + pc, &instruction);
            if (!resolve_entry(self, method, &instruction)) return false;
        }
    }
    return true;
}
