/* How the supervisor starts roe-template. Its environment is the locale variables of its configuration. */
#pragma once

#include <sched.h>
#include <signal.h>

/* Places on the command line. */
enum {
    TEMPLATE_PROGRAM,
    TEMPLATE_MODE,
    TEMPLATE_JDK,
    TEMPLATE_CACHE_FOLDER,
    TEMPLATE_RUNTIME_FOLDER,
    TEMPLATE_DATA_FOLDER,
    TEMPLATE_LANDLOCK_ABI,
    TEMPLATE_STORED_LIST, /* empty for none */
    TEMPLATE_ARGUMENT_COUNT,
};

#define TEMPLATE_CONFINED "confined"

/* The descriptor of its channel. A child has its own channel there. */
enum { TEMPLATE_CHANNEL = 3 };

/* How it forks, and an app's own zygote too: the child is the supervisor's. */
#define SIBLING_CLONE_FLAGS ((unsigned long)(CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD))
