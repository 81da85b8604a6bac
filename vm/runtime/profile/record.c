/* Making profiles, laying out their cells, and dropping what names an unloaded class. */
#include "runtime/profile/record.h"

#include "base/memory.h"
#include "dex/instruction.h"
#include "runtime/loader.h"

enum { FIRST_TABLE_CAPACITY = 64, TYPE_CELL_COUNT = sizeof(TypeCells) / sizeof(uint32_t) };

Profiles profiles = {.mature_experience = 1600, .tolerated_throws = 2};

/* The table */

static void insert(ProfileTable *table, Profile *profile) {
    uint32_t index = hash_word((uintptr_t)profile->method);
    while (table->profiles[index & table->mask]) index++;
    __atomic_store_n(&table->profiles[index & table->mask], profile, __ATOMIC_RELEASE);
    table->count++;
}

static void rebuild_table(uint32_t capacity) {
    ProfileTable *table = memory_allocate(1, sizeof *table + capacity * sizeof(Profile *));
    table->former = profiles.table;
    table->mask = capacity - 1;
    PROFILES_FOR_EACH (profile) insert(table, profile);
    __atomic_store_n(&profiles.table, table, __ATOMIC_RELEASE);
}

Profile *profile_of(const Method *method) {
    Profile *profile = profile_find(method);
    if (profile) return profile;
    RUNTIME_LOCK_SCOPE();
    profile = profile_find(method);
    if (profile) return profile;
    const ProfileTable *table = profiles.table;
    if (!table || table->count > table->mask / 2) rebuild_table(table ? 2 * (table->mask + 1) : FIRST_TABLE_CAPACITY);
    /* The interpreter keeps a small number in the low bits of a profile's address. */
    _Static_assert(_Alignof(max_align_t) >= 16, "malloc leaves four bits clear");
    profile = memory_allocate(1, sizeof *profile);
    profile->method = (Method *)method;
    insert(profiles.table, profile);
    return profile;
}

/* Cells */

CellsKind instruction_cells_kind(const uint16_t *instruction) {
    switch (instruction_opcode(instruction)) {
    case OP_IF_EQ ... OP_IF_LEZ: return CELLS_OF_BRANCH;
    case OP_PACKED_SWITCH:
    case OP_SPARSE_SWITCH: return CELLS_OF_SWITCH;
    case OP_CHECK_CAST:
    case OP_INSTANCE_OF:
    case OP_APUT_OBJECT:
    case OP_INVOKE_VIRTUAL:
    case OP_INVOKE_VIRTUAL_RANGE:
    case OP_INVOKE_INTERFACE:
    case OP_INVOKE_INTERFACE_RANGE: return CELLS_OF_TYPES;
    default: return CELLS_NONE;
    }
}

uint32_t instruction_cell_count(const uint16_t *instruction) {
    switch (instruction_cells_kind(instruction)) {
    case CELLS_OF_BRANCH: return 2;
    case CELLS_OF_SWITCH: return switch_case_count(instruction + (int32_t)units_read_u32(instruction + 1)) + 1;
    case CELLS_OF_TYPES: return TYPE_CELL_COUNT;
    default: return 0;
    }
}

static CellTable *lay_out_cells(const Method *method) {
    uint32_t size_units = method_code(method)->insns_size;
    size_t places_bytes = align_up(sizeof(CellTable) + (size_units / 2 + 1) * sizeof(uint16_t), sizeof(uint32_t));
    CellTable *table = memory_allocate(1, places_bytes);
    uint32_t used = TYPE_CELL_COUNT; /* the shared place */
    for (uint32_t pc = 0; pc < size_units; pc += instruction_size_units(method->instructions + pc)) {
        uint32_t count = instruction_cell_count(method->instructions + pc);
        if (!count || used + count > UINT16_MAX) continue;
        table->places[pc / 2] = (uint16_t)used;
        used += count;
    }
    table = memory_resize(table, 1, places_bytes + used * sizeof(uint32_t));
    table->cells = memset((uint8_t *)table + places_bytes, 0, used * sizeof(uint32_t));
    return table;
}

Profile *profile_with_cells(const Method *method) {
    Profile *profile = profile_of(method);
    if (__atomic_load_n(&profile->table, __ATOMIC_ACQUIRE)) return profile;
    CellTable *table = lay_out_cells(method), *none = NULL;
    if (__atomic_compare_exchange_n(&profile->table, &none, table, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        /* More than it needs to be mature, so that it is so by the time that its caller is. */
        profile_want(profile, 2 * profiles.mature_experience);
    } else {
        free(table);
    }
    return profile;
}

void profile_count_class(Profile *profile, TypeCells *cells, MetadataId class, uint32_t count) {
    size_t rarest = 0;
    for (size_t row = 0; row < PROFILED_CLASS_LIMIT; row++) {
        if (cells->classes[row] == class) {
            cells->counts[row] += count;
            return;
        }
        if (cells->counts[row] < cells->counts[rarest]) rarest = row;
    }
    /* A class that has hardly been seen gives way, so that the first few do not hide the one that matters. */
    if (cells->counts[rarest] > cells->other_count / 16) {
        cells->other_count += count;
        return;
    }
    if (((const Class *)metadata_at(class))->group->is_unloadable) profile->names_unloadable_class = true;
    cells->other_count += cells->counts[rarest];
    cells->classes[rarest] = class;
    cells->counts[rarest] = count;
}

/* Unloading */

static bool is_dead(const Class *class) {
    return class->group->is_unloadable && !class->group->is_marked;
}

static void forget_dead_rows(TypeCells *cells) {
    for (size_t row = 0; row < PROFILED_CLASS_LIMIT; row++) {
        if (!cells->classes[row] || !is_dead(metadata_at(cells->classes[row]))) continue;
        /* A site whose classes come and go is not worth a guess. */
        cells->other_count++;
        cells->classes[row] = 0;
        cells->counts[row] = 0;
    }
}

static void forget_dead_operands(const Profile *profile) {
    memset(profile->table->cells, 0, sizeof(TypeCells));
    PROFILE_FOR_EACH_INSTRUCTION (at, profile) {
        if (instruction_cells_kind(at) == CELLS_OF_TYPES) forget_dead_rows((TypeCells *)profile_cells(profile, at));
    }
}

static void free_profile(Profile *profile) {
    if (profiles.on_free) profiles.on_free(profile);
    for (FailedInstruction *failed = profile->failures, *next; failed; failed = next) {
        next = failed->next;
        free(failed);
    }
    free(profile->table);
    free(profile);
}

void profiles_forget_dead_classes(void) {
    if (!profiles.table) return;
    RUNTIME_LOCK_SCOPE();
    for (size_t i = 0; i <= profiles.table->mask; i++) {
        Profile *profile = profiles.table->profiles[i];
        if (profile && is_dead(profile->method->class)) {
            free_profile(profile);
            profiles.table->profiles[i] = NULL;
        } else if (profile && profile->names_unloadable_class) {
            forget_dead_operands(profile);
        }
    }
    rebuild_table(profiles.table->mask + 1);
    for (ProfileTable *old = profiles.table->former, *next; old; old = next) {
        next = old->former;
        free(old);
    }
    profiles.table->former = NULL;
}
