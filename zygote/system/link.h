/* A supervisor's tie to the system zygote's router, which started it and sends it its connections. The router knows
 * whom each supervisor serves, so it decides all that crosses from one identity to another.
 *
 * A caller's connection goes to a supervisor with the caller's identity. An installed app that has a uid of its own
 * runs under another supervisor, which has that uid and serves that app alone. */
#pragma once

#include "zygote/client.h"
#include "zygote/system/android_session.h"
#include "zygote/system/member.h"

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

/* The rest is for the supervisor's own life. */

typedef struct {
    ClientHandlers *clients;
    void (*on_opened)(void *context); /* something has begun that ends with the clients' on_closed */
    void (*on_hurry)(void *context);  /* the router would like an idle supervisor to leave */
    SurveyAnswer *on_question;        /* these three get the clients' context */
} LinkHandlers;

SystemLink *system_link_new(const Membership *membership, const AndroidSetup *android);
/* Returns the descriptor to watch for system_link_receive. */
int system_link_attach(SystemLink *link, const LinkHandlers *handlers);
/* Handles one message. Returns false at the channel's end. */
bool system_link_receive(SystemLink *link);
/* Takes over a connection whose first bytes are not roe's, if they are Android's. */
bool system_link_take_android(SystemLink *link, int connection, Bytes received);
/* Asks the router for no more connections. Some may still come, until the link is released. */
void system_link_leave(SystemLink *link);
bool system_link_is_released(const SystemLink *link);
