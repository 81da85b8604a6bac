/* The message that HotSpot gives a NullPointerException, worked out from the class file when it is asked for. */
#pragma once

#include "base/buffer.h"
#include "dex/dex_file.h"

/* The instruction that has met null. */
typedef struct {
    const DexFile *dex;
    uint32_t method_index;
    const DexCode *code;
    uint32_t pc_units;
} NullSite;

/* Whether the instruction uses an object at all. A constructor's call counts as not: the program made the exception. */
bool null_site_has_message(const NullSite *site);
/* For such a site: appends what could not be done, and what was null. If `class_file` is empty, or is not what the code
 * was translated from, only a named variable can be blamed. */
void null_site_describe(const NullSite *site, Bytes class_file, Buffer *message);
