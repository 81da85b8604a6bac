#include "tests/fuzz/support/init_use.h"

#include <stdlib.h>

void init_use_free(Init *init) {
    VECTOR_FOR_EACH (property, &init->properties) {
        free(property->name);
        free(property->value);
    }
    VECTOR_FREE(&init->properties);
    VECTOR_FREE(&init->services);
    arena_free(&init->arena);
}

void forbidden_call(void) {
    fatal("init did something that this input should not make it do");
}
