/* Making real the objects whose allocation compiled code left out, for a frame that deoptimises. */
#pragma once

#include "runtime/code/compiled_frame.h"

uint32_t virtual_objects_count(const Site *site);
/* Fills `objects` with new handles to them, with their fields and locks as the site has them. The frame is still on the
 * stack. May collect. */
void virtual_objects_make(Thread *self, const CompiledFrame *frame, Handle *objects);

static inline Value virtual_objects_read(const CompiledFrame *frame, const Handle *objects, SiteValue value) {
    return value.kind == SITE_VALUE_VIRTUAL ? value_object(handle_get(objects[value.number]))
                                            : compiled_frame_read(frame, value);
}
