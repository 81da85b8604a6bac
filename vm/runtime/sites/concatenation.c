/* What StringConcatFactory does. The code calls the same helpers as the library's, in the same cases, because stack
 * traces show them. */
#include "runtime/sites/concatenation.h"

#include "dex/mutf8.h"

enum { RECIPE_OPERAND = 1, RECIPE_CONSTANT = 2 };

#define UTF16_CODER ((int64_t)1 << 32)

/* The helpers take a byte or a short as an int. */
static char promoted(char type) {
    return type == 'B' || type == 'S' ? (char)'I' : type;
}

static int64_t mix_text(int64_t length_and_coder, const char *text) {
    enum { FIRST_LEAD_BEYOND_LATIN1 = 0xc4 };
    for (const char *at = text; *at; at++) {
        if ((uint8_t)*at >= FIRST_LEAD_BEYOND_LATIN1) length_and_coder |= UTF16_CODER;
    }
    return length_and_coder + (int64_t)mutf8_utf16_length(text, strlen(text));
}

/* Leaves a value of a type that the helpers can measure. */
static void emit_preparation(SiteClass *class, ConcatenationPart *part) {
    if (part->type == 'F' || part->type == 'D') {
        site_emit_library_call(class, LIBRARY_STRING_VALUE_OF, part->type, &part->value, part->value);
        part->type = 'L';
    } else if (part->type == 'L') {
        size_t is_present = site_emit_branch(class, OP_IF_NEZ, part->value, 0);
        site_emit_text(class, part->value, "null");
        site_land(class, is_present);
    }
    part->type = promoted(part->type);
}

void concatenation_emit(SiteClass *class, ConcatenationParts *parts) {
    uint32_t position = site_local(class, 'J'), array = site_local(class, 'L'), text = site_local(class, 'L');
    int64_t of_texts = 0;
    VECTOR_FOR_EACH (part, parts) {
        if (part->text) {
            of_texts = mix_text(of_texts, part->text);
        } else {
            emit_preparation(class, part);
        }
    }
    site_emit(class, (Instruction){.opcode = OP_CONST_WIDE, .a = position, .literal = of_texts});
    VECTOR_FOR_EACH (part, parts) {
        if (!part->text)
            site_emit_library_call(class, LIBRARY_MIX, part->type, OPERANDS(position, part->value), position);
    }
    site_emit_library_call(class, LIBRARY_NEW_ARRAY, 0, &position, array);
    for (size_t i = parts->count; i-- > 0;) {
        ConcatenationPart part = parts->items[i];
        if (part.text) {
            site_emit_text(class, text, part.text);
            part = (ConcatenationPart){.type = 'L', .value = text};
        }
        site_emit_library_call(class, LIBRARY_PREPEND, part.type, OPERANDS(position, array, part.value), position);
    }
    site_emit_library_call(class, LIBRARY_NEW_STRING, 0, OPERANDS(array, position), SITE_SCRATCH);
    site_emit_return(class, 'L', SITE_SCRATCH);
}

static bool is_primitive(const ConcatenationPart *part) {
    return !part->text && part->type != 'L';
}

/* One part, or two that are references, need only one call. */
static bool emit_short_form(SiteClass *class, const ConcatenationParts *parts) {
    const ConcatenationPart *part = parts->items;
    if (parts->count != 1 && (parts->count != 2 || is_primitive(&part[0]) || is_primitive(&part[1]))) return false;
    uint32_t operands[2];
    for (size_t i = 0; i < parts->count; i++) {
        operands[i] = part[i].text ? site_local(class, 'L') : part[i].value;
        if (part[i].text) site_emit_text(class, operands[i], part[i].text);
    }
    LibraryMethod method = parts->count == 2    ? LIBRARY_CONCATENATE_TWO
                           : is_primitive(part) ? LIBRARY_STRING_VALUE_OF
                                                : LIBRARY_NEW_STRING_OF;
    site_emit_library_call(class, method, promoted(part->type), operands, SITE_SCRATCH);
    site_emit_return(class, 'L', SITE_SCRATCH);
    return true;
}

static Class *make_class(const Site *site, ConcatenationParts *parts) {
    Class *string = known_class(CLASS_STRING), *object = known_class(CLASS_OBJECT);
    if (site_type_words(site->type) > CONCATENATION_MAX_WORDS || !class_is_assignable(string, site->type.returned))
        return NULL;
    SiteType erased = {string, ARENA_ARRAY(site->arena, Class *, site->type.count), site->type.count};
    for (uint32_t i = 0; i < erased.count; i++) {
        Class *type = site->type.parameters[i];
        erased.parameters[i] = class_is_primitive(type) || type == string ? type : object;
    }

    SiteClass class = site_class_begin(site, "$$Concatenation");
    site_adapter_begin(&class, erased, CONCATENATION_LOCAL_WORDS, 0);
    uint32_t operand = 0;
    VECTOR_FOR_EACH (part, parts) {
        if (part->text) continue;
        part->type = site_shorty(erased.parameters[operand]);
        part->value = class.parameters[operand++];
    }
    if (!emit_short_form(&class, parts)) {
        for (uint32_t i = 0; i < erased.count; i++) {
            if (erased.parameters[i] != object) continue;
            site_emit_library_call(&class, LIBRARY_STRING_OF, 0, &class.parameters[i], class.parameters[i]);
        }
        concatenation_emit(&class, parts);
    }
    return site_class_define(&class);
}

Class *site_make_concatenation(Site *site) {
    ConcatenationParts parts = {ARENA_ARRAY(site->arena, ConcatenationPart, site->type.count), site->type.count, 0};
    return site->arguments.remaining ? NULL : make_class(site, &parts);
}

static void end_text(Arena *arena, Buffer *text, ConcatenationParts *parts) {
    if (!text->count) return;
    VECTOR_PUSH_IN(arena, parts, (ConcatenationPart){.text = arena_copy_text(arena, buffer_text(text), text->count)});
    text->count = 0;
}

Class *site_make_concatenation_by_recipe(Site *site) {
    uint32_t index, operand_count = 0;
    if (!site_take_argument(site, DEX_VALUE_STRING, &index)) return NULL;
    ConcatenationParts parts = {0};
    SCOPED_BUFFER(text);
    for (const char *at = dex_string(site->dex, index); *at; at++) {
        if (*at == RECIPE_OPERAND) {
            end_text(site->arena, &text, &parts);
            VECTOR_PUSH_IN(site->arena, &parts, (ConcatenationPart){0});
            operand_count++;
        } else if (*at == RECIPE_CONSTANT) {
            if (!site_take_argument(site, DEX_VALUE_STRING, &index)) return NULL;
            buffer_append_text(&text, dex_string(site->dex, index));
        } else {
            buffer_append_u8(&text, (uint8_t)*at);
        }
    }
    end_text(site->arena, &text, &parts);
    return operand_count == site->type.count && !site->arguments.remaining ? make_class(site, &parts) : NULL;
}
