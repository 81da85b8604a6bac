/* What both the writer of an HPROF file and `roe heapdump`, which relays one, know of it. */
#pragma once

#define HPROF_MAGIC "JAVA PROFILE 1.0.2"

enum {
    HPROF_FILE_HEADER_BYTES = sizeof HPROF_MAGIC + 4 + 8,
    HPROF_RECORD_HEADER_BYTES = 1 + 4 + 4,
    HPROF_SEGMENT = 0x1c,
    HPROF_END = 0x2c,
};
