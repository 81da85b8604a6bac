/* Classes as compiled code meets them: declared types, mirrors, initialisation and new instances. */
#include "base/texts.h"
#include "compiler/build/internal.h"
#include "runtime/class_loading.h"

/* Declared types */

Facts facts_of_class(Class *class) {
    if (class == known_class(CLASS_OBJECT)) return (Facts){.class = NULL};
    return (Facts){.class = class, .is_exact = class_has_no_subtype(class)};
}

typedef struct {
    const char *descriptor;
    const Loader *loader;
    Facts facts;
} DeclaredType;

static bool is_same_declaration(const void *entry, const void *key) {
    const DeclaredType *one = entry, *other = key;
    return one->descriptor == other->descriptor && one->loader == other->loader;
}

static Facts find_declared_facts(const Loader *loader, const char *descriptor) {
    const char *element = descriptor + strspn(descriptor, "[");
    /* No other loader may define a class under java. */
    Class *class = class_find_loaded(text_after(element, "Ljava/") ? VM->boot_loader : loader, descriptor);
    if (class && !class_is_interface(class_element(class))) return facts_of_class(class);
    /* The verifier lets any object pass for an interface, and any array of references for an array of them. */
    bool holds_references = *descriptor == '[' && type_is_reference(descriptor[1]);
    return (Facts){.class = holds_references ? known_class(CLASS_OBJECT)->array_class : NULL};
}

Facts builder_declared_facts(Builder *builder, const Class *referrer, const char *descriptor) {
    /* In a hidden class, its own name may mean itself or the loader's class of that name. */
    if (referrer->is_hidden && text_equals(descriptor + strspn(descriptor, "["),
                                           dex_class_descriptor(class_dex(referrer), referrer->definition))) {
        return (Facts){.class = NULL};
    }
    DeclaredType key = {.descriptor = descriptor, .loader = referrer->loader};
    uint32_t hash = hash_word((uintptr_t)descriptor);
    const DeclaredType *known = hash_table_find(&builder->declared_types, hash, is_same_declaration, &key);
    if (known) return known->facts;
    key.facts = find_declared_facts(referrer->loader, descriptor);
    hash_table_add(&builder->declared_types, builder->arena, hash, arena_copy(builder->arena, &key, sizeof key));
    return key.facts;
}

/* Mirrors */

Node *emit_class_of(Builder *builder, Node *object) {
    if (object->facts.is_exact && object->facts.class) return graph_class(builder->graph, object->facts.class);
    return emit_load(builder, ACCESS_METADATA, object, NULL, (Memory){offsetof(Object, layout), LOCATION_CLASS, 0});
}

Node *emit_mirror(Builder *builder, Node *class) {
    Node *load = NODE_NEW(builder->graph, IR_LOAD, IR_REF, class, NULL);
    load->access = ACCESS_REF;
    load->memory = (Memory){offsetof(Class, layout.mirror), LOCATION_IMMUTABLE, 0};
    load->facts = (Facts){.class = known_class(CLASS_CLASS), .is_exact = true, .is_non_null = true};
    return emit(builder, load);
}

Node *emit_class_of_mirror(Builder *builder, Node *mirror) {
    const Node *source = node_origin(mirror);
    if (source->op == IR_LOAD && source->memory.location == LOCATION_IMMUTABLE &&
        source->memory.offset == offsetof(Class, layout.mirror) && node_input(source, 0)->type == IR_METADATA) {
        return node_input(source, 0);
    }
    return emit_load_immutable(builder, ACCESS_METADATA, mirror, offsetof(Mirror, described));
}

/* Initialisation */

static const float CHECKING_FREQUENCY = 100;

/* Whether initialising the class would run no code. Then only its own static values need that, so code that makes its
 * instances or calls its methods goes without. */
static bool is_inert(const Class *class) {
    if (class_is_initialized(class)) return true;
    /* One that an app image loaded early can be replaced until it is used, so its use must show. */
    if (metadata_is_in_app_image(class) && !class->is_from_jdk) return false;
    if (class->state != CLASS_STATE_VERIFIED || class_find_declared_method(class, "<clinit>", "()V")) return false;
    if (class_is_interface(class) || !class->super) return true;
    for (uint32_t i = class->super->itable_count; i < class->itable_count; i++) {
        const Class *interface = class->itable[i].interface;
        if (interface->declares_defaults && !is_inert(interface)) return false;
    }
    return is_inert(class->super);
}

/* Whether the caller of the compiled method has seen to the class. */
static bool is_initialized_on_entry(const Builder *builder, const Class *class) {
    const Method *method = builder->compilation->request.method;
    bool follows_new = method->access_flags & ACC_CONSTRUCTOR && class->access_flags & ACC_FINAL;
    return class == method->class && (method_is_static(method) || follows_new);
}

/* A running method's class and its superclasses have begun to be initialised. But an initialiser may have given an
 * instance to another thread, which must wait for it, or may have failed since. */
static bool has_begun_initialization(const Builder *builder, const Class *class) {
    const Class *own = builder->compilation->request.method->class;
    return class == own || (!class_is_interface(class) && class_is_subclass(own, class));
}

Node *emit_initialized(Builder *builder, Class *class) {
    Node *known = class_is_initialized(class) ? NULL : memos_find_initialized(builder, class);
    if (known) return known;
    Node *mirror = emit_mirror(builder, graph_class(builder->graph, class));
    if (class_is_initialized(class)) return mirror;
    bool is_skipped = is_inert(class);
    if (is_skipped ? !class->definition->static_values_offset : is_initialized_on_entry(builder, class)) return mirror;

    bool is_all_but_sure =
        !is_skipped && has_begun_initialization(builder, class) &&
        !profile_has_failed(builder->activation->method, builder->activation->step->pc, FAILURE_UNINITIALIZED);
    bool may_speculate = !is_all_but_sure && class->state < CLASS_STATE_INITIALIZING &&
                         !builder_has_failed(builder, FAILURE_UNINITIALIZED);
    if (may_speculate && !is_ahead_of_time(builder) && builder->activation->is_mature) {
        emit_deoptimize(builder, FAILURE_UNINITIALIZED); /* the program has never come here */
        return mirror;
    }
    /* A call in a loop would keep every load there. But ahead-of-time code is often the first to use a class. */
    bool is_in_hot_loop =
        builder->loop_depth > 0 && (!is_ahead_of_time(builder) || builder->path.frequency >= CHECKING_FREQUENCY);
    bool only_checks = is_all_but_sure || (may_speculate && is_in_hot_loop);
    Node *node = NODE_NEW(builder->graph, only_checks ? IR_CHECK_INITIALIZED : IR_INITIALIZE, IR_REF, mirror);
    node->class = class;
    node->failure = only_checks ? FAILURE_UNINITIALIZED : FAILURE_NONE;
    mirror = emit(builder, node);
    memos_note_initialized(builder, class, mirror);
    return mirror;
}

void emit_ready_to_run(Builder *builder, Class *class) {
    if (!is_inert(class)) emit_initialized(builder, class);
}

/* Instances */

Node *emit_new(Builder *builder, Class *class) {
    emit_ready_to_run(builder, class);
    compilation_use_class(builder->compilation, class);
    Node *object = node_new(builder->graph, IR_NEW, IR_REF, 0, NULL);
    object->class = class;
    object->facts = (Facts){.class = class, .is_exact = true, .is_non_null = true};
    return emit(builder, object);
}

void build_new_instance(Builder *builder, Class *class) {
    if (class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE) || class->layout.kind == LAYOUT_MIRROR) {
        emit_deoptimize(builder, FAILURE_NONE);
    } else {
        write_register(builder, current_instruction(builder)->a, emit_new(builder, class));
    }
}
