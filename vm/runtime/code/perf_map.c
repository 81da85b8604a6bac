#include "runtime/code/perf_map.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/texts.h"
#include "runtime/code/space.h"
#include "runtime/loader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

static int descriptor = -1;
static bool writes_as_it_goes;

static void append_line(const Code *code, void *text) {
    SCOPED_ARENA(arena);
    const char *kind = code->is_ahead_of_time ? " [aot]" : code->osr_pc_units != NO_OSR_PC ? " [osr]" : "";
    char *name = method_full_name(&arena, code_method(code));
    text_replace_all(name, '\n', ' ');
    buffer_format(text, "0x%016" PRIxPTR " 0x%016x %s%s\n", (uintptr_t)code_entry(code), code->size_bytes, name, kind);
}

static void write_lines(const Buffer *text) {
    if (file_write_all(descriptor, text->items, text->count)) return;
    report("cannot write the map for perf: %s", strerror(errno));
    close(descriptor);
    descriptor = -1;
}

static void write_all_code(void) {
    RUNTIME_LOCK_SCOPE();
    SCOPED_BUFFER(text);
    code_space_for_each(append_line, &text);
    write_lines(&text);
}

void perf_map_start(bool as_it_goes) {
    AUTO_FREE char *path = memory_format("/tmp/perf-%d.map", getpid());
    unlink(path); /* an earlier process had this number */
    descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (descriptor < 0) {
        report("cannot write %s: %s", path, strerror(errno));
        return;
    }
    code_space_detach_from_files();
    writes_as_it_goes = as_it_goes;
    if (as_it_goes) write_all_code();
}

void perf_map_finish(void) {
    if (descriptor >= 0 && !writes_as_it_goes) write_all_code();
}

void perf_map_note(const Code *code) {
    if (descriptor < 0 || !writes_as_it_goes) return;
    SCOPED_BUFFER(text);
    append_line(code, &text);
    write_lines(&text);
}
