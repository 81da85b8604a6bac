/* What the profiling loop does beyond interpreting.
 *
 * Each of its frames has a Tracking. A method that the tiers want profiled starts one, and passes it on to its callees
 * while their own profiles want more, so that the inliner will know them: they run here even if they have compiled
 * code. Any other callee without code runs here too, uncounted. */
#pragma once

#include "runtime/profile/record.h"
#include "runtime/stack.h"

/* A Profile's address, plus how many more levels of callees are pulled in. 0 for a frame that is not counted. */
typedef uintptr_t Tracking;

enum { FULL_REACH = 9, REACH_MASK = 15 };

static inline Profile *tracking_profile(Tracking tracking) {
    return (Profile *)(tracking & ~(Tracking)REACH_MASK);
}

/* A frame's spare words are free once it has its arguments. */
_Static_assert(FRAME_SPARE_WORDS * sizeof(uint32_t) >= sizeof(Tracking), "a frame has room for its tracking");

static inline Tracking frame_tracking(const Frame *frame) {
    Tracking tracking = 0;
    memcpy(&tracking, frame->registers + frame->method->register_count, sizeof tracking);
    return tracking;
}

static inline void frame_set_tracking(Frame *frame, Tracking tracking) {
    memcpy(frame->registers + frame->method->register_count, &tracking, sizeof tracking);
}

/* None of these collects. */

Tracking tracking_enter_slowly(uint32_t reach, const Method *callee);

/* Counts the entry, if the callee is to be counted at all. */
static inline Tracking tracking_enter(Tracking caller, const Method *callee) {
    uint32_t reach = caller & REACH_MASK;
    return reach || callee->kind == METHOD_IS_PROFILED ? tracking_enter_slowly(reach, callee) : 0;
}

/* For a frame that is under way. */
Tracking tracking_resume(const Method *method);
/* The same after compiled code has given up, which shows that the profile lacks something. */
Tracking tracking_renew(const Method *method);
/* The interpreter has met a FAILURE_THROWS or a FAILURE_HANDLER at the frame's pc. */
void tracking_note_throw(Tracking tracking, const Frame *frame, Failure failure);

/* The cells are those of the instruction at `pc`. */

static ALWAYS_INLINE void tracking_count_way(Tracking tracking, const uint16_t *pc, size_t way) {
    if (tracking) profile_cells(tracking_profile(tracking), pc)[way]++;
}

static ALWAYS_INLINE void tracking_count_case(Tracking tracking, const uint16_t *pc, size_t position) {
    if (tracking && profile_place(tracking_profile(tracking), pc)) tracking_count_way(tracking, pc, position);
}

static ALWAYS_INLINE void tracking_count_object(Tracking tracking, const uint16_t *pc, Ref ref) {
    if (!tracking) return;
    TypeCells *cells = (TypeCells *)profile_cells(tracking_profile(tracking), pc);
    if (!ref) {
        cells->null_count++;
    } else if (cells->classes[0] == ref_decode_nonnull(ref)->layout) {
        cells->counts[0]++;
    } else {
        profile_count_class(tracking_profile(tracking), cells, ref_decode_nonnull(ref)->layout, 1);
    }
}
