#include "zygote/template/library_data.h"

#include "base/file.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* A larger segment is mostly zeros that have never been touched, and copying it would make them real. */
#define SEGMENT_LIMIT_BYTES (64 * KIB)

typedef struct {
    uintptr_t start, read_only_end, end;
} Segment;

typedef VECTOR(Segment) Segments;

/* Every launch writes the variables of the program, the loader and libc, and so does this very code. */
static int note_library(struct dl_phdr_info *library, size_t size_bytes, void *context) {
    (void)size_bytes;
    Segment segment = {0};
    size_t writable_count = 0;
    for (const ElfW(Phdr) *header = library->dlpi_phdr; header < library->dlpi_phdr + library->dlpi_phnum; header++) {
        uintptr_t start = library->dlpi_addr + header->p_vaddr, end = start + header->p_memsz;
        if (header->p_type == PT_GNU_RELRO) segment.read_only_end = align_down(end, PAGE_BYTES);
        if (header->p_type != PT_LOAD || !(header->p_flags & PF_W)) continue;
        segment.start = align_down(start, PAGE_BYTES);
        segment.end = align_up(end, PAGE_BYTES);
        writable_count++;
    }
    bool is_libc = (uintptr_t)stdout >= segment.start && (uintptr_t)stdout < segment.end;
    if (writable_count == 1 && *library->dlpi_name && library->dlpi_addr != getauxval(AT_BASE) && !is_libc &&
        segment.end - segment.start <= SEGMENT_LIMIT_BYTES) {
        VECTOR_PUSH((Segments *)context, segment);
    }
    return 0;
}

static bool copy_to(int file, const Segments *segments) {
    VECTOR_FOR_EACH (segment, segments) {
        if (!file_write_all(file, (const void *)segment->start, segment->end - segment->start)) return false;
    }
    return fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) == 0;
}

static void map_from(int file, const Segments *segments) {
    size_t offset_bytes = 0;
    VECTOR_FOR_EACH (segment, segments) {
        void *start = (void *)segment->start;
        size_t size_bytes = segment->end - segment->start;
        CHECK(mmap(start, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, (off_t)offset_bytes) ==
              start);
        if (segment->read_only_end > segment->start)
            CHECK(mprotect(start, segment->read_only_end - segment->start, PROT_READ) == 0);
        offset_bytes += size_bytes;
    }
}

void library_data_freeze(void) {
    Segments segments = {0};
    dl_iterate_phdr(note_library, &segments);
    AUTO_CLOSE int file = memfd_create("roe-library-data", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file >= 0 && copy_to(file, &segments)) map_from(file, &segments);
    VECTOR_FREE(&segments);
}
