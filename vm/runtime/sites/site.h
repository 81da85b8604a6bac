/* A call site, as the makers of its class see it. Everything here may collect. */
#pragma once

#include "runtime/class.h"

/* A method type whose classes are loaded. */
typedef struct {
    Class *returned;
    Class **parameters;
    uint32_t count;
} SiteType;

typedef struct {
    Thread *self;
    Arena *arena;
    Method *caller;
    Class *host; /* the caller's class */
    const DexFile *dex;
    const char *name;
    SiteType type;
    DexValues arguments; /* those of the bootstrap method that are still to be read */
    bool is_ahead;
} Site;

/* The first character of a class's descriptor, with 'L' for an array too. */
static inline char site_shorty(const Class *class) {
    return class_is_primitive(class) ? class->descriptor[0] : (char)'L';
}

uint32_t site_type_words(SiteType type);
char *site_type_descriptor(Arena *arena, SiteType type);
MUST_CHECK bool site_resolve_type(const Site *site, uint32_t proto_index, SiteType *type);
/* Takes the next argument. False if there is none, or if it is of another kind. */
MUST_CHECK bool site_take_argument(Site *site, DexValueKind kind, uint32_t *index);

/* The makers. Each defines the site's class, or returns NULL to refuse the site. */

Class *site_make_lambda(Site *site);
Class *site_make_lambda_with_options(Site *site);
Class *site_make_concatenation(Site *site);
Class *site_make_concatenation_by_recipe(Site *site);
Class *site_make_record_method(Site *site);
