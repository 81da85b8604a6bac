/* Lets the template fork, and its child start a session, without waiting for the referee.
 *
 * The filter refers both calls, since an app may make neither, and cannot tell the template from an app. So it begins
 * by allowing them with a random secret in two arguments that they do not use. The secret lies only in the filter's
 * own text, in a mapping that no child inherits, and passes through two registers, which are then cleared. */
#pragma once

#include "base/reader.h"

#include <linux/filter.h>
#include <sys/types.h>

/* Once. Makes `program` the check of the pass, followed by the `rules` of a filter. Sets errno if it fails. */
MUST_CHECK bool fork_pass_issue(Bytes rules, struct sock_fprog *program);
/* As `clone` with these flags, after which the child leads a new session. Only for a process that was not itself
 * forked so. One that has no filter needs no pass. */
pid_t fork_pass_clone(unsigned long flags, pid_t *tid_address);
