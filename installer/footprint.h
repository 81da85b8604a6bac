/* A process's memory, space by space, as the kernel accounts for it in /proc/PID/smaps. The process has no say in it.
 * Spaces are told apart by their addresses (base/address_space.h) and by the files that they map. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef enum {
    AREA_IMAGE,
    AREA_ZYGOTE,
    AREA_ALLOCATION,
    AREA_LARGE_OBJECT,
    AREA_METADATA,
    AREA_CODE,
    AREA_DEX,
    AREA_STACKS,
    AREA_NATIVE,
    AREA_COUNT,
} Area;

/* Resident memory is private dirty, private clean or shared. */
typedef enum {
    FIGURE_PSS,
    FIGURE_PRIVATE_DIRTY,
    FIGURE_PRIVATE_CLEAN,
    FIGURE_SHARED,
    FIGURE_SWAPPED,
    FIGURE_COUNT
} Figure;

typedef struct {
    uint64_t bytes[FIGURE_COUNT];
} Figures;

typedef struct {
    Figures areas[AREA_COUNT], total;
    uint64_t page_table_bytes;
} Footprint;

/* Fails with errno ESRCH if the process has ended. */
MUST_CHECK bool footprint_measure(pid_t pid, Footprint *footprint, Error *error);
void footprint_add(Footprint *sum, const Footprint *part);
/* What its processes would take more, if each had a copy of the pages that it shares. */
uint64_t footprint_saved_bytes(const Footprint *footprint);
