/* Where roe's files and the JDK are. Every path returned is absolute and lives in the given arena. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

/* The folder of the boot files and helper programs. The running program is in it, or in ../../bin from it. */
MUST_CHECK const char *paths_private_folder(Arena *arena, Error *error);

/* With its links resolved; or NULL, with errno set. */
const char *paths_resolve(const char *path, Arena *arena);

/* The folders of one user. With ROE_HOME they are its cache, run and apps; otherwise they follow the XDG variables. */
typedef struct {
    const char *cache;   /* disposable */
    const char *runtime; /* zygotes' sockets and locks */
    const char *data;    /* installed apps */
} UserFolders;

/* Creates nothing. */
MUST_CHECK bool paths_user_folders(const Texts *environment, Arena *arena, UserFolders *folders, Error *error);
/* Creates a folder and its parents for the user alone. Fails if it belongs to another user or others can write it. */
MUST_CHECK bool paths_make_user_folder(const char *path, Error *error);
/* The same, but everyone may look into those that it creates. For a process with one thread. */
MUST_CHECK bool paths_make_open_folder(const char *path, Error *error);

/* The JDK's home, links resolved: JAVA_HOME if it names a JDK 17, or else the one roe was built with, or Debian's. */
MUST_CHECK const char *paths_find_jdk(const Texts *environment, Arena *arena, Error *error);

/* If set, it is the private folder: roe is then a library in someone else's program. */
extern const char *paths_library_folder;
