/* The judge is a fork of the caller. It forks a scout, which preloads one candidate after another until one has a
 * fault. The judge then preloads those that passed, and sends the next scout on from there. */
#include "libcore/preload/preload_trial.h"

#include "dex/descriptor.h"
#include "libcore/preload/preload_audit.h"
#include "libcore/preload/preload_list.h"
#include "libcore/preload/preload_loading.h"
#include "libcore/preload/preload_reset.h"
#include "runtime/dex_unit.h"
#include "runtime/exception.h"
#include "runtime/vm.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAULT_BYTES = 512, SECONDS_PER_CLASS = 60 };

/* Shared by all these processes. */
typedef struct {
    size_t current;
    char faults[][FAULT_BYTES];
} Verdicts;

static struct {
    const Candidates *candidates;
    Verdicts *verdicts;
    Arena arena;
    VECTOR(StaticFieldSlot *) stream_slots;
    HashTable seen_units;
} trial;

static NO_RETURN void on_fault(const char *who, const char *deed) {
    size_t current = trial.verdicts->current;
    char *fault = trial.verdicts->faults[current];
    if (text_equals(who, descriptor_to_class_name(&trial.arena, trial.candidates->items[current].descriptor))) {
        snprintf(fault, FAULT_BYTES, "it %s", deed);
    } else {
        snprintf(fault, FAULT_BYTES, strchr(who, ' ') ? "%s %s" : "it initialises %s, which %s", who, deed);
    }
    fault[strcspn(fault, "\r\n")] = 0;
    _exit(EXIT_FAILURE);
}

/* The standard streams. A launch or an app may replace them, and a class that has copied one would keep the old. No
 * call shows that, but the code that reads a static field first fills its slot. */

static bool is_stream(const DexFile *dex, uint32_t field_index) {
    const char *name = dex_field_name(dex, field_index);
    return text_equals(dex_field_class_descriptor(dex, field_index), "Ljava/lang/System;") &&
           (text_equals(name, "in") || text_equals(name, "out") || text_equals(name, "err"));
}

static bool is_same_unit(const void *entry, const void *key) {
    return entry == key;
}

/* Empties the slots, and returns whether any was filled. */
static bool take_stream_reads(void) {
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        DexUnit *unit = VM->boot_units[number];
        if (!unit || hash_table_find(&trial.seen_units, number, is_same_unit, unit)) continue;
        hash_table_add(&trial.seen_units, &trial.arena, number, unit);
        for (uint32_t i = 0; i < unit->dex.field_count; i++) {
            if (is_stream(&unit->dex, i)) VECTOR_PUSH_IN(&trial.arena, &trial.stream_slots, &unit->static_fields[i]);
        }
    }
    bool was_read = false;
    VECTOR_FOR_EACH (slot, &trial.stream_slots) {
        was_read |= (*slot)->holder != 0;
        **slot = (StaticFieldSlot){0};
    }
    return was_read;
}

/* Trying */

static void try_range(Thread *self, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        const Candidate *candidate = &trial.candidates->items[i];
        trial.verdicts->current = i;
        alarm(SECONDS_PER_CLASS);
        if (candidate->initializes) preload_audit_judge_class(candidate->descriptor);
        Error thrown;
        if (!preload_class(self, candidate->descriptor, candidate->initializes) && !exception_to_error(self, &thrown))
            on_fault(LOADING_FAULT " throws", thrown.message);
        preload_audit_find_leftovers();
        if (take_stream_reads()) on_fault("its initialiser", "uses a standard stream, which an app may replace");
    }
    alarm(0);
}

/* Returns the wait status, or -1. */
static int await(pid_t pid) {
    int status;
    return pid > 0 && TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid ? status : -1;
}

static NO_RETURN void judge(Thread *self, const Texts *reset) {
    size_t count = trial.candidates->count;
    preload_reset(reset);
    preload_audit_begin_trial(self, on_fault);
    take_stream_reads();
    for (size_t start = 0;;) {
        pid_t scout = fork();
        if (scout == 0) {
            try_range(self, start, count);
            _exit(EXIT_SUCCESS);
        }
        int status = await(scout);
        if (status <= 0) _exit(status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
        size_t stop = trial.verdicts->current;
        char *fault = trial.verdicts->faults[stop];
        bool has_hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
        if (!*fault) snprintf(fault, FAULT_BYTES, has_hung ? "its initialiser does not end" : "it ends the process");
        try_range(self, start, stop);
        start = stop + 1;
    }
}

bool preload_trial(Thread *self, Candidates *candidates, const Texts *reset, Arena *arena, Error *error) {
    if (!candidates->count) return true;
    size_t size_bytes = sizeof(Verdicts) + candidates->count * FAULT_BYTES;
    Verdicts *verdicts = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (verdicts == MAP_FAILED) return error_set_errno(error, "cannot try the classes");
    trial.candidates = candidates;
    trial.verdicts = verdicts;
    signal(SIGCHLD, SIG_DFL);
    pid_t pid = fork();
    if (pid == 0) judge(self, reset);
    bool is_done =
        await(pid) == 0 ||
        error_set(error, "the trial of the classes broke off: %s",
                  *verdicts->faults[verdicts->current] ? verdicts->faults[verdicts->current] : "its process failed");
    for (size_t i = 0; i < candidates->count; i++) {
        if (*verdicts->faults[i]) candidates->items[i].fault = arena_format(arena, "%s", verdicts->faults[i]);
    }
    munmap(verdicts, size_bytes);
    return is_done;
}
