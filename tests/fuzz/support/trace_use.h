/* Reads what an app has written in its trace log, as roe-trace does. */
#pragma once

#include "base/buffer.h"

/* `written` is a TraceHeader and the records after it. */
void trace_use(Bytes written, bool is_cold);
/* Appends such bytes, with a record of each kind. */
void trace_append_sample(Buffer *written);
