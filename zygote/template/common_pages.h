/* Lets a template's children inherit the pages of code and of the boot files that every launch reads, and no others.
 *
 * Left alone, a child faults on each of them. The kernel then maps 15 neighbours as well, and unmaps them all at the
 * exit, which together is a sixth of a short launch's processor time. No app has a say in which pages they are. Only
 * the speed changes: if a step fails, the children fault as before. */
#pragma once

#include "zygote/template/app.h"

/* In the template, between forks. It takes a few milliseconds. */
void common_pages_settle(const Heritage *heritage);
