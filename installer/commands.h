/* The commands of roe-apps. Each returns its exit status, or FAILED with the error set. */
#pragma once

#include "launcher/command.h"

int install_command(Invocation *invocation);
int uninstall_command(Invocation *invocation);
int list_command(Invocation *invocation);
int ps_command(Invocation *invocation);
int kill_command(Invocation *invocation);
int meminfo_command(Invocation *invocation);
int heapdump_command(Invocation *invocation);

/* Removes `flag` from the invocation's arguments, and returns whether it was there. */
bool invocation_take_flag(Invocation *invocation, const char *flag);
/* Sets the error, and returns FAILED. */
int invocation_show_usage(Invocation *invocation, const char *command);
