/* What `roe ps` and `roe kill` ask a zygote, in a REQUEST_QUESTION. The answer is the running apps that the question
 * concerns and that the asker launched; for root, whoever did. It comes as a file, since it may be long:
 *
 *   before the reply, with the file's descriptor: u32 WIRE_STATUS_ACCEPTED
 *
 *   the file, for each app: u32 pid | u32 uid | u32 launcher's uid | u8 is installed | u8 is its zygote |
 *                           u64 wall_ms | name, terminated
 */
#pragma once

#define QUESTION_LIST "list"
/* These are followed by their subject. */
#define QUESTION_KILL_PID "kill-pid "
#define QUESTION_KILL_NAME "kill-name "
#define QUESTION_KILL_INSTALLED "kill-installed "
#define QUESTION_KILL_ZYGOTES "kill-zygotes "
/* Followed by a pid, a space, and the abstract address of zygote/heap_dumps.h. The answer is empty. */
#define QUESTION_DUMP_HEAP "dump-heap "
