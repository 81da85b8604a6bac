#include "launcher/terminal_readers.h"

#include "base/texts.h"
#include "launcher/short_text.h"
#include "launcher/x86_64/system_call.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

enum { MAXIMUM_DEPTH = 8, MAXIMUM_THREADS = 1024 };

/* A blocked reader holds the line discipline's read lock. A read of no bytes only tries that lock. */
bool terminal_has_reader(int slave) {
    return SYSTEM_CALL(read, slave, &(char){0}, 0) == -EAGAIN;
}

typedef struct {
    char text[512];
} Excerpt;

static Excerpt *read_excerpt(long folder, const char *name, Excerpt *excerpt) {
    long file = SYSTEM_CALL(openat, folder, name, O_RDONLY | O_CLOEXEC);
    long length = SYSTEM_CALL(read, file, excerpt->text, sizeof excerpt->text - 1);
    excerpt->text[MAX(length, 0)] = 0;
    SYSTEM_CALL(close, file);
    return excerpt;
}

static bool is_polling_with_terminal(long thread) {
    char input[sizeof "/dev/pts/"] = "";
    SYSTEM_CALL(readlinkat, thread, "fd/0", input, sizeof input - 1);
    if (!text_after(input, "/dev/pts/")) return false;
    Excerpt function; /* of the kernel, in which the thread sleeps */
    for (const char *rest = read_excerpt(thread, "wchan", &function)->text; *rest; rest++) {
        if (text_after(rest, "poll") || text_after(rest, "select")) return true;
    }
    return false;
}

static bool search_process(uint64_t pid, int depth, int *threads_left);

/* The app's own threads do not count: Java polls sockets, and cannot poll a terminal. */
static bool search_thread(long thread, int depth, int *threads_left) {
    if (depth > 0 && is_polling_with_terminal(thread)) return true;
    Excerpt children;
    uint64_t child = 0;
    for (const char *next = read_excerpt(thread, "children", &children)->text; *next; next++) {
        if (*next == ' ' && depth < MAXIMUM_DEPTH && search_process(child, depth + 1, threads_left)) return true;
        child = *next == ' ' ? 0 : child * 10 + (uint64_t)(*next - '0');
    }
    return false;
}

static bool search_process(uint64_t pid, int depth, int *threads_left) {
    ShortText path;
    short_text_set(&path, "/proc/");
    short_text_add_number(&path, pid, 10);
    short_text_add(&path, "/task");
    long threads = SYSTEM_CALL(open, path.text, O_RDONLY | O_CLOEXEC);
    bool is_found = false;
    struct dirent64 entry = {0};
    /* Several entries may fit, so each turn goes back to the end of the first. */
    while (!is_found && *threads_left > 0 && SYSTEM_CALL(getdents64, threads, &entry, sizeof entry) > 0) {
        SYSTEM_CALL(lseek, threads, entry.d_off, SEEK_SET);
        if (entry.d_name[0] == '.') continue;
        --*threads_left;
        long thread = SYSTEM_CALL(openat, threads, entry.d_name, O_PATH | O_CLOEXEC);
        is_found = search_thread(thread, depth, threads_left);
        SYSTEM_CALL(close, thread);
    }
    SYSTEM_CALL(close, threads);
    return is_found;
}

bool terminal_has_polling_program(int app) {
    return app > 0 && search_process((uint64_t)app, 0, &(int){MAXIMUM_THREADS});
}
