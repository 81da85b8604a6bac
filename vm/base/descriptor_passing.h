/* Bytes and descriptors together, over a Unix socket. */
#pragma once

#include "base/macros.h"

#include <sys/uio.h>

enum { MAXIMUM_PASSED_DESCRIPTORS = 8 };

/* sendmsg of at most MAXIMUM_PASSED_DESCRIPTORS, with no SIGPIPE. Leaves errno set on failure. */
MUST_CHECK bool send_with_descriptors(int socket, struct iovec *parts, size_t part_count, const int *descriptors,
                                      int count, int flags);
/* recvmsg that appends the descriptors received, close-on-exec, to `descriptors`, which has room for `capacity`. */
ssize_t receive_with_descriptors(int socket, struct iovec *parts, size_t part_count, int *descriptors, int *count,
                                 int capacity);
