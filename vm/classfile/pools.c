#include "classfile/pools.h"

#include "base/memory.h"

Pools pools_new(const ClassFile *file, DexWriter *writer, Arena *arena) {
    return (Pools){.file = file,
                   .writer = writer,
                   .arena = arena,
                   .class_descriptors = ARENA_ARRAY(arena, const char *, file->constant_count),
                   .ids = ARENA_ARRAY(arena, uint32_t, file->constant_count),
                   .is_listed = ARENA_ARRAY(arena, bool, file->constant_count)};
}

const char *pools_class_descriptor(Pools *pools, uint32_t index) {
    const char *name = pools->file->constants[index].text;
    if (name[0] == '[') return name;
    const char **known = &pools->class_descriptors[pools->file->constants[index].first];
    if (*known) return *known;
    char *descriptor = ARENA_ARRAY(pools->arena, char, strlen(name) + sizeof "L;");
    descriptor[0] = 'L';
    *stpcpy(descriptor + 1, name) = ';';
    *known = descriptor;
    return descriptor;
}

uint32_t pools_named_method(Pools *pools, const char *class_descriptor, const char *name, const char *descriptor) {
    uint32_t class_id = dex_writer_type(pools->writer, class_descriptor);
    uint32_t name_id = dex_writer_string(pools->writer, name);
    return dex_writer_method(pools->writer, class_id, name_id, dex_writer_proto(pools->writer, descriptor));
}

static uint32_t name_of(Pools *pools, const Constant *member) {
    return pools_id(pools, pools->file->constants[member->second].first);
}

static uint32_t intern_member(Pools *pools, const Constant *member) {
    uint32_t class_id = pools_id(pools, member->first);
    uint32_t name_id = name_of(pools, member);
    uint32_t type_id = pools_id(pools, member->second);
    return (member->tag == CONSTANT_FIELD ? dex_writer_field : dex_writer_method)(pools->writer, class_id, name_id,
                                                                                  type_id);
}

uint32_t pools_exact_method(Pools *pools, uint32_t index) {
    uint32_t id = pools_id(pools, index);
    if (pools->file->constants[index].tag == CONSTANT_INTERFACE_METHOD && !pools->is_listed[index]) {
        pools->is_listed[index] = true;
        VECTOR_PUSH_IN(pools->arena, &pools->interface_method_ids, id);
    }
    return id;
}

static uint32_t intern_method_handle(Pools *pools, const Constant *handle) {
    static const DexMethodHandleKind kinds[] = {
        [JVM_REF_GET_FIELD] = DEX_HANDLE_INSTANCE_GET,
        [JVM_REF_GET_STATIC] = DEX_HANDLE_STATIC_GET,
        [JVM_REF_PUT_FIELD] = DEX_HANDLE_INSTANCE_PUT,
        [JVM_REF_PUT_STATIC] = DEX_HANDLE_STATIC_PUT,
        [JVM_REF_INVOKE_VIRTUAL] = DEX_HANDLE_INVOKE_INSTANCE,
        [JVM_REF_INVOKE_STATIC] = DEX_HANDLE_INVOKE_STATIC,
        [JVM_REF_INVOKE_SPECIAL] = DEX_HANDLE_INVOKE_DIRECT,
        [JVM_REF_NEW_INVOKE_SPECIAL] = DEX_HANDLE_INVOKE_CONSTRUCTOR,
        [JVM_REF_INVOKE_INTERFACE] = DEX_HANDLE_INVOKE_INTERFACE,
    };
    bool is_exact = handle->first == JVM_REF_INVOKE_STATIC || handle->first == JVM_REF_INVOKE_SPECIAL;
    uint32_t member_id = (is_exact ? pools_exact_method : pools_id)(pools, handle->second);
    return dex_writer_method_handle(pools->writer, kinds[handle->first], member_id);
}

static uint32_t proto_of_constant(Pools *pools, const Constant *constant) {
    AUTO_FREE char *descriptor = memory_format("()%s", constant->descriptor);
    return dex_writer_proto(pools->writer, descriptor);
}

/* Dynamic constants may name each other to any depth, and in cycles, so this keeps a list rather than recursing. */
uint32_t pools_call_site(Pools *pools, uint32_t index) {
    const ClassFile *file = pools->file;
    VECTOR(uint32_t) pending = {0};
    VECTOR(DexConstant) arguments = {0};
    VECTOR_PUSH(&pending, index);
    uint32_t first_id = dex_writer_new_call_site(pools->writer);
    pools->ids[index] = first_id + 1;
    while (pending.count) {
        index = pending.items[--pending.count];
        const Constant *site = &file->constants[index];
        const BootstrapMethod *bootstrap = &file->bootstrap_methods[site->first];
        arguments.count = 0;
        /* Past the limit the class is refused, and no more is spent on it. */
        pools->bootstrap_argument_count += bootstrap->arguments.count;
        for (uint32_t i = 0; i < bootstrap->arguments.count && !pools_are_exhausted(pools); i++) {
            uint16_t argument = index_table_get(bootstrap->arguments, i);
            if (file->constants[argument].tag == CONSTANT_DYNAMIC && !pools->ids[argument]) {
                pools->ids[argument] = dex_writer_new_call_site(pools->writer) + 1;
                VECTOR_PUSH(&pending, argument);
            }
            VECTOR_PUSH(&arguments, pools_constant(pools, argument));
        }
        DexCallSiteSpec spec = {.is_constant = site->tag == CONSTANT_DYNAMIC,
                                .argument_count = (uint32_t)arguments.count,
                                .arguments = arguments.items};
        spec.bootstrap_handle_id = pools_id(pools, bootstrap->method_handle);
        spec.name_id = name_of(pools, site);
        spec.proto_id = spec.is_constant ? proto_of_constant(pools, site) : pools_id(pools, site->second);
        dex_writer_define_call_site(pools->writer, pools->ids[index] - 1, &spec);
    }
    VECTOR_FREE(&pending);
    VECTOR_FREE(&arguments);
    return first_id;
}

static uint32_t intern(Pools *pools, uint32_t index) {
    const Constant *constant = &pools->file->constants[index];
    switch (constant->tag) {
    case CONSTANT_UTF8: return dex_writer_string(pools->writer, constant->text);
    case CONSTANT_STRING: return pools_id(pools, constant->first);
    case CONSTANT_CLASS: return dex_writer_type(pools->writer, pools_class_descriptor(pools, index));
    case CONSTANT_METHOD_TYPE: return dex_writer_proto(pools->writer, constant->text);
    case CONSTANT_NAME_AND_TYPE:
        return (constant->descriptor[0] == '(' ? dex_writer_proto : dex_writer_type)(pools->writer,
                                                                                     constant->descriptor);
    case CONSTANT_METHOD_HANDLE: return intern_method_handle(pools, constant);
    case CONSTANT_DYNAMIC: return pools_call_site(pools, index);
    default: return intern_member(pools, constant);
    }
}

uint32_t pools_id(Pools *pools, uint32_t index) {
    if (!pools->ids[index]) pools->ids[index] = intern(pools, index) + 1;
    return pools->ids[index] - 1;
}

DexConstant pools_constant(Pools *pools, uint32_t index) {
    const Constant *constant = &pools->file->constants[index];
    switch (constant->tag) {
    case CONSTANT_INTEGER: return (DexConstant){DEX_VALUE_INT, (uint64_t)(int64_t)(int32_t)constant->bits};
    case CONSTANT_FLOAT: return (DexConstant){DEX_VALUE_FLOAT, constant->bits};
    case CONSTANT_LONG: return (DexConstant){DEX_VALUE_LONG, constant->bits};
    case CONSTANT_DOUBLE: return (DexConstant){DEX_VALUE_DOUBLE, constant->bits};
    case CONSTANT_CLASS: return (DexConstant){DEX_VALUE_TYPE, pools_id(pools, index)};
    case CONSTANT_METHOD_TYPE: return (DexConstant){DEX_VALUE_METHOD_TYPE, pools_id(pools, index)};
    case CONSTANT_METHOD_HANDLE: return (DexConstant){DEX_VALUE_METHOD_HANDLE, pools_id(pools, index)};
    case CONSTANT_DYNAMIC: return (DexConstant){DEX_VALUE_DYNAMIC_CONSTANT, pools_id(pools, index)};
    default: return (DexConstant){DEX_VALUE_STRING, pools_id(pools, index)};
    }
}
