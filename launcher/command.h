/* The commands of roe-command. */
#pragma once

#include "base/error.h"
#include "base/texts.h"
#include "launcher/include/roe.h"

typedef struct {
    Texts arguments; /* after the command's name */
    Texts environment;
    const char *private_folder;
    RoeClient *client;
    Arena arena;
    Error error;
} Invocation;

/* A command returns its exit status, or this with the error set. */
enum { FAILED = -1 };

int run_command(Invocation *invocation);
int finish_report_command(Invocation *invocation); /* see quick_report.h */
int batch_command(Invocation *invocation);
int compile_command(Invocation *invocation);
int doctor_command(Invocation *invocation);
