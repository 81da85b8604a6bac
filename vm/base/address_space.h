/* The fixed addresses that let a booted VM be written to a file and mapped back without relocation.
 *
 *   JDK_MODULES_BASE  BOOT_ODEX_BASE  CODE_BASE               METADATA_BASE    STUBS_BASE  HEAP_BASE
 *   | lib/modules     | boot.odex     | boot, app, JIT code   | arenas, 2 GiB  | one page  | objects, 32 GiB |
 *
 * Metadata lies just below the heap, so that one base register reaches both. The range is clear of ASan's shadow. */
#pragma once

#include "base/macros.h"

#define HEAP_BASE ((uintptr_t)0x200000000000)
#define HEAP_RESERVED_BYTES (32 * GIB)
#define STUBS_BASE (HEAP_BASE - PAGE_BYTES)
#define METADATA_BASE (HEAP_BASE - 2 * GIB)
#define METADATA_RESERVED_BYTES (STUBS_BASE - METADATA_BASE)
#define CODE_RESERVED_BYTES (768 * MIB)
#define CODE_BASE (METADATA_BASE - CODE_RESERVED_BYTES)
#define IMAGE_LIMIT_BYTES (256 * MIB) /* the start of the heap, where the spaces that apps share may lie */
#define BOOT_ODEX_BASE (METADATA_BASE - GIB)
#define JDK_MODULES_BASE (BOOT_ODEX_BASE - GIB)

/* A metadata pointer in 32 bits: its negative distance from HEAP_BASE. 0 is no pointer. */
typedef int32_t MetadataId;

static inline MetadataId metadata_id(const void *pointer) {
    return (MetadataId)((uintptr_t)pointer - HEAP_BASE);
}

/* `id` is not 0. */
static inline void *metadata_at(MetadataId id) {
    return (void *)(HEAP_BASE + (uintptr_t)(intptr_t)id);
}

/* What an app image adds: see libcore/app_image/app_image.h. Its metadata lies near the end of the metadata's range. */
#define APP_ODEX_BASE (JDK_MODULES_BASE - 4 * GIB)
#define APP_METADATA_BASE (HEAP_BASE - 384 * MIB)
#define APP_METADATA_RESERVED_BYTES (256 * MIB)

/* See runtime/thread_stacks.h. */
#define THREAD_STACKS_RESERVED_BYTES (64 * MIB)
#define THREAD_STACKS_BASE (APP_ODEX_BASE - THREAD_STACKS_RESERVED_BYTES)
