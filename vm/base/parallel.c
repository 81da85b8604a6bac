#include "base/parallel.h"

#include "base/macros.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_THREADS = 16 };

typedef struct {
    ParallelWork *work;
    void *context;
    size_t count;
    atomic_size_t next;
} Loop;

static void *take_work(void *argument) {
    Loop *loop = argument;
    for (size_t index; (index = loop->next++) < loop->count;) loop->work(loop->context, index);
    return NULL;
}

void parallel_for(size_t count, ParallelWork *work, void *context) {
    Loop loop = {.work = work, .context = context, .count = count};
    cpu_set_t cores;
    size_t wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN(CPU_COUNT(&cores), MOST_THREADS) : 1;
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < MIN(wanted, count) && pthread_create(&threads[started], NULL, take_work, &loop) == 0)
        started++;
    take_work(&loop);
    while (started > 0) pthread_join(threads[--started], NULL);
}
