#include "libcore/boot/boot_code.h"

#include "arch/x86_64/features.h"
#include "base/texts.h"
#include "dex/instruction.h"
#include "jit/compile_ahead.h"
#include "runtime/dynamic_link.h"
#include "runtime/exception.h"
#include "runtime/profile/record.h"
#include "runtime/resolve.h"

typedef VECTOR(Class *) Classes;

static void add_if_adapter(Object *object, void *classes) {
    Class *class = object_class(object) == known_class(CLASS_CLASS) ? class_of_mirror(object) : NULL;
    if (class && class->is_hidden && class_is_initialized(class)) VECTOR_PUSH((Classes *)classes, class);
}

/* These classes are hidden, so no loader lists them and no profile can name them. */
static Classes find_adapters(void) {
    Classes classes = {0};
    heap_visit_objects(add_if_adapter, &classes);
    return classes;
}

/* Linking */

static bool link_type(Thread *self, const Method *method, uint32_t type_index) {
    Class *class = resolve_type(self, method->class, type_index);
    return class && class_link(self, class_element(class));
}

static bool link_instruction(Thread *self, Method *method, const Instruction *instruction) {
    const DexFile *dex = &method->unit->dex;
    uint32_t index = instruction->index;
    switch (opcode_info[instruction->opcode].pool) {
    case DEX_STRINGS: return resolve_string(self, method->unit, index);
    case DEX_TYPES: return link_type(self, method, index);
    case DEX_FIELDS: return link_type(self, method, dex->fields[index].class_index);
    case DEX_METHODS:
        return opcode_has_proto(instruction->opcode)
                   ? link_polymorphic_call(self, method, index, instruction->proto_index) != NULL
                   : link_type(self, method, dex->methods[index].class_index);
    case DEX_CALL_SITES: return link_call_site_ahead(self, method, index);
    default: return true;
    }
}

static void link_method(Thread *self, Method *method) {
    const DexCode *code = method->kind == METHOD_IS_BYTECODE ? method_code(method) : NULL;
    for (uint32_t pc = 0; code && pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        if (opcode_info[instruction_opcode(code->insns + pc)].pool == DEX_NO_POOL) continue;
        Instruction instruction;
        instruction_decode(code->insns + pc, &instruction);
        if (link_instruction(self, method, &instruction)) continue;
        exception_take(self); /* an app that comes here links it, or meets the error, itself */
        SCOPED_ARENA(arena);
        if (compiler_options.is_verbose) report("not linked: %s@%u", method_full_name(&arena, method), pc);
    }
}

void boot_code_link(Thread *self, ProfiledMethods ran) {
    if (!ran.count) return;
    for (uint32_t i = 0; i < ran.count; i++) link_method(self, ran.methods[i]);
    HANDLE_SCOPE(self);
    collect_garbage(self);
    Classes adapters = find_adapters();
    VECTOR_FOR_EACH (class, &adapters) handle_new(self, class_mirror(*class)); /* or one could be unloaded meanwhile */
    VECTOR_FOR_EACH (class, &adapters) {
        for (uint32_t i = 0; i < (*class)->method_count; i++) link_method(self, &(*class)->methods[i]);
    }
    VECTOR_FREE(&adapters);
}

/* Compiling */

typedef VECTOR(CompileRequest) Requests;

/* What runs only once or twice is interpreted sooner than its code would be faulted in. */
enum { WORTHWHILE_EXPERIENCE = 3 * EXPERIENCE_OF_ENTRY };

static void request(Requests *requests, Method *method) {
    if (method->kind != METHOD_IS_BYTECODE || text_equals(method->name, "<clinit>")) return;
    VECTOR_PUSH(requests, (CompileRequest){.method = method,
                                           .osr_pc_units = NO_OSR_PC,
                                           .is_ahead_of_time = true,
                                           .is_cautious = true,
                                           .is_for_all_apps = true});
}

static void request_adapters(Requests *requests) {
    Classes adapters = find_adapters();
    VECTOR_FOR_EACH (class, &adapters) {
        for (uint32_t i = 0; i < (*class)->method_count; i++) request(requests, &(*class)->methods[i]);
    }
    VECTOR_FREE(&adapters);
}

bool boot_code_compile(Thread *self, ProfiledMethods ran, Bytes *layer, CodeLayerShape *shape, Error *error) {
    if (!code_layer_begin(CODE_LAYER_BOOT, error)) return false;
    Requests requests = {0};
    for (uint32_t i = 0; i < ran.count; i++) {
        const Profile *profile = profile_find(ran.methods[i]);
        if (profile && profile_experience(profile) >= WORTHWHILE_EXPERIENCE) request(&requests, ran.methods[i]);
    }
    if (ran.count) request_adapters(&requests);
    /* The image may be used on another machine. Code that is hot enough to need more is compiled again there. */
    cpu_features_deny_all();
    profiles.mature_experience = EXPERIENCE_OF_ENTRY;
    profiles.tolerated_throws = 0;
    compile_ahead(self, requests.items, requests.count);
    VECTOR_FREE(&requests);
    *layer = code_layer_finish(CODE_LAYER_BOOT, shape);
    return true;
}
