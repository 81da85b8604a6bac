#include "libcore/system/main_stack.h"

#include "base/error.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#else
#define __sanitizer_start_switch_fiber(...) ((void)0)
#define __sanitizer_finish_switch_fiber(...) ((void)0)
#endif

/* However high the limit, the kernel keeps only so much clear below the stack for certain. */
#define OWN_STACK_LIMIT_BYTES (120 * MIB)

static MainFunction *moved_function;
static uintptr_t moved_lowest_address;
static size_t moved_bytes;

static void enter_new_stack(void) {
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
    moved_function(moved_lowest_address);
}

static bool own_stack_reaches(uintptr_t address) {
    /* The kernel puts the program's path, which fits in a page, at the very top. */
    uintptr_t top = getauxval(AT_EXECFN) + 2 * PAGE_BYTES;
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 && top - address <= MIN(limit.rlim_cur, OWN_STACK_LIMIT_BYTES);
}

void main_stack_run(size_t size_bytes, MainFunction *function) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (size_bytes < here && own_stack_reaches(here - size_bytes)) function(here - size_bytes);

    uint8_t *guard = mmap(NULL, PAGE_BYTES + size_bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    ucontext_t context;
    if (guard != MAP_FAILED && mprotect(guard, PAGE_BYTES, PROT_NONE) == 0 && getcontext(&context) == 0) {
        context.uc_stack = (stack_t){.ss_sp = guard + PAGE_BYTES, .ss_size = size_bytes};
        context.uc_link = NULL;
        moved_function = function;
        moved_lowest_address = (uintptr_t)context.uc_stack.ss_sp;
        moved_bytes = size_bytes;
        makecontext(&context, enter_new_stack, 0);
        __sanitizer_start_switch_fiber(NULL, context.uc_stack.ss_sp, size_bytes);
        setcontext(&context);
    }
    report("cannot make a stack of %zu bytes for the main thread: %m", size_bytes);
    _exit(EXIT_ROE_FAILED);
}

void main_stack_allow_execution(void) {
    if (moved_bytes) mprotect((void *)moved_lowest_address, moved_bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
}
