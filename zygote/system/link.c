#include "zygote/system/link.h"

#include "base/file.h"
#include "base/memory.h"
#include "zygote/system/android_request.h"
#include "zygote/system/handover.h"
#include "zygote/system/log.h"
#include "zygote/system/parcel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* A user can stop a supervisor of their own. */
enum { SURVEY_DEADLINE_MS = 5000 };

struct SystemLink {
    Membership membership;
    LinkHandlers handlers;
    AndroidSessions android;
    bool is_released;
};

SystemLink *system_link_new(const Membership *membership, const AndroidSetup *android) {
    SystemLink *link = memory_allocate(1, sizeof *link);
    *link = (SystemLink){.membership = *membership, .android = {.setup = *android, .caller = membership->identity}};
    return link;
}

int system_link_attach(SystemLink *link, const LinkHandlers *handlers) {
    link->handlers = *handlers;
    link->android.loop = handlers->clients->loop;
    link->android.on_closed = handlers->clients->on_closed;
    link->android.context = handlers->clients->context;
    return HANDOVER_CHANNEL;
}

const char *system_link_app(const SystemLink *link) {
    return link->membership.app;
}

bool system_link_is_shared(const SystemLink *link) {
    return link->membership.is_shared;
}

void system_link_leave(SystemLink *link) {
    if (!handover_send(HANDOVER_CHANNEL, &(Handover){.kind = HANDOVER_LEAVING})) link->is_released = true;
}

bool system_link_is_released(const SystemLink *link) {
    return link->is_released;
}

bool system_link_take_android(SystemLink *link, int connection, Bytes received) {
    if (!android_request_begins_with(received.bytes[0])) return false;
    int own = fcntl(connection, F_DUPFD_CLOEXEC, 0);
    if (own < 0) return true;
    link->handlers.on_opened(link->android.context);
    android_session_start(&link->android, own, received);
    return true;
}

void system_link_forward(SystemLink *link, Client *client, const char *name) {
    (void)link;
    Error error;
    AUTO_CLOSE int parcel = parcel_pack(client, &error);
    Handover handover = {.kind = HANDOVER_PARCEL, .text = name, .descriptors = {parcel}, .descriptor_count = 1};
    if (parcel >= 0 && (handover_send(HANDOVER_CHANNEL, &handover) ||
                        error_set_errno(&error, "the zygote cannot pass the request on"))) {
        client_free(client);
    } else {
        client_reply(client, EXIT_ROE_FAILED, error.message);
    }
}

/* Surveys */

/* It lives in its client's arena. */
typedef struct {
    Client *client;
    SurveyEnd *on_answers;
    int answers;
    DescriptorWatch pending;
    Timer deadline;
    bool has_gap;
} Survey;

static void answer(const SystemLink *link, uid_t asker, const char *question, int answers) {
    SCOPED_BUFFER(text);
    link->handlers.on_question(link->handlers.clients->context, asker, question ? question : "", &text);
    if (!file_write_all(answers, text.items, text.count)) log_report("a supervisor has no room for its answer");
}

static void close_survey(void *context) {
    Survey *survey = context;
    EventLoop *loop = survey->client->handlers->loop;
    event_loop_close(loop, &survey->pending);
    event_loop_stop_timer(loop, &survey->deadline);
    file_close(&survey->answers);
}

static void end_survey(Survey *survey) {
    Bytes answers = {0};
    Error error;
    bool is_whole = file_map_descriptor(survey->answers, "answers", &answers, &error) && !survey->has_gap;
    close_survey(survey);
    survey->on_answers(survey->client, answers, is_whole);
    file_unmap(&answers);
}

static void on_pending(void *context) {
    Survey *survey = context;
    if (read(survey->pending.descriptor, &(char){0}, 1) == 1) {
        survey->has_gap = true;
    } else {
        end_survey(survey);
    }
}

static void on_survey_deadline(void *context) {
    Survey *survey = context;
    survey->has_gap = true;
    end_survey(survey);
}

static void ignore_signal(void *context, int signal, bool to_group) {
    (void)context, (void)signal, (void)to_group;
}

void system_link_survey(SystemLink *link, Client *client, const char *question, SurveyEnd *on_answers) {
    Survey *survey = ARENA_NEW(&client->arena, Survey);
    *survey = (Survey){.client = client,
                       .on_answers = on_answers,
                       .answers = memfd_create("roe-answers", MFD_CLOEXEC),
                       .pending = {.on_readable = on_pending, .context = survey},
                       .deadline = {.on_time = on_survey_deadline, .context = survey}};
    int ends[2];
    if (fcntl(survey->answers, F_SETFL, O_APPEND) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        on_survey_deadline(survey);
        return;
    }
    AUTO_CLOSE int far_end = ends[1];
    client->owner = survey;
    client->on_signal = ignore_signal;
    client->on_hang_up = close_survey;
    event_loop_watch(client->handlers->loop, &survey->pending, ends[0]);
    event_loop_start_timer(client->handlers->loop, &survey->deadline, SURVEY_DEADLINE_MS);
    Handover handover = {.kind = HANDOVER_SURVEY,
                         .text = question,
                         .descriptors = {[SURVEY_ANSWERS] = survey->answers, [SURVEY_PENDING] = far_end},
                         .descriptor_count = SURVEY_DESCRIPTOR_COUNT};
    survey->has_gap = !handover_send(HANDOVER_CHANNEL, &handover);
    answer(link, client->launcher, question, survey->answers);
}

/* What the router sends */

bool system_link_receive(SystemLink *link) {
    ClientHandlers *clients = link->handlers.clients;
    SCOPED_ARENA(arena);
    Handover handover;
    bool is_whole = handover_receive(HANDOVER_CHANNEL, &arena, &handover);
    int first = handover.descriptors[0];
    if (!is_whole) {
        for (int i = 0; i < handover.descriptor_count; i++) close(handover.descriptors[i]);
        bool has_ended = !handover.kind; /* otherwise there was no room for a message's descriptors */
        link->is_released |= has_ended;
        return !has_ended;
    }
    if (handover.kind == HANDOVER_CONNECTION) {
        link->handlers.on_opened(clients->context);
        client_resume(clients, first, handover.launcher, (Bytes){0}, NULL);
    } else if (handover.kind == HANDOVER_PARCEL && handover.text) {
        parcel_refuse(first, handover.text);
    } else if (handover.kind == HANDOVER_PARCEL) {
        link->handlers.on_opened(clients->context);
        if (!parcel_open(first, clients, handover.launcher)) clients->on_closed(clients->context);
    } else if (handover.kind == HANDOVER_SURVEY) {
        answer(link, handover.launcher, handover.text, handover.descriptors[SURVEY_ANSWERS]);
        for (int i = 0; i < SURVEY_DESCRIPTOR_COUNT; i++) close(handover.descriptors[i]);
    } else if (handover.kind == HANDOVER_HURRY) {
        link->handlers.on_hurry(clients->context);
    } else {
        link->is_released = true;
    }
    return true;
}
