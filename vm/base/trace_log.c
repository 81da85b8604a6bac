#include "base/trace_log.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { THREAD_NAME_BYTES = 16 };

TraceHeader *trace_log;
static size_t room_bytes;
static __thread uint32_t thread_number;

int trace_log_new(Error *error) {
    struct rlimit limit = {.rlim_cur = TRACE_LOG_BYTES};
    getrlimit(RLIMIT_FSIZE, &limit);
    off_t size_bytes = (off_t)align_down(MIN(limit.rlim_cur, TRACE_LOG_BYTES), PAGE_BYTES);
    int log = memfd_create("roe-trace", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (log >= 0 && ftruncate(log, size_bytes) == 0 && fcntl(log, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) == 0) {
        return log;
    }
    error_set_errno(error, "cannot make the trace's log");
    if (log >= 0) close(log);
    return -1;
}

bool trace_log_attach(int descriptor, Error *error) {
    off_t size_bytes = lseek(descriptor, 0, SEEK_END) - TRACE_APP_OFFSET;
    if (size_bytes <= 0) return error_set(error, "the limit on a file's size leaves no room for the trace's log");
    void *log = mmap(NULL, (size_t)size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, TRACE_APP_OFFSET);
    if (log == MAP_FAILED) return error_set_errno(error, "cannot map the trace's log");
    room_bytes = (size_t)size_bytes - sizeof *trace_log;
    trace_log = log;
    return true;
}

int64_t trace_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

PhaseMark phase_mark_now(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (PhaseMark){trace_now_ns(), usage.ru_minflt + usage.ru_majflt};
}

static TraceRecord *append(const TraceRecord *given, uint32_t thread, const char *name) {
    size_t name_bytes = strnlen(name, UINT16_MAX - 1) + 1;
    size_t size_bytes = align_up(sizeof *given + name_bytes, TRACE_ALIGNMENT);
    uint64_t offset = __atomic_fetch_add(&trace_log->claimed_bytes, size_bytes, __ATOMIC_RELAXED);
    if (offset > room_bytes || room_bytes - offset < size_bytes) {
        __atomic_fetch_add(&trace_log->dropped_count, 1, __ATOMIC_RELAXED);
        return NULL;
    }
    TraceRecord *record = (TraceRecord *)((uint8_t *)(trace_log + 1) + offset);
    record->name_bytes = (uint16_t)name_bytes;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    record->flags = given->flags;
    record->thread = thread;
    record->detail = given->detail;
    record->start_ns = given->start_ns;
    record->end_ns = given->end_ns;
    memcpy(record->name, name, name_bytes - 1);
    __atomic_store_n(&record->kind, given->kind, __ATOMIC_RELEASE);
    return record;
}

bool trace_knows_thread(void) {
    return thread_number;
}

void trace_name_thread(const char *name) {
    static uint32_t thread_count;
    char native_name[THREAD_NAME_BYTES] = "";
    if (!name) prctl(PR_GET_NAME, native_name);
    thread_number = __atomic_add_fetch(&thread_count, 1, __ATOMIC_RELAXED);
    append(&(TraceRecord){.kind = TRACE_THREAD}, thread_number, name ?: native_name);
}

TraceRecord *trace_add(const TraceRecord *record, const char *name) {
    return append(record, record->kind == TRACE_COLLECTION ? 0 : thread_number, name);
}
