/* A supervisor's tie to the system zygote's router, which started it and sends it its connections. The router knows
 * whom each supervisor serves, so it decides all that crosses from one identity to another.
 *
 * A caller's connection goes to a supervisor with the caller's identity. An installed app that has a uid of its own
 * runs under another supervisor, which has that uid and serves that app alone. */
#pragma once

#include "zygote/client.h"

typedef struct SystemLink SystemLink;

/* The installed app that this supervisor is for, or NULL if it is for callers. */
const char *system_link_app(const SystemLink *link);
/* Whether the router is root's. Installed apps then have uids of their own, and --allow-all is refused. */
bool system_link_is_shared(const SystemLink *link);

/* Sends a run request that has had no receipt to the supervisor of the installed app `name`, and frees the client. It
 * arrives there like any other, with Client.launcher set; or it is refused, if the caller may not launch that app. */
void system_link_forward(SystemLink *link, Client *client, const char *name);

/* Puts a question to this supervisor and to all that may run something of its caller's: those of the same uid and those
 * of installed apps; for root, all. Replies to the client, now or later, through `on_answers`, which gets their answers
 * end to end. It is not called if the client has hung up. `is_whole` is false if some supervisor did not answer. */
typedef void SurveyEnd(Client *client, Bytes answers, bool is_whole);
void system_link_survey(SystemLink *link, Client *client, const char *question, SurveyEnd *on_answers);

/* How a supervisor answers. `asker` is the router's word, and what it may see or do is for the answerer to decide. */
typedef void SurveyAnswer(void *context, uid_t asker, const char *question, Buffer *answer);
