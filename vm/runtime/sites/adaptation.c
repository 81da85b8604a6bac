#include "runtime/sites/adaptation.h"

#include "base/texts.h"
#include "dex/descriptor.h"
#include "runtime/object.h"

/* The primitive type that the class boxes, or 0. */
static char unboxed(const Class *class) {
    for (const char *type = "ZBCSIJFD"; *type; type++) {
        if (box_class(*type) == class) return *type;
    }
    return 0;
}

/* The numbers, each of which widens to those after it. */
static const char *as_number(char type) {
    return strchr("BSIJFD", type);
}

static bool widens(char from, char to) {
    const char *number = as_number(from == 'C' ? (char)'I' : from);
    return from == to || (number && strchr(number, to));
}

bool adaptation_exists(const Class *from, const Class *to, bool may_cast) {
    char source = site_shorty(from), target = site_shorty(to);
    if (source != 'L') return target == 'L' ? class_is_assignable(box_class(source), to) : widens(source, target);
    if (target == 'L') return may_cast || class_is_assignable(from, to);
    return unboxed(from) ? widens(unboxed(from), target)
                         : may_cast && !text_equals(from->descriptor, "Ljava/lang/Void;");
}

static uint32_t emit_widening(SiteClass *class, char from, char to, uint32_t value, uint32_t spare) {
    if (from == to || !strchr("JFD", to)) return value;
    Opcode opcode = to == 'J' ? OP_INT_TO_LONG : to == 'F' ? OP_INT_TO_FLOAT : OP_INT_TO_DOUBLE;
    if (from == 'J') opcode = to == 'F' ? OP_LONG_TO_FLOAT : OP_LONG_TO_DOUBLE;
    if (from == 'F') opcode = OP_FLOAT_TO_DOUBLE;
    site_emit(class, (Instruction){.opcode = opcode, .a = spare, .b = value});
    return spare;
}

static void emit_cast(SiteClass *class, uint32_t value, uint32_t type_id) {
    site_emit(class, (Instruction){.opcode = OP_CHECK_CAST, .a = value, .index = type_id});
}

static uint32_t emit_boxing(SiteClass *class, char type, uint32_t value, uint32_t spare) {
    const Class *box = box_class(type);
    const char *descriptor = arena_format(class->site->arena, "(%c)%s", type, box->descriptor);
    site_emit_call(class, (SiteCallee){OP_INVOKE_STATIC, site_type_id(class, box), "valueOf", descriptor, false},
                   &value, spare);
    return spare;
}

static uint32_t emit_unboxing(SiteClass *class, const Class *from, char to, uint32_t value, uint32_t spare) {
    const Class *owner = from;
    if (!unboxed(from)) {
        owner = as_number(to) ? box_class(to)->super : box_class(to);
        emit_cast(class, value, site_type_id(class, owner));
    }
    char type = unboxed(from) == 'C' ? (char)'C' : to; /* a Number widens by itself */
    Arena *arena = class->site->arena;
    SiteCallee callee = {OP_INVOKE_VIRTUAL, site_type_id(class, owner),
                         arena_format(arena, "%sValue", descriptor_primitive_name(type)),
                         arena_format(arena, "()%c", type), false};
    site_emit_call(class, callee, &value, spare);
    return emit_widening(class, type, to, spare, spare);
}

uint32_t adaptation_emit(SiteClass *class, const Class *from, const Class *to, uint32_t value, uint32_t spare) {
    char source = site_shorty(from), target = site_shorty(to);
    if (source != 'L') {
        return target == 'L' ? emit_boxing(class, source, value, spare)
                             : emit_widening(class, source, target, value, spare);
    }
    if (target != 'L') return emit_unboxing(class, from, target, value, spare);
    /* The verifier takes any reference for an interface, so that type proves nothing. */
    bool fits = from == to || to == known_class(CLASS_OBJECT) ||
                (class_is_assignable(from, to) && !class_is_interface(class_element(from)));
    if (!fits) emit_cast(class, value, site_type_id(class, to));
    return value;
}
