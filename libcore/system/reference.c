/* The natives of java.lang.ref. Only a collection adds to the pending list, so a runnable thread needs no lock. */
#include "runtime/natives.h"
#include "runtime/object.h"

static ReferenceObject *receiver(const uint32_t *arguments) {
    return (ReferenceObject *)ref_decode_nonnull(arguments[0]);
}

NATIVE(refers_to) {
    return value_int(receiver(arguments)->referent == arguments[1]);
}

NATIVE(clear) {
    receiver(arguments)->referent = 0;
    return NO_VALUE;
}

NATIVE(take_pending) {
    return (Value){.bits = __atomic_exchange_n(&VM->pending_references, 0, __ATOMIC_SEQ_CST)};
}

NATIVE(has_pending) {
    return value_int(__atomic_load_n(&VM->pending_references, __ATOMIC_SEQ_CST) != 0);
}

NATIVE(await_pending) {
    await_pending_references(self);
    return NO_VALUE;
}

NATIVE_METHODS(reference_natives) = {
    {"java/lang/ref/Reference", "refersTo0", NULL, refers_to},
    {"java/lang/ref/Reference", "clear0", NULL, clear},
    {"java/lang/ref/Reference", "getAndClearReferencePendingList", NULL, take_pending},
    {"java/lang/ref/Reference", "hasReferencePendingList", NULL, has_pending},
    {"java/lang/ref/Reference", "waitForReferencePendingList", NULL, await_pending},
    {"java/lang/ref/PhantomReference", "refersTo0", NULL, refers_to},
};
