/* A method's profile as the interpreter and the tiers write it.
 *
 * Records belong to one process, so counting dirties no shared page. One lasts as long as its method. Threads count and
 * look records up with no lock. The runtime lock guards making them, and the tiers' own state in them. */
#pragma once

#include "dex/opcodes.h"
#include "runtime/class.h"
#include "runtime/code.h"
#include "runtime/profile.h"

typedef struct FailedInstruction FailedInstruction;
typedef struct Target Target;

typedef struct {
    MetadataId classes[PROFILED_CLASS_LIMIT]; /* 0 in a free row */
    uint32_t counts[PROFILED_CLASS_LIMIT];
    uint32_t other_count, null_count;
} TypeCells;

typedef enum { CELLS_NONE, CELLS_OF_BRANCH, CELLS_OF_SWITCH, CELLS_OF_TYPES } CellsKind;

/* A branch has two cells, the taken one first. A switch has one for each case, and then one for its default. */
typedef struct {
    uint32_t *cells;
    /* By half of a pc, since no counted instruction is shorter than two units. Those of a huge method that find no room
     * all share place 0, which nothing reads. */
    uint16_t places[];
} CellTable;

typedef struct {
    Method *method;
    CellTable *table; /* NULL until it is first counted */
    FailedInstruction *failures;
    Target *targets; /* see jit/target.h */
    uint32_t entry_count, back_edge_count;
    uint32_t wanted_experience; /* it is worth counting until it has this much */
    uint32_t sample_count;
    bool names_unloadable_class;
    bool has_too_many_failures; /* so it is taken to have failed in every way, everywhere */
    bool is_novel;              /* see profile_novelty */
} Profile;

/* Open addressing. A table that has grown too full is replaced, and kept until classes are next unloaded. */
typedef struct ProfileTable {
    struct ProfileTable *former;
    uint32_t mask, count;
    Profile *profiles[];
} ProfileTable;

typedef struct {
    ProfileTable *table;
    uint8_t *ran_bits; /* NULL unless this run is being recorded: see profile_note_run */
    uint32_t mature_experience;
    uint8_t tolerated_throws; /* how often an instruction may throw and still be compiled as if it never did */
    /* May be NULL. It is called with the runtime lock held, while the world is stopped. */
    void (*on_free)(Profile *profile);
} Profiles;

extern Profiles profiles;

static inline Profile *profile_find(const Method *method) {
    const ProfileTable *table = __atomic_load_n(&profiles.table, __ATOMIC_ACQUIRE);
    if (!table) return NULL;
    for (uint32_t index = hash_word((uintptr_t)method);; index++) {
        Profile *profile = __atomic_load_n(&table->profiles[index & table->mask], __ATOMIC_ACQUIRE);
        if (!profile || profile->method == method) return profile;
    }
}

/* These two may take the runtime lock. The second also gives it cells, and wants a new one to become mature. */
Profile *profile_of(const Method *method);
Profile *profile_with_cells(const Method *method);

/* `profile` is each in turn. The caller holds the runtime lock. */
#define PROFILES_FOR_EACH(profile)                                                      \
    for (size_t index_ = 0; profiles.table && index_ <= profiles.table->mask; index_++) \
        for (Profile *profile = profiles.table->profiles[index_]; profile; profile = NULL)

/* An entry tells more of a method than one more turn of a loop does. */
enum { EXPERIENCE_OF_ENTRY = 8 };

static inline uint32_t profile_experience(const Profile *profile) {
    return profile->entry_count * EXPERIENCE_OF_ENTRY + profile->back_edge_count;
}

static inline bool profile_wants_more(const Profile *profile) {
    return profile_experience(profile) < profile->wanted_experience;
}

/* It has cells. */
static inline void profile_want(Profile *profile, uint32_t more_experience) {
    profile->wanted_experience = MAX(profile->wanted_experience, profile_experience(profile) + more_experience);
}

/* Whether its time goes into loops that are worth entering by on-stack replacement. */
static inline bool profile_has_long_loops(const Profile *profile) {
    return profile->back_edge_count / 512 > profile->entry_count;
}

/* Cells */

CellsKind instruction_cells_kind(const uint16_t *instruction);
uint32_t instruction_cell_count(const uint16_t *instruction);

static inline uint32_t profile_place(const Profile *profile, const uint16_t *instruction) {
    return profile->table->places[(size_t)(instruction - profile->method->instructions) / 2];
}

static inline uint32_t *profile_cells(const Profile *profile, const uint16_t *instruction) {
    return profile->table->cells + profile_place(profile, instruction);
}

/* `at` is each instruction of the method that has cells of its own, in turn. */
#define PROFILE_FOR_EACH_INSTRUCTION(at, profile)                                \
    for (const uint16_t *at = (profile)->method->instructions,                   \
                        *end_ = at + method_code((profile)->method)->insns_size; \
         at < end_; at += instruction_size_units(at))                            \
        if (instruction_cells_kind(at) != CELLS_NONE && profile_place(profile, at))

void profile_count_class(Profile *profile, TypeCells *cells, MetadataId class, uint32_t count);

/* Failures */

struct FailedInstruction {
    FailedInstruction *next;
    uint32_t pc_units;
    uint8_t counts[FAILURE_COUNT];
};

void profile_add_failures(Profile *profile, uint32_t pc_units, Failure failure, uint8_t count);

/* Recording */

/* A Method is larger than this, so each has a bit of its own. */
enum { BYTES_PER_RAN_BIT = 64 };

void profile_note_first_run(const Method *method);

static inline size_t profile_ran_bit(const Method *method) {
    return ((uintptr_t)method - METADATA_BASE) / BYTES_PER_RAN_BIT;
}

static inline void profile_note_run(const Method *method) {
    const uint8_t *bits = profiles.ran_bits;
    if (!bits) return;
    size_t bit = profile_ran_bit(method);
    if (UNLIKELY(!(bits[bit / 8] >> bit % 8 & 1))) profile_note_first_run(method);
}

/* A speculation in ahead-of-time code has failed. It was made in `method`, which may be inlined there. */
void profile_note_lesson(const Code *code, const Method *method, Failure failure);

/* The run has done real work, so recording starts if it was asked for. */
void profile_note_real_work(void);

/* For the collector, when the groups that it has not marked are about to be freed. */
void profiles_forget_dead_classes(void);
