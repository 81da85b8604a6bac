/* Heap dumps, in the HPROF 1.0.2 that HotSpot writes. All of these may collect. */
#pragma once

#include "runtime/thread.h"

/* Collects, and then writes what is left, with the world stopped. It allocates no object, and `self` needs no peer.
 * Returns the size of the dump, or 0 with errno set. */
MUST_CHECK uint64_t heap_dump_write(Thread *self, int descriptor);

/* -XX:+HeapDumpOnOutOfMemoryError. Only the first call does anything. */
void heap_dump_on_exhaustion(Thread *self);
/* Writes a dump for each `roe heapdump` that is waiting for one. */
void heap_dump_serve_requests(Thread *self);
