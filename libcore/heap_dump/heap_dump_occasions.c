/* The three occasions for a heap dump: an exhausted heap, `roe heapdump`, and HotSpotDiagnosticMXBean. */
#include "base/file.h"
#include "base/heap_dump_place.h"
#include "libcore/heap_dump/heap_dump.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/process.h"
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/natives.h"
#include "runtime/string.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* The words are HotSpot's, which scripts look for. */
static void dump_and_tell(Thread *self) {
    SCOPED_ARENA(arena);
    HeapDumpPlace place = heap_dump_place_of(process_options()->heap_dump_path, &arena);
    const char *path = arena_format(&arena, "%s%s", place.folder, heap_dump_place_name(&place, getpid(), &arena));
    dprintf(STDOUT_FILENO, "java.lang.OutOfMemoryError: Java heap space\nDumping heap to %s ...\n", path);
    int64_t start_ns = clock_read_ns(CLOCK_MONOTONIC);
    int (*ask_for_file)(void) = process_request()->create_heap_dump_file;
    AUTO_CLOSE int file = ask_for_file ? ask_for_file() : heap_dump_file_create(AT_FDCWD, path);
    if (file < 0) {
        dprintf(STDOUT_FILENO, "Unable to create %s: %m\n", path);
        return;
    }
    uint64_t size_bytes = heap_dump_write(self, file);
    if (size_bytes) {
        dprintf(STDOUT_FILENO, "Heap dump file created [%lu bytes in %.3f secs]\n", size_bytes,
                (double)(clock_read_ns(CLOCK_MONOTONIC) - start_ns) / NS_PER_SECOND);
    } else {
        dprintf(STDOUT_FILENO, "Dump file is incomplete: %m\n");
    }
}

/* Other threads that run out meanwhile wait, since their errors could end the process. */
void heap_dump_on_exhaustion(Thread *self) {
    static uint32_t has_begun, has_ended;
    if (!__atomic_exchange_n(&has_begun, true, __ATOMIC_SEQ_CST)) {
        dump_and_tell(self);
        futex_announce(&has_ended);
    }
    while (!__atomic_load_n(&has_ended, __ATOMIC_SEQ_CST)) thread_wait_on(self, &has_ended, 0, FOREVER);
}

void heap_dump_serve_requests(Thread *self) {
    int (*take_request)(void) = process_request()->take_heap_dump_request;
    for (int pipe; take_request && (pipe = take_request()) >= 0; close(pipe)) {
        uint64_t size_bytes = heap_dump_write(self, pipe);
        (void)size_bytes; /* the reader sees for itself that a dump is not whole */
    }
}

/* (String path, boolean onlyLive) */
NATIVE(dump_heap) {
    SCOPED_ARENA(arena);
    if (!argument_object(arguments, 1)) {
        throw_null_pointer(self);
        return NO_VALUE;
    }
    AUTO_CLOSE int file = heap_dump_file_create(AT_FDCWD, string_to_utf8(&arena, argument_object(arguments, 1)));
    if (file < 0 || !heap_dump_write(self, file)) throw_named(self, "Ljava/io/IOException;", strerror(errno));
    return NO_VALUE;
}

NATIVE_METHODS(heap_dump_natives) = {
    {"com/sun/management/internal/HotSpotDiagnostic", "dumpHeap0", NULL, dump_heap},
};
