/* A system call that waits for the supervisor to do it. The supervisor copies the arguments first, acts on the very
 * file that it checked, and has no more privilege meanwhile than the app. Unless a function says otherwise, it fails
 * with -1 or false, and errno set. */
#pragma once

#include "base/macros.h"

#include <limits.h>
#include <linux/seccomp.h>

/* A verdict is an errno, 0 for a call that has been done for the app, or one of these. */
enum { LET_THROUGH = -1, ANSWERED = -2, UNDECIDED = -3 };

typedef struct {
    int listener;
    const struct seccomp_notif *notice;
    int process, memory; /* the caller's folder in /proc, and its `mem` */
} ReferredCall;

/* Returns a verdict. */
typedef int CallHandler(const ReferredCall *call, void *context);

/* Returns the handler's verdict. */
int referred_call_handle(int listener, const struct seccomp_notif *notice, CallHandler *handler, void *context);

MUST_CHECK bool referred_call_copy(const ReferredCall *call, uint64_t address, void *bytes, size_t size_bytes);
MUST_CHECK bool referred_call_copy_text(const ReferredCall *call, uint64_t address, char *text, size_t capacity);

/* An O_PATH descriptor, and two names for its file. */
typedef struct {
    int descriptor;
    char alias[32];      /* in /proc: it leads to the file itself, even when that is a link */
    char path[PATH_MAX]; /* absolute, with links resolved */
} CallTarget;

/* What one of the caller's descriptors, or AT_FDCWD, refers to. */
MUST_CHECK bool call_target_open_descriptor(CallTarget *target, const ReferredCall *call, int descriptor);
/* What the path at `address` leads to from the caller's `folder`. Heeds AT_EMPTY_PATH and AT_SYMLINK_NOFOLLOW. */
MUST_CHECK bool call_target_open(CallTarget *target, const ReferredCall *call, int folder, uint64_t address, int flags);
void call_target_close(CallTarget *target);
#define SCOPED_CALL_TARGET(name) CLEANUP(call_target_close) CallTarget name = {.descriptor = -1}

/* Ends the call with that result, and returns ANSWERED. */
int referred_call_return(const ReferredCall *call, int64_t value);
/* Ends the call with a copy of `descriptor` as its result, and returns the copy's number. */
int referred_call_return_descriptor(const ReferredCall *call, int descriptor, bool closes_on_exec);

/* A call that is left waiting. Nothing but SIGKILL moves its thread meanwhile. A zeroed one is no call. */
typedef struct {
    bool is_parked;
    int listener;
    uint64_t id;
} ParkedCall;

static inline ParkedCall referred_call_park(int listener, const struct seccomp_notif *notice) {
    return (ParkedCall){true, listener, notice->id};
}

/* Makes a copy of `descriptor` the caller's descriptor `number`, which closes on exec. */
MUST_CHECK bool parked_call_give(const ParkedCall *call, int descriptor, int number);
/* Lets it through, if it is parked. */
void parked_call_resume(ParkedCall *call);
