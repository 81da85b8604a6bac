/* --report for the program `roe`, which has no libc. It covers the usual case: a regular file, reached through no link,
 * that is new or holds an earlier report, and that the app leaves alone. Any other is roe-command's, from the start or
 * from the moment that it turns out so. */
#pragma once

#include "launcher/connection.h"

#include <sys/stat.h>

/* roe-command's name for the rest of the work. Its arguments are the path as typed and a descriptor, from which it
 * reads a QuickReport and a Reply. */
#define QUICK_REPORT_COMMAND "--finish-report"

typedef struct {
    int descriptor;
    struct stat status;
    ShortText path; /* absolute */
} QuickReport;

/* Moves the option to the front of the words, which means the same, and returns how many words it has. Returns 0 if
 * only the parser could tell it from an argument of the app's. */
size_t quick_report_take_option(char **words, const char **path);
/* Creates or empties the file. */
MUST_CHECK bool quick_report_open(QuickReport *report, const char *path);
/* If it returns false, the descriptor is still open. */
MUST_CHECK bool quick_report_write(QuickReport *report, const Reply *reply);
/* Becomes `program`, which is roe-command, and returns only if that fails. */
void quick_report_hand_over(const QuickReport *report, const Reply *reply, const char *path, const char *program);
