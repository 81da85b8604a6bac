/* Paged rows against plain arrays, under seeded random use. */
#include "base/paged_slots.h"
#include "tests/unit/support/unit.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_COUNT = 35 * SLOTS_PER_PAGE + 5, SAVED_COUNT = 4, ROUNDS = 10000 };

static uint32_t join_bits(__attribute__((unused)) void *context, uint32_t saved, uint32_t arriving) {
    return saved | arriving;
}

START_TEST(it_acts_as_whole_copies_would) {
    SCOPED_ARENA(arena);
    PagedSlots row = paged_slots_new(SLOT_COUNT, &arena);
    SavedSlots saved[SAVED_COUNT];
    uint32_t model[SLOT_COUNT] = {0};
    uint32_t saved_models[SAVED_COUNT][SLOT_COUNT] = {0};
    for (int i = 0; i < SAVED_COUNT; i++) saved[i] = paged_slots_save(&row);
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        int which = rand_r(&seed) % SAVED_COUNT;
        uint32_t slot = rand_r(&seed) % SLOT_COUNT;
        bool has_changed = false;
        switch (rand_r(&seed) % 4) {
        case 0:
            model[slot] = rand_r(&seed) % 4;
            paged_slots_set(&row, slot, model[slot]);
            break;
        case 1:
            saved[which] = paged_slots_save(&row);
            memcpy(saved_models[which], model, sizeof model);
            break;
        case 2:
            paged_slots_load(&row, saved[which]);
            memcpy(model, saved_models[which], sizeof model);
            break;
        default:
            for (int i = 0; i < SLOT_COUNT; i++) {
                has_changed |= (model[i] & ~saved_models[which][i]) != 0;
                saved_models[which][i] |= model[i];
            }
            ck_assert(paged_slots_merge(&row, saved[which], join_bits, NULL) == has_changed);
        }
        ck_assert_mem_eq(row.slots, model, sizeof model);
    }
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, it_acts_as_whole_copies_would);
}
