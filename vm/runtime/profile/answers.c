/* What the compiler asks of profiles. Other threads may be counting meanwhile, so each cell is read once. */
#include "dex/instruction.h"
#include "runtime/profile/record.h"

bool profile_is_mature(const Method *method) {
    const Profile *profile = profile_find(method);
    return profile && profile->table && profile_experience(profile) >= profiles.mature_experience;
}

uint32_t profile_entry_count(const Method *method) {
    const Profile *profile = profile_find(method);
    return profile && profile->table ? MAX(profile->entry_count, 1) : 0;
}

static const volatile uint32_t *find_cells(const Method *method, uint32_t pc_units, CellsKind kind) {
    const Profile *profile = profile_find(method);
    if (!profile || !__atomic_load_n(&profile->table, __ATOMIC_ACQUIRE)) return NULL;
    const uint16_t *instruction = method->instructions + pc_units;
    bool has_cells = instruction_cells_kind(instruction) == kind && profile_place(profile, instruction);
    return has_cells ? profile_cells(profile, instruction) : NULL;
}

BranchProfile profile_branch(const Method *method, uint32_t pc_units) {
    const volatile uint32_t *cells = find_cells(method, pc_units, CELLS_OF_BRANCH);
    return cells ? (BranchProfile){cells[0], cells[1]} : (BranchProfile){0};
}

uint32_t profile_switch_count(const Method *method, uint32_t pc_units, uint32_t position) {
    const volatile uint32_t *cells = find_cells(method, pc_units, CELLS_OF_SWITCH);
    return cells ? cells[position] : 0;
}

static void insert_by_count(TypeProfile *types, Class *class, uint32_t count) {
    uint32_t place = types->class_count++;
    for (; place && types->counts[place - 1] < count; place--) {
        types->classes[place] = types->classes[place - 1];
        types->counts[place] = types->counts[place - 1];
    }
    types->classes[place] = class;
    types->counts[place] = count;
}

TypeProfile profile_types(const Method *method, uint32_t pc_units) {
    const volatile TypeCells *cells = (const volatile TypeCells *)find_cells(method, pc_units, CELLS_OF_TYPES);
    if (!cells) return (TypeProfile){0};
    TypeProfile types = {.other_count = cells->other_count, .has_seen_null = cells->null_count > 0};
    for (size_t row = 0; row < PROFILED_CLASS_LIMIT; row++) {
        MetadataId class = cells->classes[row];
        uint32_t count = cells->counts[row];
        if (class) insert_by_count(&types, metadata_at(class), MAX(count, 1));
    }
    return types;
}
