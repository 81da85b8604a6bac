#include "libcore/system/signals.h"

#include "base/texts.h"
#include "libcore/system/mapping_faults.h"
#include "libcore/system/process.h"
#include "libcore/system/signal_dispatcher.h"
#include "runtime/natives.h"
#include "runtime/string.h"

/* How Signal.handle0 names a handler. Any other value is a C function. */
enum { HANDLER_REFUSED = -1, HANDLER_DEFAULT = 0, HANDLER_IGNORE = 1, HANDLER_JAVA = 2 };

static bool is_installed;
/* Every boot has Terminator register these three, so an image need not say so. */
static int64_t recorded_handlers[NSIG] = {[SIGHUP] = HANDLER_JAVA, [SIGINT] = HANDLER_JAVA, [SIGTERM] = HANDLER_JAVA};

static bool asks_for_shutdown(int number) {
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

/* Returns the handler that was there. */
static int64_t install(int number, int64_t handler) {
    struct sigaction action = {.sa_handler = (sighandler_t)handler, .sa_flags = SA_RESTART}, old;
    if (handler == HANDLER_JAVA) {
        action.sa_sigaction = signal_dispatcher_post;
        action.sa_flags |= SA_SIGINFO | SA_NODEFER;
    }
    if (sigaction(number, &action, &old) != 0) return HANDLER_REFUSED;
    /* Under nohup, say, the signal stays ignored. */
    if (old.sa_handler == SIG_IGN && asks_for_shutdown(number)) sigaction(number, &old, NULL);
    return old.sa_sigaction == signal_dispatcher_post ? HANDLER_JAVA : (int64_t)old.sa_handler;
}

/* The programs that an app starts would inherit SIG_IGN. */
static void survive(__attribute__((unused)) int number) {}

/* A program that embeds the VM keeps its own handler. */
static void install_unless_handled(int number) {
    struct sigaction action = {.sa_handler = survive, .sa_flags = SA_RESTART}, old;
    if (sigaction(number, &action, &old) == 0 && old.sa_handler != SIG_DFL && old.sa_handler != SIG_IGN) {
        sigaction(number, &old, NULL);
    }
}

static bool is_left_alone(int number) {
    return process_options()->reduces_signals && (asks_for_shutdown(number) || number == SIGQUIT);
}

void signals_install(void) {
    if (is_installed) return;
    is_installed = true;
    install_unless_handled(SIGPIPE);
    install_unless_handled(SIGXFSZ);
    mapping_faults_catch();
    if (!is_left_alone(SIGQUIT)) install(SIGQUIT, HANDLER_JAVA);
    for (int number = 1; number < NSIG; number++) {
        if (recorded_handlers[number] != HANDLER_DEFAULT && !is_left_alone(number))
            install(number, recorded_handlers[number]);
    }
}

NATIVE(handle_signal) {
    int number = argument_int(arguments, 0);
    int64_t handler = argument_long(arguments, 1);
    if (number <= 0 || number >= NSIG || number == SIGFPE || number == SIGILL || number == SIGSEGV ||
        number == SIGQUIT || is_left_alone(number)) {
        return value_long(HANDLER_REFUSED);
    }
    if (is_installed) return value_long(install(number, handler));
    int64_t old = recorded_handlers[number];
    recorded_handlers[number] = handler;
    return value_long(old);
}

NATIVE(find_signal) {
    static const struct {
        const char *name;
        int number;
    } synonyms[] = {{"IO", SIGIO}, {"IOT", SIGIOT}, {"CLD", SIGCLD}};
    SCOPED_ARENA(arena);
    const char *name = string_to_utf8(&arena, argument_object(arguments, 0));
    for (int number = 1; number < NSIG; number++) {
        if (sigabbrev_np(number) && text_equals(name, sigabbrev_np(number))) return value_int(number);
    }
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (text_equals(name, synonyms[i].name)) return value_int(synonyms[i].number);
    }
    return value_int(-1);
}

NATIVE(raise_signal) {
    raise(argument_int(arguments, 0));
    return NO_VALUE;
}

NATIVE_METHODS(signal_natives) = {
    {"jdk/internal/misc/Signal", "findSignal0", NULL, find_signal},
    {"jdk/internal/misc/Signal", "handle0", NULL, handle_signal},
    {"jdk/internal/misc/Signal", "raise0", NULL, raise_signal},
};
