#include "zygote/limits/oom_score.h"

#include "base/file.h"

#include <fcntl.h>

void oom_score_raise(void) {
    static const char highest[] = "1000";
    AUTO_CLOSE int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    bool is_raised = file_write_all(score, highest, strlen(highest)); /* not where /proc is read-only */
    (void)is_raised;
}
