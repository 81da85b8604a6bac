/* Which combinations of access flags a class file may use (JVMS 4.1, 4.5 and 4.6), with HotSpot's leniency to old ones.
 */
#include "classfile/parser.h"
#include "dex/access_flags.h"

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    CLASS_FLAGS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    FIELD_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    METHOD_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE |
                   ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

static bool has_several(uint32_t flags, uint32_t among) {
    return __builtin_popcount(flags & among) > 1;
}

/* `flags` if the class file is at least of that version, otherwise none. */
static uint32_t since(const Parser *parser, uint16_t version, uint32_t flags) {
    return parser->file->major_version >= version ? flags : 0;
}

uint16_t class_file_clean_flags(const ClassFile *file, uint16_t flags, bool is_inner) {
    if (flags & ACC_INTERFACE && file->major_version < JAVA_6) flags |= ACC_ABSTRACT;
    return flags & (CLASS_FLAGS | (is_inner ? VISIBILITY | ACC_STATIC : 0));
}

bool parser_check_class_flags(Parser *parser, uint16_t *flags, bool is_inner) {
    if (*flags & since(parser, JAVA_9, ACC_MODULE)) {
        return error_set_kind(parser->error, ERROR_NO_CLASS, "%s is not a class because access_flag ACC_MODULE is set",
                              parser->name);
    }
    *flags = class_file_clean_flags(parser->file, *flags, is_inner);
    bool is_interface = *flags & ACC_INTERFACE;
    uint32_t forbidden = since(parser, JAVA_5, is_interface ? ACC_SUPER | ACC_ENUM : ACC_ANNOTATION);
    if (*flags & forbidden || has_several(*flags, ACC_ABSTRACT | ACC_FINAL) ||
        (is_interface && !(*flags & ACC_ABSTRACT))) {
        return parser_fail(parser, "Illegal class modifiers in class %s: 0x%X", parser->name, *flags);
    }
    return true;
}

bool parser_check_field_flags(Parser *parser, ClassFileField *field) {
    uint32_t flags = field->access_flags &= FIELD_FLAGS;
    bool is_legal = !has_several(flags, VISIBILITY) && !has_several(flags, ACC_FINAL | ACC_VOLATILE);
    if (parser->file->access_flags & ACC_INTERFACE) {
        uint32_t examined = (FIELD_FLAGS & ~(ACC_SYNTHETIC | ACC_ENUM)) | since(parser, JAVA_5, ACC_ENUM);
        is_legal = (flags & examined) == (ACC_PUBLIC | ACC_STATIC | ACC_FINAL);
    }
    return is_legal || parser_fail(parser, "Illegal field modifiers in class %s: 0x%X", parser->name, flags);
}

static bool is_legal_for_method(const Parser *parser, uint32_t flags, bool is_constructor) {
    bool is_interface = parser->file->access_flags & ACC_INTERFACE;
    uint32_t forbidden = 0;
    if (flags & ACC_ABSTRACT) {
        forbidden = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC | since(parser, JAVA_5, ACC_SYNCHRONIZED) |
                    (since(parser, JAVA_5, ACC_STRICT) & ~since(parser, JAVA_17, ACC_STRICT));
    }
    if (is_constructor) {
        forbidden |=
            ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT | since(parser, JAVA_5, ACC_BRIDGE);
    }
    if (is_interface) {
        forbidden |= ACC_PROTECTED | ACC_FINAL | ACC_NATIVE | since(parser, JAVA_5, ACC_SYNCHRONIZED);
        if (!(flags & VISIBILITY) || (parser->file->major_version < JAVA_8 && !(flags & ACC_ABSTRACT))) return false;
    }
    return !(flags & forbidden) && !has_several(flags, VISIBILITY);
}

bool parser_check_method_flags(Parser *parser, ClassFileMethod *method) {
    uint32_t flags = method->access_flags &= METHOD_FLAGS;
    if (strcmp(method->name, "<clinit>") == 0) {
        method->access_flags = ACC_STATIC;
        return flags & ACC_STATIC || parser->file->major_version < JAVA_7 ||
               parser_fail_in_file(parser, "Method <clinit> is not static");
    }
    bool is_constructor = method->name[0] == '<';
    if (is_constructor && parser->file->access_flags & ACC_INTERFACE) {
        return parser_fail_in_file(parser, "Interface cannot have a method named <init>");
    }
    return is_legal_for_method(parser, flags, is_constructor) ||
           parser_fail(parser, "Method %s in class %s has illegal modifiers: 0x%X", method->name, parser->name, flags);
}
