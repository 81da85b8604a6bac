/* Ahead-of-time code, in two layers at fixed addresses: the boot image's and the app image's.
 *
 * A layer's bytes hold its instructions, their site tables and an index of their assumptions. The rest of its state is
 * metadata, which the image must keep with it:
 * - each compiled Method's entry_point, kind and ahead_of_time_code, which invalidation resets;
 * - the marks of runtime/code/assumptions.h, which defining a class may set in its supertypes and their methods;
 * - the code's roots, which are ordinary root slots of the method's group. */
#pragma once

#include "base/error.h"
#include "base/reader.h"

typedef enum { CODE_LAYER_BOOT, CODE_LAYER_APP, CODE_LAYER_COUNT } CodeLayer;

/* What an image's header says of its layer. All zeros is a layer with no code. */
typedef struct {
    uint32_t table_bytes, instruction_bytes; /* whole pages; the tables come first */
    uint32_t dependency_count;
} CodeLayerShape;

static inline size_t code_layer_bytes(CodeLayerShape shape) {
    return (size_t)shape.table_bytes + shape.instruction_bytes;
}

/* From now on code_install puts ahead-of-time code into this layer, which is empty. The code can run at once. */
MUST_CHECK bool code_layer_begin(CodeLayer layer, Error *error);
/* Ends that, and returns the bytes to store. They stay where they are. */
Bytes code_layer_finish(CodeLayer layer, CodeLayerShape *shape);
/* Maps those bytes, read-only and executable. */
MUST_CHECK bool code_layer_map(CodeLayer layer, CodeLayerShape shape, int descriptor, size_t offset_bytes,
                               Error *error);
/* Puts them to use, once the image's metadata is in place and while there is one thread with no compiled frame. Code
 * whose assumptions were broken by classes that this process defined earlier is invalidated. */
void code_layer_adopt(CodeLayer layer, CodeLayerShape shape);
