#include "installer/footprint.h"

#include "base/address_space.h"
#include "base/file.h"
#include "base/texts.h"

#include <errno.h>

typedef struct {
    uintptr_t start, end;
    bool is_inaccessible;
    bool is_marked;   /* with MADV_RANDOM, by which the heap sets two of its spaces apart */
    const char *name; /* a path, a name in brackets, or empty */
} Mapping;

static const struct {
    const char *label;
    Figure figure;
} rows[] = {
    {"Pss:", FIGURE_PSS},
    {"Private_Dirty:", FIGURE_PRIVATE_DIRTY},
    {"Private_Clean:", FIGURE_PRIVATE_CLEAN},
    {"Shared_Clean:", FIGURE_SHARED},
    {"Shared_Dirty:", FIGURE_SHARED},
    {"SwapPss:", FIGURE_SWAPPED},
};

/* "start-end permissions offset device inode name" */
static Mapping parse_mapping(const char *line) {
    enum { WORDS_BEFORE_NAME = 5 };
    char *rest;
    Mapping mapping = {.start = strtoul(line, &rest, 16), .name = line};
    mapping.end = strtoul(rest + 1, &rest, 16);
    mapping.is_inaccessible = text_after(rest, " ---") != NULL;
    for (int word = 0; word < WORDS_BEFORE_NAME; word++) {
        mapping.name += strcspn(mapping.name, " ");
        mapping.name += strspn(mapping.name, " ");
    }
    return mapping;
}

/* One of libc's has no name. It lies just above a guard, where one of malloc's arenas lies just below its reserve. */
static bool is_stack(const Mapping *mapping, const Mapping *below) {
    enum { LARGEST_GUARD_BYTES = 64 * KIB };
    return text_equals(mapping->name, "[stack]") ||
           (!*mapping->name && below->is_inaccessible && !*below->name && below->end == mapping->start &&
            below->end - below->start <= LARGEST_GUARD_BYTES);
}

static Area area_of(const Mapping *mapping, const Mapping *below) {
    uintptr_t start = mapping->start;
    if (start >= HEAP_BASE && start < HEAP_BASE + HEAP_RESERVED_BYTES) {
        if (*mapping->name) return AREA_IMAGE;
        if (!mapping->is_marked) return AREA_ALLOCATION;
        return start < HEAP_BASE + IMAGE_LIMIT_BYTES ? AREA_ZYGOTE : AREA_LARGE_OBJECT;
    }
    if (start >= METADATA_BASE && start < HEAP_BASE) return AREA_METADATA;
    if (start >= CODE_BASE && start < CODE_BASE + CODE_RESERVED_BYTES) return AREA_CODE;
    if ((start >= APP_ODEX_BASE && start < CODE_BASE) || strstr(mapping->name, ".odex")) return AREA_DEX;
    if (start - THREAD_STACKS_BASE < THREAD_STACKS_RESERVED_BYTES) return AREA_STACKS;
    return is_stack(mapping, below) ? AREA_STACKS : AREA_NATIVE;
}

static uint64_t parse_kibibytes(const char *text) {
    return strtoull(text, NULL, 10) * KIB;
}

static void add_figures(Figures *sum, const Figures *part) {
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) sum->bytes[figure] += part->bytes[figure];
}

/* A mapping's lines start with its addresses and end with its flags. */
static void add_mappings(char *text, Footprint *footprint) {
    Mapping below = {.name = ""}, mapping = below;
    Figures figures = {0};
    for (const char *line; (line = strsep(&text, "\n")) && *line;) {
        if (*line < 'A' || *line > 'Z') mapping = parse_mapping(line);
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            const char *amount = text_after(line, rows[i].label);
            if (amount) figures.bytes[rows[i].figure] += parse_kibibytes(amount);
        }
        if (!text_after(line, "VmFlags:")) continue;
        mapping.is_marked = strstr(line, " rr") != NULL;
        add_figures(&footprint->areas[area_of(&mapping, &below)], &figures);
        add_figures(&footprint->total, &figures);
        below = mapping;
        figures = (Figures){0};
    }
}

bool footprint_measure(pid_t pid, Footprint *footprint, Error *error) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(mappings);
    SCOPED_BUFFER(status);
    *footprint = (Footprint){0};
    if (!file_read(arena_format(&arena, "/proc/%d/smaps", pid), &mappings, error) ||
        !file_read(arena_format(&arena, "/proc/%d/status", pid), &status, error)) {
        if (errno == ENOENT) errno = ESRCH;
        return false;
    }
    const char *page_tables = strstr(buffer_text(&status), "\nVmPTE:");
    if (!page_tables) {
        error_set(error, "process %d has ended", pid);
        errno = ESRCH;
        return false;
    }
    footprint->page_table_bytes = parse_kibibytes(strchr(page_tables, ':') + 1);
    add_mappings(buffer_text(&mappings), footprint);
    return true;
}

void footprint_add(Footprint *sum, const Footprint *part) {
    for (Area area = 0; area < AREA_COUNT; area++) add_figures(&sum->areas[area], &part->areas[area]);
    add_figures(&sum->total, &part->total);
    sum->page_table_bytes += part->page_table_bytes;
}

uint64_t footprint_saved_bytes(const Footprint *footprint) {
    const uint64_t *bytes = footprint->total.bytes;
    return bytes[FIGURE_PRIVATE_DIRTY] + bytes[FIGURE_PRIVATE_CLEAN] + bytes[FIGURE_SHARED] - bytes[FIGURE_PSS];
}
