#include "launcher/cold_trace.h"

#include "base/file.h"
#include "base/paths.h"
#include "base/trace_log.h"
#include "launcher/trace_link.h"

#include <fcntl.h>
#include <unistd.h>

static SPARSE TraceLink writer;

static bool start_writer(Texts arguments, Arena *arena, Error *error) {
    const char *private_folder = paths_private_folder(arena, error);
    if (!private_folder) return false;
    AUTO_CLOSE int directory = open(".", O_PATH | O_CLOEXEC);
    int errors = fcntl(STDERR_FILENO, F_GETFD) >= 0 ? STDERR_FILENO : directory;
    RunRequest request = {.arguments = arguments, .descriptors = {errors, errors, errors, directory}};
    if (!trace_link_open(&writer, private_folder, &request, true)) return error_set(error, "%s", writer.answer.failure);
    return request.trace || error_set(error, "--trace and --timing go among the options of one launch");
}

bool cold_trace_begin(Texts arguments, Arena *arena, Error *error) {
    if (!start_writer(arguments, arena, error)) return false;
    AUTO_CLOSE int log = trace_log_new(error);
    if (log < 0 || !trace_log_attach(log, error)) return false;
    writer.note.is_cold = true;
    trace_log->timeline.marks[PHASE_START] = writer.note.timeline.marks[PHASE_CLIENT];
    trace_link_tell(&writer, log);
    trace_phase(PHASE_BOOT);
    return true;
}

void cold_trace_end(int status) {
    if (!trace_is_on()) return;
    trace_link_mark(&writer, PHASE_END);
    trace_link_finish_unanswered(&writer, status ? VERDICT_EXIT : VERDICT_OK, status & UINT8_MAX);
    if (!*writer.answer.failure) return;
    report("%s", writer.answer.failure);
    _exit(EXIT_ROE_FAILED);
}
