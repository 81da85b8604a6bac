#include "zygote/limits/census.h"

#include "base/file.h"
#include "zygote/event_loop.h"

#include <dirent.h>
#include <unistd.h>

enum { REST_PER_COST = 10, SHORTEST_REST_US = 2000, LONGEST_REST_US = 1000 * 1000 };

static long newest_pid(void) {
    SCOPED_BUFFER(text);
    Error absent;
    const char *last = file_read("/proc/loadavg", &text, &absent) ? strrchr(buffer_text(&text), ' ') : NULL;
    return last ? strtol(last, NULL, 10) : 0;
}

static bool is_outdated(const Census *census) {
    int64_t age_us = event_loop_now_us() - census->taken_us;
    if (age_us < MAX(census->cost_us * REST_PER_COST, SHORTEST_REST_US)) return false;
    return age_us > LONGEST_REST_US || newest_pid() != census->newest_pid;
}

static void take(Census *census) {
    DIR *processes = opendir("/proc");
    if (!processes) return;
    int64_t start_us = event_loop_thread_cpu_us();
    census->newest_pid = newest_pid();
    census->entries.count = 0;
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10), session = pid ? getsid(pid) : 0;
        if (session > 0 && session != pid) VECTOR_PUSH(&census->entries, (CensusEntry){pid, session});
    }
    closedir(processes);
    census->taken_us = event_loop_now_us();
    census->cost_us = event_loop_thread_cpu_us() - start_us;
}

void census_list(Census *census, pid_t session, bool must_be_fresh, Pids *members) {
    if (must_be_fresh || is_outdated(census)) take(census);
    VECTOR_FOR_EACH (entry, &census->entries) {
        if (entry->session == session && getsid(entry->pid) == session) VECTOR_PUSH(members, entry->pid);
    }
}
