#include "zygote/sandbox/job_process.h"

#include "base/file.h"
#include "zygote/sandbox/pure_job.h"
#include "zygote/sandbox/sandbox.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static NO_RETURN void run_child(JobWork *work, const void *context, int output) {
    Error error;
    bool is_ready = dup2(output, STDOUT_FILENO) >= 0 && setenv("LC_ALL", "C.UTF-8", true) == 0;
    if (is_ready ? work(context, &error) : error_set_errno(&error, "cannot start a cache job")) _exit(EXIT_SUCCESS);
    report("%s", error.message);
    _exit(EXIT_FAILURE);
}

bool job_process_run(JobWork *work, const void *context, const char *subject, Bytes *output, Error *error) {
    AUTO_CLOSE int descriptor = memfd_create("output", MFD_CLOEXEC);
    pid_t child = descriptor < 0 ? -1 : fork();
    if (child < 0) return error_set_errno(error, "cannot start a cache job");
    if (child == 0) run_child(work, context, descriptor);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || status != 0) {
        return error_set(error, "the cache job for %s failed, with wait status %d", subject, status);
    }
    return file_map_descriptor(descriptor, "the job's output", output, error);
}

bool job_process_confine(const Store *store, const JobLimits *limits, Error *error) {
    if (!job_limit(limits->cpu_seconds, limits->is_patient, error)) return false;
    ZygoteSetup setup = {.jdk = store->java_home, .folders = {store->cache, store->cache, store->cache}};
    return !limits->is_confined || sandbox_confine_job(&setup, &limits->readable, error);
}
