#include "launcher/quick_report.h"

#include "base/app_files.h"
#include "base/file.h"
#include "launcher/report_line.h"
#include "launcher/x86_64/system_call.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/socket.h>

/* How many words the option has, if that is the one which starts here; otherwise 0. */
static size_t count_words(char **words, const char *option) {
    const char *rest = text_after(*words, option);
    return !rest ? 0 : *rest == '=' ? 1 : !*rest && words[1] ? 2 : 0;
}

/* The options that usually come before --report. None of them names the app. */
static size_t count_words_of_usual_option(char **words) {
    static const char *const with_value[] = {
        "--cpu-limit",  "--time-limit",  "--memory-limit", "--output-limit", "--disk-limit", "--thread-limit",
        "--allow-read", "--allow-write", "--allow-env",    "--class-path",   "-classpath",   "-cp",
    };
    static const char *const without_value[] = {"--allow-net", "--allow-exec", "--allow-all", "-D", "-X", "-ea"};
    for (size_t i = 0; i < COUNT_OF(with_value); i++) {
        size_t count = count_words(words, with_value[i]);
        if (count) return count;
    }
    for (size_t i = 0; i < COUNT_OF(without_value); i++) {
        if (text_after(*words, without_value[i])) return 1;
    }
    return 0;
}

size_t quick_report_take_option(char **words, const char **path) {
    char **option = words;
    for (size_t step = 1; step && *option; option += step) step = count_words_of_usual_option(option);
    size_t count = *option ? count_words(option, "--report") : 0;
    if (!count) return 0;
    for (char **later = option + count; *later; later++) {
        if (text_after(*later, "--report")) return 0;
    }
    *path = count == 2 ? option[1] : text_after(*option, "--report=");
    for (size_t moved = 0; moved < count; moved++) {
        char *last = option[count - 1];
        for (char **word = option + count - 1; word > words; word--) *word = word[-1];
        *words = last;
    }
    return count;
}

/* Something may have taken the place of the regular file that was there a moment ago. */
static int open_regular(const char *path, uint64_t flags, struct stat *status) {
    struct open_how how = {.flags = O_RDWR | O_NONBLOCK | O_NOCTTY | flags,
                           .mode = flags & O_CREAT ? DEFFILEMODE : 0,
                           .resolve = RESOLVE_NO_SYMLINKS};
    long file = SYSTEM_CALL(openat2, AT_FDCWD, path, &how, sizeof how);
    if (file < 0 || (SYSTEM_CALL(fstat, file, status) == 0 && S_ISREG(status->st_mode))) return (int)file;
    SYSTEM_CALL(close, file);
    return -1;
}

/* Only roe-command can tell whether a file that holds something else is one of the launch's inputs. */
static bool empty_earlier_report(int file, const struct stat *status) {
    char first = 0;
    return !status->st_size ||
           (SYSTEM_CALL(pread64, file, &first, 1, 0) == 1 && first == '{' && SYSTEM_CALL(ftruncate, file, 0) == 0);
}

bool quick_report_open(QuickReport *report, const char *path) {
    if (app_file_kind(path) != JAVA_APP_MAIN_CLASS) return false;
    ShortText *whole = &report->path;
    short_text_set(whole, "");
    if (*path != '/') {
        long size_bytes = SYSTEM_CALL(getcwd, whole->text, sizeof whole->text);
        if (size_bytes <= 0 || *whole->text != '/') return false;
        whole->length = (size_t)size_bytes - 1;
        short_text_add(whole, "/");
    }
    short_text_add(whole, path);
    /* The reader of a FIFO would notice even an open. */
    report->status.st_mode = S_IFREG;
    long failure = SYSTEM_CALL(lstat, whole->text, &report->status);
    if (whole->is_cut || (failure && failure != -ENOENT) || !S_ISREG(report->status.st_mode)) return false;
    report->descriptor = open_regular(whole->text, O_CREAT, &report->status);
    if (report->descriptor < 0) return false;
    if (empty_earlier_report(report->descriptor, &report->status)) return true;
    SYSTEM_CALL(close, report->descriptor);
    return false;
}

static bool needs_no_escape(const char *text) {
    for (; *text; text++) {
        if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\') return false;
    }
    return true;
}

static bool is_as_it_was(const struct stat *now, const struct stat *before) {
    return file_is_same(now, before) && now->st_mode == before->st_mode && !now->st_size;
}

bool quick_report_write(QuickReport *report, const Reply *reply) {
    ShortText line;
    report_line_begin(&line, &reply->result);
    if (*reply->message) {
        short_text_add(&line, ", \"message\": \"");
        short_text_add(&line, reply->message);
        short_text_add(&line, "\"");
    }
    short_text_add(&line, "}\n");
    if (line.is_cut || !needs_no_escape(reply->message)) return false;

    struct stat now = report->status;
    int file = open_regular(report->path.text, 0, &now);
    if (file < 0) return false;
    if (!is_as_it_was(&now, &report->status)) {
        SYSTEM_CALL(close, file);
        return false;
    }
    /* Closed first, since ext4 starts a write to the disk when it closes a file that was emptied and then filled. */
    SYSTEM_CALL(close, report->descriptor);
    report->descriptor = file;
    return SYSTEM_CALL(pwrite64, file, line.text, line.length, 0) == (long)line.length;
}

void quick_report_hand_over(const QuickReport *report, const Reply *reply, const char *path, const char *program) {
    int ends[2] = {-1, -1};
    ShortText number;
    /* Not a file, whose size a limit could bound. */
    if (SYSTEM_CALL(socketpair, AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) return;
    SYSTEM_CALL(write, ends[1], report, sizeof *report);
    SYSTEM_CALL(write, ends[1], reply, sizeof *reply);
    SYSTEM_CALL(close, ends[1]);
    short_text_set(&number, "");
    short_text_add_number(&number, (uint64_t)ends[0], 10);
    const char *arguments[] = {"roe", QUICK_REPORT_COMMAND, path, number.text, NULL};
    SYSTEM_CALL(execve, program, arguments, &arguments[COUNT_OF(arguments) - 1]);
}
