/* Places labels, jumps and padding. Every jump starts short, and those that do not reach grow until all do. */
#include "arch/x86_64/compiler/assembler.h"

typedef enum __attribute__((packed)) {
    MARK_LABEL,
    MARK_JUMP,
    MARK_PADDING,
    MARK_DISPLACEMENT, /* these two patch the four bytes before them */
    MARK_TABLE_ENTRY,
} MarkKind;

struct Mark {
    uint32_t position; /* among its section's bytes */
    uint32_t offset;   /* in the whole code */
    Label label, base;
    MarkKind kind;
    uint8_t size_bytes; /* that it adds */
    union {
        ConditionCode condition;
        uint8_t alignment;
        uint8_t trailing_bytes; /* of the instruction, after a displacement */
    };
};

enum { SHORT_JUMP_BYTES = 2, LONG_JUMP_BYTES = 5, LONG_CONDITIONAL_JUMP_BYTES = 6 };

Assembler *assembler_new(Arena *arena, bool uses_vex) {
    Assembler *code = ARENA_NEW(arena, Assembler);
    *code = (Assembler){.arena = arena, .uses_vex = uses_vex, .section = &code->sections[SECTION_MAIN]};
    return code;
}

static void add_mark(Assembler *code, Mark mark) {
    mark.position = (uint32_t)code->section->bytes.count;
    VECTOR_PUSH_IN(code->arena, &code->section->marks, mark);
}

/* The mark that is `distance` from the end, if it is of that kind and no byte follows it. */
static Mark *recent_mark(Section *section, size_t distance, MarkKind kind) {
    if (section->marks.count < distance) return NULL;
    Mark *mark = &section->marks.items[section->marks.count - distance];
    return mark->kind == kind && mark->position == section->bytes.count ? mark : NULL;
}

static void drop_jumps_to_here(Section *section, Label label) {
    for (Mark *last; (last = recent_mark(section, 1, MARK_JUMP)); section->marks.count--) {
        if (last->label == label) continue;
        Mark *previous = recent_mark(section, 2, MARK_JUMP);
        if (!previous || previous->label != label || previous->condition == CC_ALWAYS) return;
        if (last->condition != CC_ALWAYS) return;
        previous->condition ^= 1;
        previous->label = last->label;
    }
}

void label_bind_aligned(Assembler *code, Label label, uint8_t alignment) {
    drop_jumps_to_here(code->section, label);
    if (alignment > 1) add_mark(code, (Mark){.kind = MARK_PADDING, .alignment = alignment});
    add_mark(code, (Mark){.kind = MARK_LABEL, .label = label});
}

void label_bind(Assembler *code, Label label) {
    label_bind_aligned(code, label, 1);
}

void x86_jump_if(Assembler *code, ConditionCode condition, Label target) {
    if (condition == CC_NEVER) return;
    add_mark(code, (Mark){.kind = MARK_JUMP, .label = target, .condition = condition, .size_bytes = SHORT_JUMP_BYTES});
}

void assembler_bytes(Assembler *code, const void *bytes, size_t count) {
    Buffer *buffer = &code->section->bytes;
    VECTOR_RESERVE_IN(code->arena, buffer, count);
    memcpy(buffer->items + buffer->count, bytes, count);
    buffer->count += count;
}

void x86_immediate(Assembler *code, int64_t value, Size size) {
    Mark *displacement = recent_mark(code->section, 1, MARK_DISPLACEMENT);
    if (displacement) displacement->trailing_bytes = (uint8_t)(1 << size);
    assembler_bytes(code, &value, (size_t)1 << size);
}

void assembler_displacement(Assembler *code, Label label) {
    assembler_bytes(code, &(int32_t){0}, sizeof(int32_t));
    add_mark(code, (Mark){.kind = MARK_DISPLACEMENT, .label = label});
}

void assembler_table_entry(Assembler *code, Label label, Label base) {
    assembler_bytes(code, &(int32_t){0}, sizeof(int32_t));
    add_mark(code, (Mark){.kind = MARK_TABLE_ENTRY, .label = label, .base = base});
}

static void assign_offsets(Assembler *code) {
    uint32_t shift = 0; /* from a position to its offset */
    for (Section *section = code->sections; section < code->sections + SECTION_COUNT; section++) {
        VECTOR_FOR_EACH (mark, &section->marks) {
            mark->offset = mark->position + shift;
            if (mark->kind == MARK_LABEL) code->label_offsets[mark->label] = mark->offset;
            if (mark->kind == MARK_PADDING) mark->size_bytes = -mark->offset & (mark->alignment - 1);
            shift += mark->size_bytes;
        }
        shift += (uint32_t)section->bytes.count;
    }
}

static int32_t distance_to(const Assembler *code, Label label, uint32_t offset) {
    CHECK(code->label_offsets[label] != UINT32_MAX);
    return (int32_t)(code->label_offsets[label] - offset);
}

/* Returns whether any grew. */
static bool grow_jumps(Assembler *code) {
    bool has_grown = false;
    for (Section *section = code->sections; section < code->sections + SECTION_COUNT; section++) {
        VECTOR_FOR_EACH (mark, &section->marks) {
            if (mark->kind != MARK_JUMP || mark->size_bytes != SHORT_JUMP_BYTES) continue;
            if (fits_8_bits(distance_to(code, mark->label, mark->offset + SHORT_JUMP_BYTES))) continue;
            mark->size_bytes = mark->condition == CC_ALWAYS ? LONG_JUMP_BYTES : LONG_CONDITIONAL_JUMP_BYTES;
            has_grown = true;
        }
    }
    return has_grown;
}

static void write_jump(const Assembler *code, const Mark *jump, Buffer *output) {
    int32_t distance = distance_to(code, jump->label, jump->offset + jump->size_bytes);
    if (jump->size_bytes == SHORT_JUMP_BYTES) {
        buffer_append_u8(output, jump->condition == CC_ALWAYS ? 0xeb : 0x70 + jump->condition);
        buffer_append_u8(output, (uint8_t)distance);
        return;
    }
    if (jump->condition != CC_ALWAYS) buffer_append_u8(output, 0x0f);
    buffer_append_u8(output, jump->condition == CC_ALWAYS ? 0xe9 : 0x80 + jump->condition);
    buffer_append_u32(output, (uint32_t)distance);
}

static void write_padding(size_t count, Buffer *output) {
    static const char no_operations[][10] = {
        "\x90",
        "\x66\x90",
        "\x0f\x1f\x00",
        "\x0f\x1f\x40\x00",
        "\x0f\x1f\x44\x00\x00",
        "\x66\x0f\x1f\x44\x00\x00",
        "\x0f\x1f\x80\x00\x00\x00\x00",
        "\x0f\x1f\x84\x00\x00\x00\x00\x00",
        "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
    };
    while (count) {
        size_t size_bytes = MIN(count, COUNT_OF(no_operations));
        buffer_append(output, no_operations[size_bytes - 1], size_bytes);
        count -= size_bytes;
    }
}

static void patch(Buffer *output, int32_t value) {
    memcpy(output->items + output->count - sizeof value, &value, sizeof value);
}

static void write_section(const Assembler *code, const Section *section, Buffer *output) {
    size_t written = 0;
    VECTOR_FOR_EACH (mark, &section->marks) {
        buffer_append(output, section->bytes.items + written, mark->position - written);
        written = mark->position;
        switch (mark->kind) {
        case MARK_LABEL: break;
        case MARK_JUMP: write_jump(code, mark, output); break;
        case MARK_PADDING: write_padding(mark->size_bytes, output); break;
        case MARK_DISPLACEMENT:
            patch(output, distance_to(code, mark->label, mark->offset + mark->trailing_bytes));
            break;
        case MARK_TABLE_ENTRY: patch(output, distance_to(code, mark->label, code->label_offsets[mark->base])); break;
        }
    }
    buffer_append(output, section->bytes.items + written, section->bytes.count - written);
}

void assembler_finish(Assembler *code, Buffer *output) {
    code->label_offsets = ARENA_ARRAY(code->arena, uint32_t, code->label_count);
    memset(code->label_offsets, 0xff, code->label_count * sizeof(uint32_t));
    do {
        assign_offsets(code);
    } while (grow_jumps(code));
    for (size_t i = 0; i < SECTION_COUNT; i++) write_section(code, &code->sections[i], output);
}
