/* Writes sets of annotations, and Java's annotations in the form that Android reads. That form loses the order of
 * annotations and of their elements, so roe itself goes on reading the class file's bytes. */
#include "base/texts.h"
#include "dex/attributes_format.h"
#include "dex/descriptor.h"
#include "dex/mutf8.h"
#include "dex/writer_state.h"

/* Well within what a reader of DEX accepts. */
enum { DEEPEST_VALUE = 32 };

typedef struct Element {
    const char *name; /* within an annotation */
    DexValueKind kind;
    uint64_t bits;
    const char *text;     /* a string, or the descriptor of a class, an enum or an annotation */
    const char *constant; /* of an enum */
    uint32_t item_count;
    struct Element *items;
} Element;

/* Reading. Whatever is malformed fails the reader. */

static const DexPoolEntry *read_constant(const AnnotationWriter *self, Reader *reader, DexValueKind kind) {
    static const DexPoolEntry none = {.text = ""};
    const DexPoolEntry *entry = dex_pool_entry_find(self->reflection, reader_big_u16(reader));
    if (!entry || entry->kind != kind) reader->failed = true;
    return reader->failed ? &none : entry;
}

static const char *read_name(const AnnotationWriter *self, Reader *reader) {
    const char *name = read_constant(self, reader, DEX_VALUE_STRING)->text;
    if (!*name || strpbrk(name, ".;[/<>")) reader->failed = true;
    return name;
}

static const char *read_class(const AnnotationWriter *self, Reader *reader) {
    const char *descriptor = read_constant(self, reader, DEX_VALUE_STRING)->text;
    if (*descriptor != 'L' || !descriptor_is_field_type(descriptor)) reader->failed = true;
    return descriptor;
}

static int compare_elements(const void *left, const void *right) {
    return mutf8_compare(((const Element *)left)->name, ((const Element *)right)->name);
}

/* Returns false if a name is there twice. */
static bool sort_elements(Element *annotation) {
    qsort(annotation->items, annotation->item_count, sizeof(Element), compare_elements);
    for (uint32_t i = 1; i < annotation->item_count; i++) {
        if (text_equals(annotation->items[i - 1].name, annotation->items[i].name)) return false;
    }
    return true;
}

static Element read_value(AnnotationWriter *self, Reader *reader, int depth);

static Element read_items(AnnotationWriter *self, Reader *reader, DexValueKind kind, int depth) {
    Element whole = {.kind = kind, .text = kind == DEX_VALUE_ANNOTATION ? read_class(self, reader) : NULL};
    VECTOR(Element) items = {0};
    if (depth > DEEPEST_VALUE) reader->failed = true;
    for (uint32_t count = reader_big_u16(reader); count > 0 && !reader->failed; count--) {
        const char *name = kind == DEX_VALUE_ANNOTATION ? read_name(self, reader) : NULL;
        Element item = read_value(self, reader, depth + 1);
        item.name = name;
        VECTOR_PUSH_IN(&self->arena, &items, item);
    }
    whole.items = items.items;
    whole.item_count = (uint32_t)items.count;
    if (kind == DEX_VALUE_ANNOTATION && items.count && !sort_elements(&whole)) reader->failed = true;
    return whole;
}

static Element read_value(AnnotationWriter *self, Reader *reader, int depth) {
    Element value = {0};
    char tag = (char)reader_u8(reader);
    switch (tag) {
    case '@': return read_items(self, reader, DEX_VALUE_ANNOTATION, depth);
    case '[': return read_items(self, reader, DEX_VALUE_ARRAY, depth);
    case 's': return (Element){.kind = DEX_VALUE_STRING, .text = read_constant(self, reader, DEX_VALUE_STRING)->text};
    case 'c':
        value = (Element){.kind = DEX_VALUE_TYPE, .text = read_constant(self, reader, DEX_VALUE_STRING)->text};
        if (!text_equals(value.text, "V") && !descriptor_is_field_type(value.text)) reader->failed = true;
        return value;
    case 'e':
        value = (Element){.kind = DEX_VALUE_ENUM, .text = read_class(self, reader)};
        value.constant = read_name(self, reader);
        return value;
    default:
        if (!tag || !strchr("BCDFIJSZ", tag)) reader->failed = true;
        if (reader->failed) return value;
        value.kind = dex_value_kind_of_type(tag);
        value.bits = read_constant(self, reader, strchr("DFJ", tag) ? value.kind : DEX_VALUE_INT)->bits;
        if (tag == 'Z') value.bits = value.bits != 0;
        return value;
    }
}

/* Writing. */

static void write_value(DexWriter *writer, const Element *value);

static void write_annotation(DexWriter *writer, const Element *annotation) {
    Section *section = &writer->sections[SECTION_ANNOTATIONS];
    section_append_fixup(section, FIXUP_INDEX_LEB128, DEX_TYPES, dex_writer_type(writer, annotation->text));
    buffer_append_leb128(&section->bytes, annotation->item_count);
    for (uint32_t i = 0; i < annotation->item_count; i++) {
        section_append_fixup(section, FIXUP_INDEX_LEB128, DEX_STRINGS,
                             dex_writer_string(writer, annotation->items[i].name));
        write_value(writer, &annotation->items[i]);
    }
}

static void write_value(DexWriter *writer, const Element *value) {
    uint64_t bits = value->kind == DEX_VALUE_ARRAY ? value->item_count : value->bits;
    if (value->kind == DEX_VALUE_STRING) bits = dex_writer_string(writer, value->text);
    if (value->kind == DEX_VALUE_TYPE || value->kind == DEX_VALUE_ENUM) bits = dex_writer_type(writer, value->text);
    if (value->kind == DEX_VALUE_ENUM) {
        bits = dex_writer_field(writer, (uint32_t)bits, dex_writer_string(writer, value->constant), (uint32_t)bits);
    }
    section_append_value(&writer->sections[SECTION_ANNOTATIONS], value->kind, bits);
    if (value->kind == DEX_VALUE_ANNOTATION) write_annotation(writer, value);
    for (uint32_t i = 0; value->kind == DEX_VALUE_ARRAY && i < value->item_count; i++)
        write_value(writer, &value->items[i]);
}

static void add_to_set(AnnotationWriter *self, const Element *annotation, uint8_t visibility) {
    uint32_t offset = writer_start_item(self->writer, SECTION_ANNOTATIONS);
    VECTOR_PUSH_IN(&self->arena, &self->set, (WrittenAnnotation){annotation->text, offset});
    buffer_append_u8(&self->writer->sections[SECTION_ANNOTATIONS].bytes, visibility);
    write_annotation(self->writer, annotation);
}

void annotation_writer_add(AnnotationWriter *self, Reader *reader) {
    for (uint32_t count = reader_big_u16(reader); count > 0 && !reader->failed; count--) {
        Element annotation = read_items(self, reader, DEX_VALUE_ANNOTATION, 0);
        if (!reader->failed) add_to_set(self, &annotation, DEX_VISIBILITY_RUNTIME);
    }
}

void annotation_writer_add_defaults(AnnotationWriter *self, const DexClassSpec *spec,
                                    const DexMemberSpec *const *methods) {
    VECTOR(Element) defaults = {0};
    for (uint32_t i = 0; i < spec->method_count; i++) {
        if (!methods[i]->attributes.annotation_default.size) continue;
        Reader reader = reader_over(methods[i]->attributes.annotation_default);
        Element value = read_value(self, &reader, 0);
        value.name =
            writer_string_text(self->writer, writer_entry(self->writer, DEX_METHODS, methods[i]->id)->member.name_id);
        if (!reader.failed) VECTOR_PUSH_IN(&self->arena, &defaults, value);
    }
    Element all = {.name = "value",
                   .kind = DEX_VALUE_ANNOTATION,
                   .text = writer_type_text(self->writer, spec->type_id),
                   .item_count = (uint32_t)defaults.count,
                   .items = defaults.items};
    if (!defaults.count || !sort_elements(&all)) return;
    add_to_set(self, &(Element){.text = ANNOTATION_DEFAULT, .item_count = 1, .items = &all}, DEX_VISIBILITY_SYSTEM);
}

/* Sets. */

static int compare_annotations(const void *left_pointer, const void *right_pointer) {
    const WrittenAnnotation *left = left_pointer;
    const WrittenAnnotation *right = right_pointer;
    int order = mutf8_compare(left->descriptor, right->descriptor);
    return order ? order : left->offset < right->offset ? -1 : 1;
}

uint32_t annotation_writer_finish_set(AnnotationWriter *self) {
    if (!self->set.count) return DEX_NO_INDEX;
    WrittenAnnotation *items = self->set.items;
    if (self->set.count > 1) qsort(items, self->set.count, sizeof *items, compare_annotations);
    /* A set may have a type only once. */
    uint32_t count = 1;
    for (size_t i = 1; i < self->set.count; i++) {
        if (!text_equals(items[i].descriptor, items[count - 1].descriptor)) items[count++] = items[i];
    }
    self->set.count = 0;
    Section *sets = &self->writer->sections[SECTION_ANNOTATION_SETS];
    uint32_t offset = writer_start_item(self->writer, SECTION_ANNOTATION_SETS);
    buffer_append_u32(&sets->bytes, count);
    for (uint32_t i = 0; i < count; i++) section_append_offset(sets, SECTION_ANNOTATIONS, items[i].offset);
    return offset;
}

uint32_t annotation_writer_add_parameters(AnnotationWriter *self, Bytes parameter_annotations) {
    Reader reader = reader_over(parameter_annotations);
    Section *lists = &self->writer->sections[SECTION_ANNOTATION_SET_LISTS];
    uint32_t offset = writer_start_item(self->writer, SECTION_ANNOTATION_SET_LISTS);
    uint32_t count = reader_u8(&reader);
    buffer_append_u32(&lists->bytes, count);
    for (uint32_t i = 0; i < count; i++) {
        annotation_writer_add(self, &reader);
        section_append_offset(lists, SECTION_ANNOTATION_SETS, annotation_writer_finish_set(self));
    }
    return offset;
}
