#include "launcher/zygote_sockets.h"

#include <dirent.h>

Texts zygote_sockets(const Caller *caller, Arena *arena) {
    Texts sockets = {0};
    if (caller->is_socket_given) {
        VECTOR_PUSH_IN(arena, &sockets, caller->socket.text);
        return sockets;
    }
    ShortText path = caller->socket;
    short_text_drop_name(&path);
    DIR *folder = opendir(path.text);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (text_after(entry->d_name, SOCKET_NAME_PREFIX))
            VECTOR_PUSH_IN(arena, &sockets, arena_format(arena, "%s/%s", path.text, entry->d_name));
    }
    if (folder) closedir(folder);
    return sockets;
}
