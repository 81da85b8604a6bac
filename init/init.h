/* The state of roe-init: what its rc files say, and where each service and action stands. One thread, one poll loop. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

#include <sys/resource.h>
#include <sys/types.h>

#define NEVER INT64_MAX

typedef struct Init Init;
typedef struct Service Service;
typedef struct CommandRow CommandRow;

/* One logical line of an rc file. */
typedef struct {
    const char *file;
    uint32_t line;
    Texts words;
} Statement;

typedef struct {
    Statement statement; /* its words are expanded when it runs */
    const CommandRow *row;
} Command;

typedef VECTOR(Command) Commands;

typedef struct {
    const char *name, *value; /* "*" matches any value but the empty one */
} Condition;

typedef struct {
    const char *event; /* NULL if it has only conditions */
    VECTOR(Condition) conditions;
    Commands commands;
} Action;

#define SAME_USER ((uid_t)-1)
#define SAME_GROUP ((gid_t)-1)

typedef struct {
    const char *name;
    int type;
    bool passes_credentials;
    mode_t mode;
    uid_t user;
    gid_t group;
    int descriptor; /* -1 until the service first starts; then held for as long as init runs */
} Socket;

typedef struct {
    const char *path;
    int open_flags;
} PassedFile;

typedef struct {
    int resource;
    struct rlimit limit;
} Limit;

/* What a command is waiting for, which holds up those after it. */
typedef struct {
    const Statement *statement; /* NULL if nothing */
    const Service *service;     /* to end */
    char *path;                 /* to exist, until `deadline_ms` */
    char *property, *value;
    int64_t deadline_ms;
} Wait;

typedef enum { SERVICE_STOPPED, SERVICE_RUNNING, SERVICE_STOPPING, SERVICE_RESTARTING } ServiceState;

struct Service {
    const char *name; /* NULL for the program of an `exec` */
    Statement statement;
    Texts arguments;
    Texts classes, variables, pid_files;
    uid_t user;
    VECTOR(gid_t) groups; /* the primary one first */
    bool has_capabilities;
    uint64_t capabilities;
    VECTOR(Socket) sockets;
    VECTOR(PassedFile) files;
    VECTOR(Limit) limits;
    bool has_priority, has_oom_score;
    int priority, oom_score, io_priority; /* io_priority is 0 if not given */
    int namespaces;                       /* CLONE_ bits */
    Commands on_restart;
    bool is_oneshot, is_critical, is_gently_killed, overrides;
    int64_t critical_window_ms, restart_period_ms, timeout_ms;

    ServiceState state;
    bool is_disabled;
    bool is_disabled_by_file; /* until `enable`; a reset returns to this */
    bool was_passed_over;     /* by a class_start while it was disabled */
    bool starts_again;        /* once it has stopped */
    pid_t pid;
    uint64_t start_order;
    int64_t started_ms;
    int64_t due_ms; /* running: its timeout; stopping: SIGKILL; restarting: its start */
    int64_t first_failure_ms;
    uint32_t failure_count;
    bool has_failed_to_start; /* at the last attempt, because of `start_failure` */
    Error start_failure;
    size_t restart_commands_left; /* of `on_restart` */
    Wait wait;                    /* of the last of them that ran */
};

typedef struct {
    char *name, *value;
} Property;

/* An event to match against the actions, or commands to run. */
typedef struct {
    char *event, *property, *value;
    const Commands *commands;
    size_t next_command;
    void (*step)(Init *init); /* or a step of the boot */
} Queued;

struct Init {
    Arena arena;
    VECTOR(Service *) services;
    VECTOR(Action *) actions;
    VECTOR(Property) properties;
    bool has_changed; /* a property or a service's state, since the loop last looked */
    const char *socket_folder, *saved_properties_path;
    int log_level; /* as syslog's */

    VECTOR(Queued) queue;
    Wait wait;
    bool has_property_triggers; /* they start at the end of the boot */
    uint64_t start_count;
    bool is_shutting_down;
    int exit_status;
};

int64_t now_ms(void);
/* Prints "roe-init: ..." unless the log level hides it. */
PRINTF_LIKE(3) void init_log(const Init *init, int level, const char *format, ...);
/* Prints "file:line: ...". */
PRINTF_LIKE(2) void statement_report(const Statement *statement, const char *format, ...);
