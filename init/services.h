/* Each service's state.
 *
 *   STOPPED ── start ──> RUNNING ── it exits ──> RESTARTING ── its period has passed ──> RUNNING
 *                           └── stop or restart ──> STOPPING ── it exits ──> STOPPED or RUNNING */
#pragma once

#include "init/init.h"

Service service_with_defaults(const char *name, const Statement *statement);
const char *service_state_name(ServiceState state);
bool service_is_in_class(const Service *service, const char *class);
MUST_CHECK Service *services_find(const Init *init, const char *name, Error *error);

/* If its program cannot be started, it is tried again as if it had failed. */
MUST_CHECK bool service_start(Init *init, Service *service, Error *error);
void service_stop(Init *init, Service *service, bool disables);
void service_restart(Init *init, Service *service);
/* A NULL class is every one. */
void services_start_class(Init *init, const char *class);
/* The verb is start, stop, restart or enable. */
MUST_CHECK bool services_control(Init *init, const char *verb, const char *name, Error *error);
/* Runs a program once, as `draft` says. The result is freed when the program ends. */
MUST_CHECK const Service *services_start_unnamed(Init *init, const Service *draft, const Texts *arguments,
                                                 Error *error);

/* Reaps every child that has ended, orphans included. */
void services_reap(Init *init);
/* Runs `onrestart`, and starts and kills what is due. Returns when more will be, unless something changes first. */
int64_t services_step(Init *init);
/* Asks the service that started last to end, unless one is ending already. Returns false once none is left. */
bool services_shut_down_next(Init *init);
