/* The steps of defining a class, and the searches that they share with resolution. */
#pragma once

#include "runtime/class_loading.h"

/* A method's name and type: either a proto of a DEX file, or a descriptor. */
typedef struct {
    const char *name;
    uint32_t name_hash;
    const DexFile *dex; /* NULL when `descriptor` is given */
    uint32_t proto_index;
    const char *descriptor;
} Signature;

Signature signature_of_reference(const DexFile *dex, uint32_t method_index);
Signature signature_of_method(const Method *method);
bool method_has_signature(const Method *method, const Signature *signature);
/* Method resolution's search (JVMS 5.4.3.3 and 5.4.3.4). */
Method *class_find_signature(const Class *class, const Signature *signature);
/* The one maximally specific default method if there is one, and otherwise any maximally specific declaration.
 * `rival`, if given, gets a second maximally specific default, or NULL. */
Method *itable_find_signature(const InterfaceEntry *itable, size_t count, const Signature *signature, Method **rival);

/* The caller holds the runtime lock for these three. */

/* Makes the record of a class whose supertypes `given` names. Returns NULL, with the two methods in `clash`, if the
 * first overrides the second and that is final; or with `clash` untouched, if it has too many virtual methods or
 * interfaces. */
Class *class_build(const Class *given, const Method *clash[2]);
Class *class_build_array(Class *component);
Class *class_build_primitive(char type);

/* Gives instance fields their offsets, and the class its ObjectLayout. */
void layout_instance_fields(Class *class);
/* Gives static fields their offsets. Returns the size of the mirror. */
uint32_t layout_static_fields(Class *class, uint32_t *reference_count);

typedef struct {
    VECTOR(Method *) vtable;
    VECTOR(InterfaceEntry) itable;
} DispatchTables;

/* Numbers the draft's virtual methods and fills `tables`, whose vectors are in `scratch`. Fails as class_build does. */
MUST_CHECK bool dispatch_tables_build(const Class *draft, Arena *scratch, DispatchTables *tables,
                                      const Method *clash[2]);

/* May collect. Returns the mirror, which the caller still has to make the class's root. */
MUST_CHECK Object *mirror_new(Thread *self, Class *class);

/* The types of the fields that the VM adds to a class, by KnownField; 0 for a field that is not added to it. */
char known_injected_type(KnownField field, const char *descriptor);
/* Loads the known classes and gives every class so far its mirror. */
MUST_CHECK bool known_resolve(Thread *self, Error *error);
