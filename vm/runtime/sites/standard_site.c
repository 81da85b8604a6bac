#include "runtime/sites/standard_site.h"

#include "base/texts.h"
#include "runtime/exception.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/sites/site_class.h"

typedef struct {
    const char *class, *name, *descriptor;
    Class *(*make)(Site *site);
} Bootstrap;

static const Bootstrap bootstraps[] = {
#define BOOTSTRAP(maker, class, name, parameters, returned) \
    {class, name, "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;" parameters ")" returned, maker},
#include "libcore/jdk17/sites.def"
};

uint32_t site_type_words(SiteType type) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < type.count; i++) words += type_word_count(site_shorty(type.parameters[i]));
    return words;
}

char *site_type_descriptor(Arena *arena, SiteType type) {
    size_t size_bytes = sizeof "()" + strlen(type.returned->descriptor);
    for (uint32_t i = 0; i < type.count; i++) size_bytes += strlen(type.parameters[i]->descriptor);
    char *descriptor = ARENA_ARRAY(arena, char, size_bytes), *end = stpcpy(descriptor, "(");
    for (uint32_t i = 0; i < type.count; i++) end = stpcpy(end, type.parameters[i]->descriptor);
    stpcpy(stpcpy(end, ")"), type.returned->descriptor);
    return descriptor;
}

bool site_resolve_type(const Site *site, uint32_t proto_index, SiteType *type) {
    DexTypeList parameters = dex_proto_parameters(site->dex, proto_index);
    *type = (SiteType){.parameters = ARENA_ARRAY(site->arena, Class *, parameters.count), .count = parameters.count};
    for (uint32_t i = 0; i < parameters.count; i++) {
        type->parameters[i] = resolve_type(site->self, site->host, parameters.type_indexes[i]);
        if (!type->parameters[i]) return false;
    }
    type->returned = resolve_type(site->self, site->host, site->dex->protos[proto_index].return_type_index);
    return type->returned && site_type_words(*type) <= SITE_MAX_WORDS;
}

bool site_take_argument(Site *site, DexValueKind kind, uint32_t *index) {
    DexValue argument;
    if (!dex_values_next(&site->arguments, &argument) || argument.kind != kind) return false;
    *index = argument.index;
    return true;
}

/* Only the JDK can define a class of these names, so a loader can hide one but not replace it. */
static const Bootstrap *find_bootstrap(const Site *site, DexMethodHandle handle) {
    if (handle.kind != DEX_HANDLE_INVOKE_STATIC) return NULL;
    const DexMethodId *id = &site->dex->methods[handle.member_index];
    for (const Bootstrap *bootstrap = bootstraps; bootstrap < bootstraps + COUNT_OF(bootstraps); bootstrap++) {
        if (text_equals(dex_method_name(site->dex, handle.member_index), bootstrap->name) &&
            text_equals(dex_type_descriptor(site->dex, id->class_index), bootstrap->class) &&
            dex_proto_matches(site->dex, id->proto_index, bootstrap->descriptor)) {
            return resolve_method(site->self, site->host, handle.member_index, INVOKE_STATIC) ? bootstrap : NULL;
        }
    }
    return NULL;
}

static Class *make_class(Thread *self, Method *caller, uint32_t call_site_index, bool is_ahead) {
    const DexFile *dex = class_dex(caller->class);
    DexCallSite call_site = dex_call_site(dex, call_site_index);
    if (call_site.is_constant) return NULL;
    SCOPED_ARENA(arena);
    Site site = {.self = self,
                 .arena = &arena,
                 .caller = caller,
                 .host = caller->class,
                 .dex = dex,
                 .name = dex_string(dex, call_site.name_index),
                 .arguments = call_site.arguments,
                 .is_ahead = is_ahead};
    const Bootstrap *bootstrap = find_bootstrap(&site, dex->method_handles[call_site.bootstrap_handle_index]);
    return bootstrap && site_resolve_type(&site, call_site.proto_index, &site.type) ? bootstrap->make(&site) : NULL;
}

/* The class has no initialiser of its own, and its maker has seen that its interfaces need none. */
static void mark_initialized(Class *class) {
    class->can_allocate = true;
    __atomic_store_n(&class->state, CLASS_STATE_INITIALIZED, __ATOMIC_RELEASE);
}

bool standard_site_link(Thread *self, Method *caller, uint32_t call_site_index, bool is_ahead, StandardLink *link) {
    Class *class = make_class(self, caller, call_site_index, is_ahead);
    if (!class || !class_link(self, class)) {
        /* The library meets it again, and reports it in its own way. */
        if (exception_is(self, CLASS_LINKAGE_ERROR)) exception_take(self);
        return false;
    }
    if (is_ahead) {
        mark_initialized(class);
        if (!site_class_resolve_entries(self, class)) return false;
    } else if (!class_initialize(self, class)) {
        /* The library reports an interface's failed initialiser in this way. */
        return !exception_is(self, CLASS_VIRTUAL_MACHINE_ERROR) && throw_wrapped(self, CLASS_INTERNAL_ERROR);
    }
    *link = (StandardLink){.adapter = site_class_adapter(class)};
    if (!link->adapter) link->constant = object_new(self, class);
    return link->adapter || link->constant;
}
