#include "base/descriptor_passing.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    uint8_t space[CMSG_SPACE(MAXIMUM_PASSED_DESCRIPTORS * sizeof(int))];
} Rights;

bool send_with_descriptors(int socket, struct iovec *parts, size_t part_count, const int *descriptors, int count,
                           int flags) {
    struct msghdr packet = {.msg_iov = parts, .msg_iovlen = part_count};
    size_t rights_bytes = (size_t)count * sizeof(int);
    Rights rights = {.space = {0}};
    if (rights_bytes) {
        rights.header =
            (struct cmsghdr){.cmsg_len = CMSG_LEN(rights_bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&rights.header), descriptors, rights_bytes);
        packet.msg_control = &rights;
        packet.msg_controllen = CMSG_SPACE(rights_bytes);
    }
    return sendmsg(socket, &packet, flags | MSG_NOSIGNAL) >= 0;
}

ssize_t receive_with_descriptors(int socket, struct iovec *parts, size_t part_count, int *descriptors, int *count,
                                 int capacity) {
    Rights rights;
    struct msghdr packet = {.msg_iov = parts,
                            .msg_iovlen = part_count,
                            .msg_control = &rights,
                            .msg_controllen = CMSG_LEN((size_t)(capacity - *count) * sizeof(int))};
    ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC));
    struct cmsghdr *header = got >= 0 ? CMSG_FIRSTHDR(&packet) : NULL;
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
        size_t rights_bytes = header->cmsg_len - CMSG_LEN(0);
        memcpy(descriptors + *count, CMSG_DATA(header), rights_bytes);
        *count += (int)(rights_bytes / sizeof(int));
    }
    return got;
}
