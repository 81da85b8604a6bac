/* Profiles as bytes, for compiling ahead of time in another process. Classes and methods are named by text, so the
 * bytes outlive an image. They come from an untrusted app: reading is safe and bounded for any of them. */
#pragma once

#include "base/buffer.h"
#include "runtime/class.h"

/* Once this run has done real work, each method that it interprets is noted. Until then this costs nothing. */
void profile_start_recording(void);
/* How many of those have no ahead-of-time code, but could have. The caller holds the runtime lock. */
uint32_t profile_count_uncompiled(void);
/* About how many methods this run interpreted for long, or found wrongly compiled, for want of ahead-of-time code. */
uint32_t profile_novelty(void);
/* Whether ahead-of-time code has failed in a way that compiling it with this profile would mend. Code that met an
 * unresolved entry is mended only if the next image `links_more`. */
bool profile_has_lesson(bool links_more);
/* Appends all that this process knows. Any thread may call it, with or without a Thread. */
void profile_write(Buffer *bytes);

/* Adds to this process's profiles. A class is looked for in `loader`, which may be the boot loader's, and then in its
 * parents. None is loaded: one that is not there is skipped. Returns false if the bytes are damaged, having kept what
 * came before the damage. Never collects. */
bool profile_read(Thread *self, Loader *loader, Bytes bytes);

typedef struct {
    Method **methods;
    uint32_t count;
} ProfiledMethods;

/* The methods that are known to have run, the hottest first. */
ProfiledMethods profile_list_methods(Arena *arena);

/* If set, the compiler's thread calls it, outside the VM, whenever it has run out of work. */
extern void (*profile_on_idle)(void);
