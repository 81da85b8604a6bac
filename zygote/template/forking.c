#include "zygote/template/forking.h"

#include "zygote/sandbox/fork_pass.h"
#include "zygote/template_contract.h"

#include <linux/futex.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SMALLEST_CHUNK_BYTES = 32 };

/* What fork() renews in a child, and we must, since fork() cannot make the child a sibling. With one thread, none of
 * glibc's locks is held. */
static struct {
    pid_t *tid_address;
    struct robust_list_head *robust_list;
    size_t robust_list_bytes;
} libc_thread;

bool forking_prepare(Error *error) {
    if (prctl(PR_GET_TID_ADDRESS, &libc_thread.tid_address) != 0 ||
        syscall(SYS_get_robust_list, 0, &libc_thread.robust_list, &libc_thread.robust_list_bytes) != 0) {
        return error_set_errno(error, "the zygote needs a kernel with CONFIG_CHECKPOINT_RESTORE");
    }
    CHECK(*libc_thread.tid_address == getpid());
    return true;
}

static pid_t renew_if_child(pid_t pid) {
    if (pid == 0) syscall(SYS_set_robust_list, libc_thread.robust_list, libc_thread.robust_list_bytes);
    return pid;
}

pid_t forking_make_leader(void) {
    return renew_if_child(fork_pass_clone(SIBLING_CLONE_FLAGS, libc_thread.tid_address));
}

pid_t forking_make_sibling(void) {
    return renew_if_child((pid_t)syscall(SYS_clone, SIBLING_CLONE_FLAGS, NULL, NULL, libc_thread.tid_address, NULL));
}

/* malloc puts off merging and sorting what is freed. Each child would do it again, and copy every page involved. */
void forking_settle_malloc(void) {
    void *volatile large = malloc(64 * KIB); /* no free chunk is just this size, so it goes through them all */
    free(large);
    malloc_trim(0);
}

/* An allocator that has taken libc's place, such as ASan's, shows no gaps. */
void forking_fill_malloc_gaps(void) {
    struct mallinfo2 heap = mallinfo2();
    size_t gap_bytes = heap.fordblks - MIN(heap.keepcost, heap.fordblks);
    for (size_t size_bytes = 32 * KIB; size_bytes >= SMALLEST_CHUNK_BYTES; size_bytes /= 2) {
        for (size_t top_bytes = mallinfo2().keepcost; gap_bytes >= size_bytes; gap_bytes -= size_bytes) {
            void *volatile filler = malloc(size_bytes - sizeof(size_t));
            if (!filler || mallinfo2().keepcost != top_bytes) break;
        }
    }
}
