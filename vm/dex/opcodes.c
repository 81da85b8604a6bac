#include "dex/opcodes.h"

/* The short names of the table's last column. */
enum {
    NEXT = FLOW_NEXT,
    BRANCHES = FLOW_BRANCHES,
    SWITCHES = FLOW_SWITCHES,
    THROWS = FLOW_THROWS,
    RETURNS = FLOW_RETURNS,
    INVOKES = FLOW_INVOKES,
    RESULT = FLOW_RESULT,
};

/* Formats are declared in order of size. */
#define SIZE_UNITS(format) \
    (1 + ((format) >= FORMAT_F20T) + ((format) >= FORMAT_F30T) + ((format) >= FORMAT_F45CC) + ((format) >= FORMAT_F51L))

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define OP(value, name, text, format, pool, a, b, c, flow) \
    [value] = {text, FORMAT_##format, SIZE_UNITS(FORMAT_##format), DEX_##pool, {ROLE_##a, ROLE_##b, ROLE_##c}, flow},
#include "dex/opcodes.def"
#undef OP
};

const char *dex_pool_name(DexPool pool) {
    static const char *const names[] = {
        [DEX_STRINGS] = "string",
        [DEX_TYPES] = "type",
        [DEX_PROTOS] = "proto",
        [DEX_FIELDS] = "field",
        [DEX_METHODS] = "method",
        [DEX_CALL_SITES] = "call site",
        [DEX_METHOD_HANDLES] = "method handle",
    };
    return names[pool];
}
