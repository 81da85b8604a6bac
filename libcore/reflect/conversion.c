#include "libcore/reflect/conversion.h"

#include "runtime/exception.h"
#include "runtime/object.h"

static const char *wider_types(char type) {
    switch (type) {
    case 'B': return "SIJFD";
    case 'C':
    case 'S': return "IJFD";
    case 'I': return "JFD";
    case 'J': return "FD";
    case 'F': return "D";
    default: return "";
    }
}

bool primitive_widen(Thread *self, Value *value, char from, char to) {
    if (from == to) return true;
    if (!strchr(wider_types(from), to))
        return throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch");
    if (from == 'F') {
        *value = value_double(value->as_float);
        return true;
    }
    int64_t number = from == 'J' ? value->as_long : value->as_int;
    if (to == 'J') *value = value_long(number);
    if (to == 'F') *value = value_float((float)number);
    if (to == 'D') *value = value_double((double)number);
    return true;
}

bool primitive_unbox(Thread *self, const Object *box, char to, Value *value) {
    if (!box) return throw_without_message(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION);
    char from = box_type(box);
    *value = from ? box_value(box) : NO_VALUE;
    return primitive_widen(self, value, from, to);
}
